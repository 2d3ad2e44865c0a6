//! The margin that names each line's commit, and the step back to before that commit.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::git::{Commit, TracedLine};
use concord_engine::words::words;
use concord_engine::{Budget, compare};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use similar::DiffTag;

use super::filters;
use crate::context::Context;
use crate::error::Result;
use crate::params::{Params, missing};

/// A changed line is looked for this far from where it would be, if no lines came or went.
const NEAR_LINES: usize = 200;
/// A shorter line, such as a brace, says too little to be known again after a move.
const TELLING_BYTES: usize = 10;

#[derive(Template)]
#[template(path = "blame.html")]
struct Margin<'a> {
    commit: &'a Commit,
    address: String,
    /// The address of this line before the commit.
    before: Option<String>,
    starts_run: bool,
}

/// The HTML that goes beside each of `lines`.
pub fn margins(context: &Context, lines: &[TracedLine]) -> Result<Vec<String>> {
    let ((tree, _), links) = (context.tree_and_path(), &context.links);
    let margin = |(index, traced): (usize, &TracedLine)| {
        context.budget.check()?;
        let commit = &*traced.line.commit;
        let path = commit.changes.first().and_then(|change| change.new.as_ref());
        let before = traced.previous.as_ref().zip(path).map(|(previous, path)| {
            let mut params =
                Params::default().with("after", &commit.id).with("line", traced.number);
            if *path != previous.path {
                params = params.with("as", path);
            }
            let file = links.revision("xref", tree, &previous.path, &previous.commit);
            format!("{file}&{}", params.encode())
        });
        let starts_run = index == 0 || lines[index - 1].line.commit.id != commit.id;
        let address = links.revision("commit", tree, "", &commit.id);
        Ok(Margin { commit, address, before, starts_run }.render()?)
    };
    lines.iter().enumerate().map(margin).collect()
}

/// Leads to the blame of the file at `r`, at the place of what became the `line` of the commit
/// `after`. There the file has the path `as`, if it was renamed.
pub fn step_back(context: &Context) -> Result<Response> {
    let ((tree, path), params) = (context.tree_and_path(), &context.params);
    let revision = |name| context.revision_in(name)?.ok_or_else(|| missing(name));
    let line = params.number("line")?.ok_or_else(|| missing("line"))?;
    let old = context.repository()?.file(&revision("r")?, path)?;
    let new = context.repository()?.text(&revision("after")?, params.get("as").unwrap_or(path))?;
    let texts = [&old.text, &new].map(|text| text.as_deref().unwrap_or_default());
    let line = 1 + index_before(texts, line.saturating_sub(1), &context.budget)?;
    let address = context.links.revision("xref", tree, &old.at.path, &old.at.commit);
    Ok(Redirect::to(&format!("{address}&a=true#{line}")).into_response())
}

/// The index of the old line that is most like the new one at `index`. For a line that is all new,
/// it is that of the line which it was put after.
fn index_before(texts: [&str; 2], index: usize, budget: &Budget) -> Result<usize> {
    let diff = compare(texts, budget)?;
    let changes = diff.ops().iter().map(|change| change.as_tag_tuple());
    let Some((tag, old, new)) = changes.clone().find(|(_, _, new)| new.contains(&index)) else {
        return Ok(diff.old_len().saturating_sub(1));
    };
    let level = old.start + (index - new.start);
    if tag == DiffTag::Equal {
        return Ok(level);
    }
    let old_line = |index| diff.old_slice(index).unwrap_or_default().trim();
    let line = diff.new_slice(index).unwrap_or_default().trim();
    let removed = changes.filter(|(tag, ..)| *tag != DiffTag::Equal).flat_map(|(_, old, _)| old);
    let moved = removed.filter(|&index| line.len() >= TELLING_BYTES && old_line(index) == line);

    let own = words_of(line);
    let likeness = |index: usize| {
        let other = words_of(old_line(index));
        100 * own.intersection(&other).count() / own.union(&other).count().max(1)
    };
    let level = level.min(old.end.saturating_sub(1));
    let near = old.filter(|index| index.abs_diff(level) <= NEAR_LINES);
    let nearest_last = near.sorted_by_key(|index| index.abs_diff(level)).rev();
    let changed = || nearest_last.max_by_key(|&index| likeness(index));
    Ok(moved.min_by_key(|index| index.abs_diff(level)).or_else(changed).unwrap_or(level))
}

fn words_of(line: &str) -> FxHashSet<&str> {
    words(line).map(|word| &line[word]).collect()
}
