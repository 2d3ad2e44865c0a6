//! Places as they are shown: with their line, their function and their comment.

use concord_indexer::syntax::RegionKind;
use concord_model::words::word_end;
use concord_model::{Kind, LineIndex, Name, Place};
use concord_store::{Blob, File};
use itertools::Itertools;
use serde::Serialize;

use super::entity::Entity;
use super::table::Decl;
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;
use crate::limits;
use crate::results::Line;

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Site {
    pub tree: String,
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub text: String,
    /// The function around the line.
    #[schema(value_type = Option<String>)]
    pub scope: Option<Name>,
    /// The same line, as a search gives it.
    #[serde(skip)]
    pub shown: Line,
}

/// A declaration's head and its comment.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Description {
    pub signature: String,
    pub comment: String,
}

/// A file's lines, read a block at a time.
pub struct Lines<'a> {
    blob: Blob<'a>,
    text: String,
    index: LineIndex,
}

impl<'a> Lines<'a> {
    pub fn new(file: File<'a>) -> Result<Self> {
        Ok(Self { blob: file.open()?, text: String::new(), index: LineIndex::new("") })
    }

    /// Empty if there is no such line.
    pub fn get(&mut self, line: u32) -> Result<&str> {
        if self.index.line(line).is_none() {
            let (first_line, text) = self.blob.text_around(line..=line)?;
            self.index = LineIndex::from_line(first_line, &text);
            self.text = text;
        }
        Ok(self.text[self.index.line(line).unwrap_or_default()].trim_end_matches('\n'))
    }
}

impl Engine {
    /// `name` is marked where it is spelled, and else the word that stands there.
    pub fn sites_in(&self, file: File, name: &str, places: &[Place]) -> Result<Vec<Site>> {
        let (mut lines, table) = (Lines::new(file)?, self.analysis(file)?);
        let functions = table.functions();
        let site = |&Place { line, column }: &Place| {
            let text = lines.get(line)?;
            let start = text.floor_char_boundary((column as usize).saturating_sub(1));
            let end = if text[start..].starts_with(name) { start + name.len() } else { start };
            let mut shown = Line::new(
                line,
                text,
                std::slice::from_ref(&(start..word_end(text, end))),
                limits::LINE_BYTES,
            );
            let function = functions.around(line);
            (shown.scope, shown.scope_line) =
                function.map(|function| (function.name.clone(), function.first_line)).unzip();
            let (tree, path) = (file.tree.name.clone(), file.path.into());
            Ok(Site {
                tree,
                path,
                line,
                column,
                text: shown.text.clone(),
                scope: shown.scope.clone(),
                shown,
            })
        };
        places.iter().map(site).collect()
    }

    pub fn sites<'a>(&self, decls: impl IntoIterator<Item = &'a Decl>) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for ((file, name), decls) in &decls.into_iter().chunk_by(|&decl| (decl.file(), &decl.name))
        {
            let places = decls.map(|decl| decl.place()).dedup().collect_vec();
            sites.extend(self.sites_in(self.snapshot().file(file), name, &places)?);
        }
        Ok(sites)
    }

    /// One site for each of `decls`, even where several share a place.
    pub fn sites_of_each<'a>(
        &self,
        decls: impl IntoIterator<Item = &'a Decl>,
    ) -> Result<Vec<Site>> {
        decls.into_iter().map(|decl| self.sites([decl])).flatten_ok().collect()
    }

    /// The head of its first definition, and the first comment that it has anywhere.
    pub fn describe(&self, entity: &Entity) -> Result<Description> {
        const SITES_TRIED: usize = 3;
        let mut description = self.description(entity.first())?;
        let is_announcement = |decl: &&Decl| decl.kind.is_class() || decl.kind == Kind::Namespace;
        for decl in entity.declarations().filter(|decl| !is_announcement(decl)).take(SITES_TRIED) {
            if description.comment.is_empty() && decl.arity.most == entity.first().arity.most {
                description.comment = self.description(decl)?.comment;
            }
        }
        Ok(description)
    }

    fn description(&self, decl: &Decl) -> Result<Description> {
        const COMMENT_LINES: u32 = 200;
        const SIGNATURE_LINES: usize = 12;
        let file = self.snapshot().file(decl.file());
        let first = if decl.is_local() { decl.line } else { decl.first_line };
        let last = decl.line + SIGNATURE_LINES as u32;
        let (first_line, text) =
            file.open()?.text_around(first.saturating_sub(COMMENT_LINES)..=last)?;
        let offset = |line: u32| {
            text.split_inclusive('\n')
                .take((line - first_line.min(line)) as usize)
                .map(str::len)
                .sum::<usize>()
        };
        let (start, name_line) = (offset(first), offset(decl.line));
        let mut end =
            offset(if decl.is_local() { decl.line } else { decl.last_line.min(last) } + 1);
        let comments = file
            .language()
            .syntax()
            .regions(&text[..end])
            .filter(|region| region.kind == RegionKind::Comment);
        let (above, within): (Vec<_>, Vec<_>) =
            comments.map(|region| region.range).partition(|range| range.end <= start);

        let has_body = decl.kind.is_function()
            || decl.kind.is_class()
            || !decl.bases.is_empty()
            || decl.last_line > decl.line;
        let mut braces = text[name_line..end].match_indices('{').map(|(at, _)| name_line + at);
        let body = braces.find(|at| has_body && !within.iter().any(|comment| comment.contains(at)));
        let trailing = within
            .last()
            .filter(|comment| body.is_none() && text[comment.end..end].trim().is_empty());
        end = body.or(trailing.map(|comment| comment.start)).unwrap_or(end);
        let indent =
            text[start..end].len() - text[start..end].trim_start_matches([' ', '\t']).len();
        let dedent = |line: &'_ str| {
            let line = &line[..line.floor_char_boundary(limits::LINE_BYTES)];
            line[(line.len() - line.trim_ascii_start().len()).min(indent)..].to_owned()
        };

        // A comment belongs to it if each stands alone on its line, with no blank line between.
        let mut next = start;
        let attached = above.iter().rev().take_while(|comment| {
            let gap = &text[comment.end..std::mem::replace(&mut next, comment.start)];
            let is_alone = text[..comment.start]
                .rsplit('\n')
                .next()
                .is_some_and(|lead| lead.trim().is_empty());
            gap.trim().is_empty() && gap.matches('\n').count() <= 1 && is_alone
        });
        let ranges = attached.collect_vec().into_iter().rev().chain(trailing);
        let comment = ranges
            .flat_map(|range| text[range.clone()].trim_end_matches("*/").lines())
            .map(without_markers)
            .join("\n");
        Ok(Description {
            signature: text[start..end].trim_end().lines().map(dedent).join("\n"),
            comment: comment.trim().into(),
        })
    }
}

fn without_markers(line: &str) -> &str {
    let text = line.trim_start().trim_start_matches(['/', '*', '!', '#', ';']);
    let text = text.strip_prefix('<').unwrap_or(text);
    text.strip_prefix(' ').unwrap_or(text).trim_end()
}
