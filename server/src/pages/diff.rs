//! Two versions of a file side by side, and a commit with all its changes.

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::FileExt;
use concord_engine::git::{Commit, Revision};

use super::difftable::{Layout, MOST_BYTES, Table, compare, too_long};
use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::opengrok::web;
use crate::params::invalid;

const CONTEXT_LINES: usize = 4;
/// A commit's page shows this many of its files at a time.
const PAGE_FILES: usize = 20;

/// One version: a file as it is indexed, or at a commit.
struct Side {
    tree: String,
    path: String,
    commit: Option<String>,
}

impl Side {
    /// `text` is `/TREE/PATH`, with an optional `@COMMIT`.
    fn parse(context: &Context, name: &str) -> Result<Self> {
        let text = context.params.required(name)?.trim_start_matches('/');
        let bad = || {
            Error::bad_request(format!("{name} is not valid; give /TREE/PATH or /TREE/PATH@COMMIT"))
        };
        let (tree, rest) = text.split_once('/').ok_or_else(bad)?;
        let is_file = context.engine.tree(tree)?.find(rest).is_some();
        let (path, commit) = rest
            .rsplit_once('@')
            .filter(|_| !is_file)
            .map_or((rest, None), |(path, commit)| (path, Some(commit)));
        commit.map(str::parse::<Revision>).transpose().map_err(|()| bad())?;
        Ok(Self { tree: tree.into(), path: path.into(), commit: commit.map(String::from) })
    }

    /// `None` if it is binary.
    fn text(&self, context: &Context) -> Result<Option<String>> {
        if let Some(revision) = self.commit.as_ref().and_then(|commit| commit.parse().ok()) {
            return Ok(context.repository_of(&self.tree)?.text(&revision, &self.path)?);
        }
        let file = context.engine.file(&self.tree, &self.path)?;
        if file.is_binary() {
            return Ok(None);
        } else if file.size() > MOST_BYTES as u64 {
            return Err(too_long());
        }
        Ok(Some(file.text(&context.budget)?))
    }

    fn address(&self, context: &Context) -> String {
        match &self.commit {
            Some(commit) => context.links.revision("xref", &self.tree, &self.path, commit),
            None => context.links.xref(&self.tree, &self.path),
        }
    }

    fn label(&self) -> String {
        format!(
            "/{}/{}{}",
            self.tree,
            self.path,
            self.commit.as_ref().map(|commit| format!("@{commit:.10}")).unwrap_or_default()
        )
    }
}

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage<'a> {
    frame: Frame<'a>,
    table: Table,
    /// Each other way to show it, with its address.
    views: Vec<(&'static str, String)>,
}

/// The differences between the versions `r1` and `r2`.
pub fn diff(context: &Context) -> Result<Response> {
    let (params, sides) =
        (&context.params, [Side::parse(context, "r1")?, Side::parse(context, "r2")?]);
    let texts = [sides[0].text(context)?, sides[1].text(context)?];
    let radius = if context.flag("full") { usize::MAX / 4 } else { CONTEXT_LINES };
    let download = web::diff_download(context);
    let is_unified = match download.as_ref().map_or(params.get("format").unwrap_or("s"), |_| "t") {
        "s" | "sdiff" => false,
        "u" | "udiff" => true,
        "o" | "old" => return Ok(Redirect::to(&sides[0].address(context)).into_response()),
        "n" | "new" => return Ok(Redirect::to(&sides[1].address(context)).into_response()),
        "t" | "text" => {
            let [old, new] = texts.map(Option::unwrap_or_default);
            let diff = compare([&old, &new], &context.budget)?;
            let text = diff
                .unified_diff()
                .context_radius(radius)
                .header(&sides[0].label(), &sides[1].label())
                .to_string();
            return Ok((download, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text)
                .into_response());
        }
        other => return Err(invalid("format", other, "s, u, t, o or n")),
    };
    let view = |name, value| format!("?{}", params.with(name, value).encode());
    let (tree, path) = context.tree_and_path();
    render(&DiffPage {
        frame: Frame::at(context, "Diff of", tree, path),
        table: Table::new(
            sides.each_ref().map(|side| (side.label(), side.address(context))),
            texts,
            &mut Layout { is_unified, radius, room: context.budget.answer_bytes() },
            &context.budget,
        )?,
        views: vec![
            if is_unified {
                ("Side by side", view("format", "s"))
            } else {
                ("Unified", view("format", "u"))
            },
            if context.flag("full") {
                ("Changes only", view("full", "0"))
            } else {
                ("Whole file", view("full", "1"))
            },
            ("Text", view("format", "t")),
        ],
    })
}

#[derive(Template)]
#[template(path = "commit.html")]
struct CommitPage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    commit: &'a Commit,
    tables: Vec<Table>,
    previous: Option<String>,
    next: Option<String>,
}

/// A commit's message, and one page of its changes.
pub fn commit(context: &Context) -> Result<Response> {
    let ((tree, _), params, repository) =
        (context.tree_and_path(), &context.params, context.repository()?);
    let commit =
        repository.commit(&params.parsed("r", "a commit's hash")?.unwrap_or(repository.head()))?;
    let start = params.number("start")?.unwrap_or(0);
    let mut layout =
        Layout { is_unified: false, radius: CONTEXT_LINES, room: context.budget.answer_bytes() };
    let table = |change: &concord_engine::git::Change| {
        let mut unread = None;
        let mut side = |path: &Option<String>, commit: Option<&String>| {
            let Some((path, commit)) = path.clone().zip(commit.cloned()) else {
                return Ok((Default::default(), Some(String::new())));
            };
            let side = Side { tree: tree.into(), path, commit: Some(commit) };
            // A submodule has no text, and neither has a file past the size limit.
            let text = match side.text(context) {
                Err(error) if error.status.is_client_error() => {
                    unread = Some(error.message);
                    None
                }
                text => text?,
            };
            Ok::<_, Error>(((side.path.clone(), side.address(context)), text))
        };
        let (old, new) =
            (side(&change.old, commit.parent.as_ref())?, side(&change.new, Some(&commit.id))?);
        let mut table = Table::new([old.0, new.0], [old.1, new.1], &mut layout, &context.budget)?;
        table.notice = table.notice.or(unread);
        Ok(table)
    };
    let from = |start: usize| format!("?{}", params.with("start", start).encode());
    render(&CommitPage {
        frame: Frame::at(context, &format!("Commit {} in", commit.short_id()), tree, ""),
        tree,
        tables: commit
            .changes
            .iter()
            .skip(start)
            .take(PAGE_FILES)
            .map(table)
            .collect::<Result<_>>()?,
        previous: (start > 0).then(|| from(start.saturating_sub(PAGE_FILES))),
        next: (commit.changes.len().saturating_sub(start) > PAGE_FILES)
            .then(|| from(start + PAGE_FILES)),
        commit: &commit,
    })
}
