//! "Lines Matching": all the hits in one file.

use askama::Template;
use axum::response::Response;
use concord_engine::{Options, Reading};

use super::filters;
use super::frame::{Frame, render};
use super::hits::Hits;
use super::request::{QUERY_PARAMS, Request};
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Template)]
#[template(path = "more.html")]
struct MorePage<'a> {
    frame: Frame<'a>,
    request: &'a Request<'a>,
    reading: String,
    total: usize,
    /// The last line that is shown, if the answer has no room for all.
    cut_after: Option<u32>,
    hits: Hits,
    /// The same search in the whole tree.
    everywhere: String,
}

/// Every line of the file in the address that the query hits.
pub fn lines_matching(context: &Context) -> Result<Response> {
    let (file, links) = (context.file()?, &context.links);
    let tree = &file.tree.name;
    let options =
        Options { lines: usize::MAX, trees: vec![tree.clone()], ..context.search_options() };
    let request = Request::new(context, Some(&options))?;
    let query =
        request.query()?.ok_or_else(|| Error::bad_request("there is no query; add ?q=..."))?;
    let row = context.engine.lines_matching(&query, file, &options)?;
    let mut frame = Frame::at(context, "Lines matching in", tree, file.path);
    frame.file_search = Some(links.to("more", tree, file.path));
    render(&MorePage {
        frame,
        request: &request,
        reading: query.to_string(),
        total: row.total_lines,
        cut_after: row.lines.last().filter(|_| row.lines.len() < row.total_lines).map(|it| it.line),
        hits: Hits::new(context, tree, file.path, row.lines),
        everywhere: links.search(&request.params.only(&QUERY_PARAMS).with("project", tree)),
    })
}
