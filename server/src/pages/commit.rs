//! A commit, with all its changes.

use askama::Template;
use axum::response::Response;
use concord_engine::git::{Change, Commit, Revision, Tagging};

use super::difftable::{CONTEXT_LINES, Layout, Table};
use super::filters;
use super::frame::{Frame, render};
use super::remarks::{self, Version};
use crate::context::Context;
use crate::error::{Error, Result};

/// A commit's page shows this many of its files at a time.
const PAGE_FILES: usize = 20;

#[derive(Template)]
#[template(path = "commit.html")]
struct CommitPage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    commit: &'a Commit,
    parents: Vec<String>,
    tagging: Tagging,
    tables: Vec<Table>,
    previous: Option<String>,
    next: Option<String>,
}

/// A commit's message, and one page of its changes.
pub fn commit(context: &Context) -> Result<Response> {
    let ((tree, _), params, repository) =
        (context.tree_and_path(), &context.params, context.repository()?);
    let revision = context.revision_in("r")?.unwrap_or(repository.head());
    let commit = repository.commit(&revision)?;
    let start = params.number("start")?.unwrap_or(0).min(commit.changes.len());
    let mut layout =
        Layout { is_unified: false, radius: CONTEXT_LINES, room: context.budget.answer_bytes() };
    let changes = commit.changes.iter().skip(start).take(PAGE_FILES);
    let tables = changes.map(|change| table(context, &commit, change, &mut layout));
    let from = |start: usize| format!("?{}", params.with("start", start).encode());
    render(&CommitPage {
        frame: Frame::at(context, &format!("Commit {} in", commit.short_id()), tree, ""),
        tree,
        parents: repository.parents(&revision)?,
        tagging: repository.taggings(std::slice::from_ref(&commit))?.remove(0),
        tables: tables.collect::<Result<_>>()?,
        previous: (start > 0).then(|| from(start.saturating_sub(PAGE_FILES))),
        next: (commit.changes.len() - start > PAGE_FILES).then(|| from(start + PAGE_FILES)),
        commit: &commit,
    })
}

fn table(
    context: &Context,
    commit: &Commit,
    change: &Change,
    layout: &mut Layout,
) -> Result<Table> {
    let (tree, _) = context.tree_and_path();
    let files = [
        change.old.as_ref().zip(commit.parent.as_ref()),
        change.new.as_ref().zip(Some(&commit.id)),
    ];
    let sides = files.map(|file| {
        let side = |(path, id): (&String, &String)| {
            (path.clone(), context.links.revision("xref", tree, path, id))
        };
        file.map(side).unwrap_or_default()
    });
    let read = |file: Option<(&String, &String)>| {
        let file = file.and_then(|(path, id)| Some((path, id.parse::<Revision>().ok()?)));
        let Some((path, revision)) = file else { return Ok(None) };
        // Each file has the whole allowance of a request, so a large one hides no others.
        Ok::<_, Error>(Some(Version::from(context.repository()?.file(&revision, path)?)))
    };
    let (old, new) = match read(files[0]).and_then(|old| Ok((old, read(files[1])?))) {
        // A submodule has no text, and neither has a file past the size limit.
        Err(error) if error.status.is_client_error() => {
            let mut table = Table::new(sides, [None, None], layout, &context.budget)?;
            table.notice = Some(error.message);
            return Ok(table);
        }
        versions => versions?,
    };
    let remarks = old.as_ref().zip(new.as_ref()).and_then(|(old, new)| {
        // Git lists a file with the same path and content for no other cause.
        let mode = (old.bytes == new.bytes).then(|| "The file's mode changed.".into());
        remarks::on_rename(old, new).or(mode)
    });
    let remarks = remarks.into_iter().chain(remarks::on_content(old.as_ref(), new.as_ref()));
    let texts = [old, new].map(|version| version.map_or(Some(String::new()), |it| it.text));
    let mut table = Table::new(sides, texts, layout, &context.budget)?;
    table.remarks.splice(..0, remarks);
    Ok(table)
}
