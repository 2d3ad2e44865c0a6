//! `/changes`: what changed between two trees, in a symbol or in a folder.

use std::time::Duration;

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::{
    Excerpt, FileChange, FolderDiff, FolderQuery, Outcome, Part, SymbolDiff, SymbolPair,
    SymbolQuery, Tree, Version,
};
use itertools::Itertools;

use super::choice::{self, Choice, Reason};
use super::difftable::{CONTEXT_LINES, Layout, Table};
use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;

const PAGE_FILES: usize = 500;
/// A page waits no longer than this for the fields of a record.
const EVALUATING_TIME: Duration = Duration::from_secs(6);

/// The form that picks other trees for the same comparison.
#[derive(Template)]
#[template(path = "between.html")]
struct Between<'a> {
    context: &'a Context,
    names: [&'a str; 2],
}

impl Between<'_> {
    /// The parameters that say what is compared, and how it is shown.
    fn kept(&self) -> impl Iterator<Item = (&str, &str)> {
        self.context.params.pairs().filter(|(name, _)| !["from", "to", "start"].contains(name))
    }

    fn trees(&self) -> Vec<&Tree> {
        self.context.engine.trees().iter().sorted_by_key(|tree| tree.standing.position).collect()
    }
}

/// Compares the trees `from` and `to` in the symbol `id` or `name`, or else at `path`.
pub fn changes(context: &Context) -> Result<Response> {
    let Context { engine, params, links, budget, .. } = context;
    let trees = context.compared_trees()?;
    let between = Between { context, names: trees.map(|tree| &tree.name[..]) };
    let query = params.get("id").map(SymbolQuery::Id).or(params.get("name").map(SymbolQuery::Name));
    let path = params.get("path").unwrap_or_default();
    if let Some(query) = query {
        match &engine.symbol_pairs(trees, query, "", budget)?[..] {
            [pair] => symbol(between, pair),
            pairs => {
                let entities = pairs.iter().map(|pair| pair.entity().clone()).collect_vec();
                let name = params.required("name")?;
                choice::page(
                    context,
                    Choice { name, entities: &entities, reason: Reason::Namesakes },
                )
            }
        }
    } else if trees.iter().any(|tree| tree.find(path).is_some()) {
        let change = engine.file_change(trees, path, budget)?;
        Ok(Redirect::to(&links.file_change(between.names, &change)).into_response())
    } else {
        folder(between, trees, path)
    }
}

#[derive(Template)]
#[template(path = "symbol_diff.html")]
struct SymbolDiffPage<'a> {
    frame: Frame<'a>,
    between: Between<'a>,
    pair: &'a SymbolPair,
    /// The new tree, unless only the old one has the symbol.
    tree: &'a str,
    diff: &'a SymbolDiff,
    versions: Vec<Version<'a>>,
    /// Each part that differs, with its table unless it only moved.
    parts: Vec<(&'a Part, Option<Table>)>,
    views: [(&'static str, String); 2],
}

fn symbol(between: Between, pair: &SymbolPair) -> Result<Response> {
    let context = between.context;
    let Context { engine, params, links, budget, .. } = context;
    let versions = engine.versions(&pair.entity().id, budget)?;
    let diff = engine.symbol_diff(pair, 0, &budget.within(EVALUATING_TIME))?;
    let (is_unified, is_whole) = (params.get("format") == Some("u"), context.flag("full"));
    let radius = if is_whole { usize::MAX / 4 } else { CONTEXT_LINES };
    let mut layout = Layout { is_unified, radius, room: budget.answer_bytes() };
    let mut parts = Vec::new();
    for part in diff.parts.iter().filter(|part| part.change != Outcome::Same) {
        if part.patch.diff.is_empty() {
            parts.push((part, None));
            continue;
        }
        let sides = [part.old.as_ref(), part.new.as_ref()];
        let head = |Excerpt { tree, path, .. }: &Excerpt| {
            (format!("/{tree}/{path}"), links.xref(tree, path))
        };
        let heads = sides.map(|side| side.map(head).unwrap_or_default());
        let texts = sides.map(|side| Some(side.map(|it| it.text.clone()).unwrap_or_default()));
        let first_lines = sides.map(|side| side.map_or(1, |it| it.first_line as usize));
        let table = Table::new(heads, texts, &mut layout, budget)?.starting_at(first_lines);
        parts.push((part, Some(table)));
    }
    let view = |label, name, value| (label, format!("?{}", params.with(name, value).encode()));
    let views = [
        if is_unified {
            view("Side by side", "format", "s")
        } else {
            view("Unified", "format", "u")
        },
        if is_whole { view("Changes only", "full", "0") } else { view("Whole text", "full", "1") },
    ];
    let mut frame = Frame::new(context, format!("Changes in {}", diff.qualified));
    let tree = &pair.entity().location.tree;
    frame.pick(tree);
    render(&SymbolDiffPage { frame, between, pair, tree, diff: &diff, versions, parts, views })
}

#[derive(Template)]
#[template(path = "folder_diff.html")]
struct FolderDiffPage<'a> {
    frame: Frame<'a>,
    between: Between<'a>,
    diff: &'a FolderDiff<'a>,
    /// Each filter's label, its count if that is known, its address, and whether it is chosen.
    chips: Vec<(&'static str, Option<usize>, String, bool)>,
    is_first_page: bool,
    previous: Option<String>,
    next: Option<String>,
}

impl FolderDiffPage<'_> {
    /// The same comparison, in a folder below this one.
    fn below(&self, name: &str) -> String {
        let params = self.between.context.params.without("start");
        format!("?{}", params.with("path", format!("{}{name}/", self.diff.folder)).encode())
    }

    /// A path from the folder, or from the top of the tree if it is outside.
    fn shown(&self, path: &str) -> String {
        path.strip_prefix(&self.diff.folder).map_or_else(|| format!("/{path}"), String::from)
    }

    fn address(&self, change: &FileChange) -> String {
        self.frame.links.file_change(self.between.names, change)
    }
}

fn folder(between: Between, trees: [&Tree; 2], path: &str) -> Result<Response> {
    let context = between.context;
    let Context { engine, params, links, budget, .. } = context;
    let (only, offset) = (context.outcome()?, params.number("start")?.unwrap_or(0));
    let query = FolderQuery { folder: path, only, offset, limit: PAGE_FILES };
    let diff = engine.folder_diff(trees, query, budget)?;
    let (totals, unfiltered) = (&diff.totals, params.without("start").without("change"));
    let chips = [
        ("All", None, None),
        ("Changed", Some(Outcome::Changed), Some(totals.changed)),
        ("Added", Some(Outcome::Added), Some(totals.added)),
        ("Removed", Some(Outcome::Removed), Some(totals.removed)),
        ("Moved", Some(Outcome::Moved), totals.moved),
    ];
    let chips = chips.map(|(label, outcome, count)| {
        let params = outcome.map_or(unfiltered.clone(), |it| unfiltered.with("change", it));
        (label, count, format!("?{}", params.encode()), outcome == only)
    });
    let has_folder = !trees[1].files_starting_with(&diff.folder).is_empty();
    let mut frame =
        Frame::at(context, "Changes in", between.names[usize::from(has_folder)], &diff.folder);
    // The way up keeps to the comparison.
    let ends = diff.folder.match_indices('/').map(|(slash, _)| slash + 1);
    for ((_, address), end) in frame.crumbs.iter_mut().zip([0].into_iter().chain(ends)) {
        *address = links.changes(between.names, "path", &diff.folder[..end]);
    }
    render(&FolderDiffPage {
        frame,
        between,
        chips: chips.into(),
        is_first_page: offset == 0,
        previous: None,
        next: diff.next_offset.map(|start| format!("?{}", params.with("start", start).encode())),
        diff: &diff,
    })
}
