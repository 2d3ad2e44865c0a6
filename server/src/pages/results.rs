//! The files that a search found, with their count, their facets and the ways on.

use std::ops::Range;

use askama::Template;
use concord_engine::{
    Facet, File, Options, Order, Page, Paging, Query, Reading, Row, Sighting, words,
};

use super::filters;
use super::hits::Hits;
use super::request::{QUERY_PARAMS, Request, instead};
use crate::context::Context;
use crate::error::Result;
use crate::opengrok::web;

/// Each order, with its name in an address and on the page.
const ORDERS: [(Order, &str, &str); 3] = [
    (Order::Relevance, "relevancy", "Best first"),
    (Order::Path, "fullpath", "By path"),
    (Order::Newest, "lastmodtime", "Newest first"),
];

/// One page of a search.
#[derive(Template)]
#[template(path = "results.html")]
pub struct Results<'a> {
    context: &'a Context,
    request: &'a Request<'a>,
    /// The query as it was typed or, if it has OpenGrok's fields, as it was understood.
    reading: String,
    order: Order,
    /// Which files it shows, and of how many that are known. Copies count.
    shown: Range<usize>,
    total: usize,
    is_total_exact: bool,
    is_complete: bool,
    /// The page has already said where the text leads.
    has_leads: bool,
    facets: Vec<Facet>,
    /// Other queries to try, if nothing was found.
    hints: Vec<String>,
    sightings: Vec<Sighting>,
    /// The same search in all trees, if only some were searched.
    everywhere: Option<String>,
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
    row: Row,
    hits: Hits,
    /// The trees that it and its copies are in.
    versions: String,
    /// The address of all its hits.
    more: String,
}

impl<'a> Results<'a> {
    /// Counts all the files if `count` asks for that.
    pub fn new(
        context: &'a Context,
        request: &'a Request<'a>,
        query: &Query,
        options: &Options,
        paging: Paging,
        page: Page,
        has_leads: bool,
    ) -> Result<Self> {
        let Context { engine, links, .. } = context;
        let folders = by_folder(context, request, page.files);
        let mut matches = page.matches;
        if !matches.is_exact && context.params.get("count").is_some() {
            let counted = engine.count(query, options)?;
            matches.files |= &counted.files;
            matches.is_exact = counted.is_exact;
        }
        let total = matches.files.len();
        let text = context.params.get("q").map_or_else(|| query.to_string(), String::from);
        let is_dead_end = total == 0 && page.complete;
        let from = |start: usize| links.search(&request.params.with("start", start));
        let unpicked = request.params.without("project").without("tree");
        Ok(Self {
            context,
            request,
            reading: if web::query(context)?.is_some() { query.to_string() } else { text.clone() },
            order: options.order,
            shown: page.shown,
            total,
            is_total_exact: matches.is_exact,
            is_complete: page.complete,
            has_leads,
            facets: engine.facets(&matches)?,
            hints: if is_dead_end { engine.hints(&text, options)? } else { Vec::new() },
            sightings: engine.sightings_of_search(query, options, total)?,
            everywhere: (!options.trees.is_empty())
                .then(|| links.search(&unpicked.with("searchall", true))),
            folders,
            previous: (paging.offset > 0)
                .then(|| from(paging.offset.min(page.total_files).saturating_sub(paging.limit))),
            next: page.next_offset.map(from),
        })
    }

    /// The label of each order, its address, and whether it is the one in use.
    fn orders(&self) -> [(&'static str, String, bool); 3] {
        ORDERS.map(|(order, name, label)| {
            (label, self.request.with("sort", name), order == self.order)
        })
    }

    /// The same page with an exact count, unless it has one or has tried.
    fn counted(&self) -> Option<String> {
        let is_untried = !self.is_total_exact && self.context.params.get("count").is_none();
        is_untried.then(|| self.context.links.search(&self.request.params.with("count", "exact")))
    }

    /// What the text could be taken for instead, and the address of that.
    fn other_reading(&self) -> Option<(&'static str, String)> {
        let typed = &self.request.typed;
        if self.request.reading == Reading::Text {
            Some(("Read it as separate terms", self.request.with("read", Reading::Terms)))
        } else if typed.is_ambiguous() {
            Some(("Find it as typed", self.request.with("read", Reading::Text)))
        } else if words::is_word(typed.text) {
            Some(("Find it inside longer words too", self.request.with("q", typed.quoted()?)))
        } else {
            Some(("Search for it literally", self.request.with("q", typed.quoted()?)))
        }
    }
}

/// Folders come in the order of their best file.
fn by_folder<'a>(context: &'a Context, request: &Request, rows: Vec<Row>) -> Vec<FolderGroup<'a>> {
    let query = request.params.only(&QUERY_PARAMS).encode();
    let mut folders: Vec<FolderGroup> = Vec::new();
    for row in rows {
        let file = context.engine.file_by_id(row.file);
        let (tree, path) = (&file.tree.name[..], file.folder());
        let file = FileRow {
            hits: Hits::new(context, tree, file.path, row.lines.clone()),
            versions: context.engine.versions_of_row(&row),
            more: format!("{}?{query}", context.links.to("more", tree, file.path)),
            file,
            row,
        };
        match folders.iter_mut().rev().find(|folder| (folder.path, folder.tree) == (path, tree)) {
            Some(folder) => folder.files.push(file),
            None => folders.push(FolderGroup { tree, path, files: vec![file] }),
        }
    }
    folders
}
