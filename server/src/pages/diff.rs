//! Two versions of a file side by side.

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::FileExt;
use concord_engine::git::Revision;
use concord_engine::{check_comparable, compare};
use itertools::Itertools;

use super::difftable::{CONTEXT_LINES, Layout, Table};
use super::frame::{Frame, render};
use super::moves::MoveNotice;
use super::remarks::{self, Version};
use super::revision;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::links::short_version;
use crate::opengrok::web;
use crate::params::invalid;

/// One version: a file as it is indexed, or at a commit.
#[derive(Clone)]
struct Side {
    tree: String,
    path: String,
    commit: Option<String>,
}

impl Side {
    /// `text` is `/TREE/PATH`, with an optional `@COMMIT` or `@TAG`.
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
        commit.map(|commit| Revision::hash_or_tag(commit).ok_or_else(bad)).transpose()?;
        Ok(Self { tree: tree.into(), path: path.into(), commit: commit.map(String::from) })
    }

    fn revision(&self) -> Option<Revision> {
        self.commit.as_deref().and_then(Revision::hash_or_tag)
    }

    /// Its content. Its path becomes the one that the file had at its commit.
    fn read(&mut self, context: &Context) -> Result<Version> {
        if let Some(revision) = self.revision() {
            let file = context.repository_of(&self.tree)?.file(&revision, &self.path)?;
            self.path.clone_from(&file.at.path);
            return Ok(file.into());
        }
        let (file, budget) = (context.engine.file(&self.tree, &self.path)?, &context.budget);
        check_comparable(file)?;
        let text = (!file.is_binary()).then(|| file.text(budget)).transpose()?;
        Ok(Version { path: self.path.clone(), bytes: file.bytes(budget)?, text })
    }

    fn address(&self, context: &Context) -> String {
        match &self.commit {
            Some(commit) => context.links.revision("xref", &self.tree, &self.path, commit),
            None => context.links.xref(&self.tree, &self.path),
        }
    }

    fn label(&self) -> String {
        short_version(&self.name()).into()
    }

    /// What [`Self::parse`] reads.
    fn name(&self) -> String {
        let commit = self.commit.as_ref().map(|commit| format!("@{commit}")).unwrap_or_default();
        format!("/{}/{}{commit}", self.tree, self.path)
    }
}

#[derive(Template)]
#[template(path = "diff.html")]
struct DiffPage<'a> {
    frame: Frame<'a>,
    moved: Option<MoveNotice<'a>>,
    table: Table,
    /// Each other way to show it, with its address.
    views: Vec<(&'static str, String)>,
}

/// The differences between the versions `r1` and `r2`.
pub fn diff(context: &Context) -> Result<Response> {
    let (params, asked) =
        (&context.params, [Side::parse(context, "r1")?, Side::parse(context, "r2")?]);
    let moved = match &asked {
        [old, new] if old.commit.is_none() && new.commit.is_none() => {
            MoveNotice::of(context, [(&old.tree, &old.path), (&new.tree, &new.path)])?
        }
        _ => None,
    };
    if let Some(redirect) = moved.as_ref().and_then(MoveNotice::redirect) {
        return Ok(redirect);
    }
    let mut sides = asked.clone();
    let places = sides.each_ref().map(|side| (&side.tree[..], &side.path[..], side.revision()));
    if params.get("order") == Some("age") && revision::is_newer(context, places)? {
        sides.reverse();
    }
    let (old, new) = (sides[0].read(context)?, sides[1].read(context)?);
    // Two paths are one file's only if they are of one tree at different times.
    let is_log = sides[0].tree == sides[1].tree && sides[0].commit != sides[1].commit;
    let mut rename = remarks::on_rename(&old, &new).filter(|_| is_log);
    // A log also follows a file to the one that it was copied from.
    if rename.is_some() && sides.iter().all(|it| context.engine.file(&it.tree, &it.path).is_ok()) {
        rename = Some(format!("Renamed or copied from {} to {}.", old.path, new.path));
    }
    let remark = remarks::on_content(Some(&old), Some(&new));
    let texts = [old.text, new.text];
    let radius = if context.flag("full") { usize::MAX / 4 } else { CONTEXT_LINES };
    let download = web::diff_download(context);
    let is_unified = match download.as_ref().map_or(params.get("format").unwrap_or("s"), |_| "t") {
        "s" | "sdiff" => false,
        "u" | "udiff" => true,
        "o" | "old" => return Ok(Redirect::to(&sides[0].address(context)).into_response()),
        "n" | "new" => return Ok(Redirect::to(&sides[1].address(context)).into_response()),
        "t" | "text" => {
            let [old, new] = texts.into_iter().flatten().next_array().unwrap_or_default();
            let diff = compare([&old, &new], &context.budget)?;
            let text = diff
                .unified_diff()
                .context_radius(radius)
                .header(&sides[0].label(), &sides[1].label())
                .to_string();
            // `patch` passes over what comes before the header, and the header tells of a rename.
            let remarks = rename.filter(|_| text.is_empty()).into_iter().chain(remark);
            let text = remarks.map(|remark| remark + "\n").chain([text]).join("");
            return Ok((download, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")], text)
                .into_response());
        }
        other => return Err(invalid("format", other, "s, u, t, o or n")),
    };
    let view = |name, value| format!("?{}", params.with(name, value).encode());
    let (tree, path) = context.tree_and_path();
    let mut table = Table::new(
        sides.each_ref().map(|side| (side.label(), side.address(context))),
        texts,
        &mut Layout { is_unified, radius, room: context.budget.answer_bytes() },
        &context.budget,
    )?;
    table.remarks.splice(..0, rename.into_iter().chain(remark));
    let reversed = params.without("order").with("r1", sides[1].name()).with("r2", sides[0].name());
    render(&DiffPage {
        frame: Frame::at(context, "Diff of", tree, path),
        moved,
        table,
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
            ("Reverse", format!("?{}", reversed.encode())),
            ("Text", view("format", "t")),
        ],
    })
}
