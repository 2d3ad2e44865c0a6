//! A symbol's head and its comment, as its source has them.

use std::ops::Range;

use concord_languages::resolve::{Codebase, Decl};
use concord_languages::syntax::RegionKind;
use concord_model::{Kind, LineIndex, Result};
use itertools::Itertools;
use serde::Serialize;

use super::entity::Entity;
use crate::index::Index;
use crate::limits;

/// If a definition has no comment, this many declarations are tried for one.
const DECLARATIONS_TRIED: usize = 3;
/// How many lines are read above a declaration, and below its name.
const COMMENT_LINES: u32 = 200;
const SIGNATURE_LINES: u32 = 40;

/// A declaration's head and its comment.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Description {
    pub signature: String,
    pub comment: String,
}

/// The head of its first definition, and the first comment that it has anywhere.
pub fn describe(index: &Index, entity: &Entity) -> Result<Description> {
    let mut description = describe_decl(index, entity.first())?;
    let is_announcement = |decl: &Decl| decl.kind.is_class() || decl.kind == Kind::Namespace;
    for decl in entity.declarations().filter(|decl| !is_announcement(decl)).take(DECLARATIONS_TRIED)
    {
        if description.comment.is_empty() && decl.arity.most == entity.first().arity.most {
            description.comment = describe_decl(index, decl)?.comment;
        }
    }
    Ok(description)
}

fn describe_decl(index: &Index, decl: &Decl) -> Result<Description> {
    // A local's lines are those of its scope.
    let (first, last) =
        if decl.is_local() { (decl.line, decl.line) } else { (decl.first_line, decl.last_line) };
    let last = last.min(decl.line + SIGNATURE_LINES);
    let (first_line, text) = index.text(decl.file(), first.saturating_sub(COMMENT_LINES)..=last)?;
    let lines = LineIndex::from_line(first_line, &text);
    let offset = |line: u32| lines.line(line.max(first_line)).map_or(text.len(), |line| line.start);
    let (start, name_line, end) = (offset(first), offset(decl.line), offset(last + 1));

    let regions = index.file(decl.file()).profile.syntax.regions(&text[..end]);
    let comments = regions.filter(|region| region.kind == RegionKind::Comment);
    let (above, within): (Vec<_>, Vec<_>) =
        comments.map(|region| region.range).partition(|range| range.end <= start);

    // The head ends at the body, or else at a comment that ends its last line.
    let mut braces = text[name_line..end].match_indices('{').map(|(at, _)| name_line + at);
    let body =
        braces.find(|at| may_have_body(decl) && !within.iter().any(|comment| comment.contains(at)));
    let trailing =
        within.last().filter(|comment| body.is_none() && text[comment.end..end].trim().is_empty());
    let end = body.or(trailing.map(|comment| comment.start)).unwrap_or(end);

    let comments = attached(&text, &above, start).iter().chain(trailing);
    let comment_lines =
        comments.flat_map(|range| text[range.clone()].trim_end_matches("*/").lines());
    Ok(Description {
        signature: dedented(&text[start..end]),
        comment: comment_lines
            .map(without_markers)
            .filter(|line| !matches!(*line, "@{" | "@}"))
            .join("\n")
            .trim()
            .into(),
    })
}

fn may_have_body(decl: &Decl) -> bool {
    decl.kind.is_function()
        || decl.kind.is_class()
        || !decl.bases.is_empty()
        || decl.last_line > decl.line
}

/// The last of `comments` that lead up to `start`, each alone on its line and with no blank line
/// between.
fn attached<'a>(text: &str, comments: &'a [Range<usize>], mut start: usize) -> &'a [Range<usize>] {
    for (index, comment) in comments.iter().enumerate().rev() {
        let gap = &text[comment.end..start];
        let lead = text[..comment.start].rsplit('\n').next().unwrap_or_default();
        if !gap.trim().is_empty() || gap.matches('\n').count() > 1 || !lead.trim().is_empty() {
            return &comments[index + 1..];
        }
        start = comment.start;
    }
    comments
}

/// `head` without the indentation of its first line.
fn dedented(head: &str) -> String {
    let indent = head.len() - head.trim_start_matches([' ', '\t']).len();
    let mut lines = head.trim_end().lines().map(|line| {
        let line = &line[..line.floor_char_boundary(limits::LINE_BYTES)];
        &line[indent.min(line.len() - line.trim_ascii_start().len())..]
    });
    lines.join("\n")
}

fn without_markers(line: &str) -> &str {
    let text = line.trim_start().trim_start_matches(['/', '*', '!', '#', ';']);
    let text = text.strip_prefix('<').unwrap_or(text);
    text.strip_prefix(' ').unwrap_or(text).trim_end()
}
