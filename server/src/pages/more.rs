//! "Lines Matching": all the hits in one file.

use askama::Template;
use axum::response::Response;
use concord_engine::Options;

use super::frame::{Frame, render};
use super::hits::Hits;
use super::{filters, request};
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Template)]
#[template(path = "more.html")]
struct MorePage<'a> {
    frame: Frame<'a>,
    reading: String,
    total: usize,
    /// The last line that is shown, if the answer has no room for all.
    cut_after: Option<u32>,
    hits: Hits<'a>,
}

/// Every line of the file in the address that the query hits.
pub fn lines_matching(context: &Context) -> Result<Response> {
    let file = context.file()?;
    let query = request::query(context)?
        .ok_or_else(|| Error::bad_request("there is no query; add ?q=..."))?;
    let row = context.engine.lines_matching(
        &query,
        file,
        &Options { lines: usize::MAX, ..context.search_options() },
    )?;
    render(&MorePage {
        frame: Frame::at(context, "Lines matching in", &file.tree.name, file.path),
        reading: query.to_string(),
        total: row.total_lines,
        cut_after: row
            .lines
            .last()
            .filter(|_| row.lines.len() < row.total_lines)
            .map(|last| last.line),
        hits: Hits::new(&context.links, &row),
    })
}
