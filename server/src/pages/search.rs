//! The result page.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_indexer::File;
use concord_search::{Fold, Options, Page, Paging, Row, limits};

use super::hits::Hits;
use super::{Frame, filters, render, request};
use crate::context::Context;
use crate::error::{Error, Result};

/// OpenGrok's clients ask for this many files at once.
const MOST_ROWS: usize = 10_000;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    frame: Frame<'a>,
    reading: String,
    literal: Option<String>,
    /// The same search in all trees, if only some were searched.
    everywhere: Option<String>,
    page: &'a Page,
    start: usize,
    folders: Vec<FolderGroup<'a>>,
    previous: Option<String>,
    next: Option<String>,
}

struct FolderGroup<'a> {
    tree: &'a str,
    path: &'a str,
    files: Vec<FileRow<'a>>,
}

struct FileRow<'a> {
    file: File<'a>,
    row: &'a Row,
    hits: Hits<'a>,
    /// The address of all its hits, if some are not shown.
    more: Option<String>,
}

pub fn search(context: &Context) -> Result<Response> {
    let (params, links) = (&context.params, &context.links);
    let Some(query) = request::query(context)? else {
        return Ok(Redirect::to(&format!("{}/", links.base)).into_response());
    };
    let limit = params.number("n")?.filter(|&n| n > 0).unwrap_or(Paging::default().limit);
    if limit > MOST_ROWS {
        return Err(Error::bad_request(format!(
            "n={limit} is too many; give at most {MOST_ROWS}, and page with start"
        )));
    }
    let start = params.number("start")?.unwrap_or(0);
    // Programs that read OpenGrok's pages expect every file to have a row.
    let is_reader = params.get("q").is_some() && limit <= limits::PAGE_ROWS;
    let fold = context.fold()?.unwrap_or(if is_reader { Fold::default() } else { Fold::Off });
    let options =
        Options { trees: request::picked_trees(context), fold, ..context.search_options() };
    let page = context.engine.search(
        &query,
        &options,
        Paging { offset: start, limit, exact_count: false },
    )?;

    let from = |start: usize| links.search(&params.with("start", start));
    let frame = Frame::new(context, request::query_text(context));
    render(&SearchPage {
        frame,
        reading: query.to_string(),
        literal: request::literal_search(context),
        everywhere: (!options.trees.is_empty())
            .then(|| links.search(&params.without("project").without("tree"))),
        folders: by_folder(context, &page.files),
        previous: (start > 0).then(|| from(start.min(page.total_files).saturating_sub(limit))),
        next: page.next_offset.map(from),
        page: &page,
        start,
    })
}

/// Folders come in the order of their best file.
fn by_folder<'a>(context: &'a Context, rows: &'a [Row]) -> Vec<FolderGroup<'a>> {
    let query = context.params.only(&request::QUERY_PARAMS).encode();
    let mut folders: Vec<FolderGroup> = Vec::new();
    for row in rows {
        let file = context.engine.snapshot().file(row.file);
        let (tree, path) = (&row.tree[..], file.folder());
        let more = (row.total_lines > row.lines.len())
            .then(|| format!("{}?{query}", context.links.to("more", tree, file.path)));
        let file = FileRow { file, row, hits: Hits::new(&context.links, row), more };
        match folders.iter_mut().rev().find(|folder| (folder.path, folder.tree) == (path, tree)) {
            Some(folder) => folder.files.push(file),
            None => folders.push(FolderGroup { tree, path, files: vec![file] }),
        }
    }
    folders
}
