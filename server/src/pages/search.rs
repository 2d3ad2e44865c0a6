//! The result page.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::File;
use concord_engine::{Facet, Fold, Options, Order, Page, Paging, Row, Sighting, limits};

use super::frame::{Frame, render};
use super::hits::Hits;
use super::{filters, request};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::opengrok::web;

/// OpenGrok's clients ask for this many files at once.
const MOST_ROWS: usize = 10_000;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    context: &'a Context,
    frame: Frame<'a>,
    reading: String,
    order: Order,
    facets: Vec<Facet>,
    /// Other queries to try, if nothing was found.
    hints: Vec<String>,
    sightings: Vec<Sighting>,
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
    /// The trees that it and its copies are in.
    versions: String,
    /// The address of all its hits, if some are not shown.
    more: Option<String>,
}

/// One page of results, or the file itself if OpenGrok would go straight to it.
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
    let options = Options {
        trees: web::searched_trees(context)?,
        fold,
        order: web::order(context),
        ..context.search_options()
    };
    let page = context.engine.search(
        &query,
        &options,
        Paging { offset: start, limit, exact_count: false },
    )?;

    let from = |start: usize| links.search(&params.with("start", start));
    if let Some(redirect) = web::single_hit(context, &query, &page)? {
        return Ok(web::remember(context, redirect));
    }
    let response = render(&SearchPage {
        frame: Frame::new(context, params.get("q").map_or_else(|| query.to_string(), String::from)),
        order: options.order,
        facets: context.engine.facets(&page.matches)?,
        hints: if page.total_files == 0 {
            context.engine.hints(&query, &options)?
        } else {
            Vec::new()
        },
        sightings: context.engine.sightings_of_search(&query, &options, page.total_files)?,
        context,
        reading: query.to_string(),
        literal: request::literal_search(context),
        everywhere: (!options.trees.is_empty()).then(|| {
            links.search(&params.without("project").without("tree").with("searchall", true))
        }),
        folders: by_folder(context, &page.files),
        previous: (start > 0).then(|| from(start.min(page.total_files).saturating_sub(limit))),
        next: page.next_offset.map(from),
        page: &page,
        start,
    });
    Ok(web::remember(context, response?))
}

impl SearchPage<'_> {
    /// The same search, with one more term in its visible query.
    fn narrowed(&self, filter: &str) -> String {
        let typed = self.frame.query;
        let query = if typed.contains(" OR ") {
            format!("({typed}) {filter}")
        } else {
            format!("{typed} {filter}")
        };
        self.frame.links.search(&self.context.params.without("start").with("q", query.trim()))
    }

    fn instead(&self, query: &str) -> String {
        self.frame.links.search(&self.context.params.only(&["project", "fold"]).with("q", query))
    }
}

/// Folders come in the order of their best file.
fn by_folder<'a>(context: &'a Context, rows: &'a [Row]) -> Vec<FolderGroup<'a>> {
    let query = context.params.only(&request::QUERY_PARAMS).encode();
    let mut folders: Vec<FolderGroup> = Vec::new();
    for row in rows {
        let file = context.engine.file_by_id(row.file);
        let (tree, path) = (&row.tree[..], file.folder());
        let more = (row.total_lines > row.lines.len())
            .then(|| format!("{}?{query}", context.links.to("more", tree, file.path)));
        let versions = context.engine.versions_of_row(row);
        let file = FileRow { file, row, hits: Hits::new(&context.links, row), versions, more };
        match folders.iter_mut().rev().find(|folder| (folder.path, folder.tree) == (path, tree)) {
            Some(folder) => folder.files.push(file),
            None => folders.push(FolderGroup { tree, path, files: vec![file] }),
        }
    }
    folders
}
