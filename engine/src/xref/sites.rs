//! Places as they are shown: with their file, their line and the function around them.

use concord_languages::resolve::{Codebase, Decl, Lines};
use concord_model::words::word_end;
use concord_model::{Budget, FileId, Name, Place};
use itertools::Itertools;
use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::limits;
use crate::line::Line;

/// A place in a file of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub tree: String,
    pub path: String,
    pub place: Place,
}

impl Location {
    /// Where the name of `decl` is.
    pub(crate) fn of(index: &Index, decl: &Decl) -> Self {
        let file = index.snapshot().file(decl.file());
        Self { tree: file.tree.name.clone(), path: file.path.into(), place: decl.place() }
    }
}

/// A place with the text of its line.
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

impl Site {
    /// The place alone.
    pub fn location(&self) -> Location {
        Location {
            tree: self.tree.clone(),
            path: self.path.clone(),
            place: Place::new(self.line, self.column),
        }
    }
}

/// A site for each place of one file. Its name is marked if it is spelled there, and else the word
/// that stands there.
pub fn sites_in<'a>(
    index: &Index,
    file: FileId,
    names: impl IntoIterator<Item = (Place, &'a str)>,
    budget: &Budget,
) -> Result<Vec<Site>> {
    let mut names = names.into_iter().peekable();
    if names.peek().is_none() {
        return Ok(Vec::new());
    }
    let (mut lines, table) = (Lines::new(index, file), index.symbols(file)?.table);
    let (file, functions) = (index.snapshot().file(file), table.functions());
    let site = |(place, name): (Place, &str)| {
        budget.check()?;
        let text = lines.get(place.line)?;
        let start = text.floor_char_boundary(place.offset_in_line());
        let spelled = if text[start..].starts_with(name) { name.len() } else { 0 };
        // An operator is marked at its sign.
        let sign = name.trim_start_matches(char::is_alphabetic).bytes();
        let is_sign = text[start..].starts_with(|c: char| c.is_ascii_punctuation() && c != '_');
        let signed = if is_sign {
            sign.zip(text[start..].bytes()).take_while(|(a, b)| a == b && a.is_ascii()).count()
        } else {
            0
        };
        let hit =
            start..if signed > spelled { start + signed } else { word_end(text, start + spelled) };
        let mut shown = Line::new(place.line, text, &[hit], limits::LINE_BYTES);
        shown.set_scope(&functions);
        Ok(Site {
            tree: file.tree.name.clone(),
            path: file.path.into(),
            line: place.line,
            column: place.column,
            text: shown.text.clone(),
            scope: shown.scope.clone(),
            shown,
        })
    };
    names.map(site).collect()
}

/// The sites of `decls`. Neighbours with one name and place share a site.
pub fn sites<'a>(
    index: &Index,
    decls: impl IntoIterator<Item = &'a Decl>,
    budget: &Budget,
) -> Result<Vec<Site>> {
    let is_same =
        |a: &&Decl, b: &&Decl| (a.file(), a.place(), &a.name) == (b.file(), b.place(), &b.name);
    sites_of_each(index, decls.into_iter().dedup_by(is_same), budget)
}

/// One site for each of `decls`, even where several share a place.
pub fn sites_of_each<'a>(
    index: &Index,
    decls: impl IntoIterator<Item = &'a Decl>,
    budget: &Budget,
) -> Result<Vec<Site>> {
    let mut sites = Vec::new();
    for (file, decls) in &decls.into_iter().chunk_by(|decl| decl.file()) {
        sites.extend(sites_in(
            index,
            file,
            decls.map(|decl| (decl.place(), decl.name.as_str())),
            budget,
        )?);
    }
    Ok(sites)
}
