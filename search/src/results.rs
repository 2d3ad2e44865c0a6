//! What a search gives.

use concord_engine::{FoldedFile, Line, Result};
use concord_indexer::{FileId, Tree};
use serde::Serialize;

/// A file that matches, and the files that fold into it.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Row {
    #[serde(skip)]
    pub file: FileId,
    pub tree: String,
    pub path: String,
    /// How many lines are hit, whether or not all are given.
    pub total_lines: usize,
    pub lines: Vec<Line>,
    pub copies: Vec<FoldedFile>,
}

impl From<concord_engine::Row> for Row {
    fn from(row: concord_engine::Row) -> Self {
        let concord_engine::Row { file, tree, path, total_lines, lines, copies, .. } = row;
        Self { file: file.0, tree, path, total_lines, lines, copies }
    }
}

/// The rows of a search, best first. Each file is opened when its turn comes.
pub struct Rows<'a>(pub(crate) concord_engine::Rows<'a>);

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        Some(self.0.next()?.map(Row::from))
    }
}

/// One page of a search.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Page {
    /// Rows after folding. An estimate, unless `total_is_exact`.
    pub total_files: usize,
    pub total_is_exact: bool,
    /// False if the deadline cut the search short.
    pub complete: bool,
    pub next_offset: Option<usize>,
    pub generation: u64,
    pub files: Vec<Row>,
    /// The files that the index could not rule out.
    #[serde(skip)]
    pub candidates: concord_indexer::FileSet,
}

impl From<concord_engine::Page> for Page {
    fn from(page: concord_engine::Page) -> Self {
        Self {
            total_files: page.total_files,
            total_is_exact: page.total_is_exact,
            complete: page.complete,
            next_offset: page.next_offset,
            generation: page.generation,
            files: page.files.into_iter().map(Row::from).collect(),
            candidates: page.candidates.into_bits(),
        }
    }
}

/// One way to narrow a search.
pub struct Facet {
    pub name: &'static str,
    /// Each filter as a query writes it, and about how many files it keeps.
    pub choices: Vec<(String, usize)>,
}

impl From<concord_engine::Facet> for Facet {
    fn from(facet: concord_engine::Facet) -> Self {
        let choices = facet.choices.into_iter().map(|choice| (choice.filter, choice.files));
        let name = if facet.name == "Kind of file" { "Sort of file" } else { facet.name };
        Self { name, choices: choices.collect() }
    }
}

/// A word that the index holds.
pub struct Suggestion<'a> {
    pub word: String,
    pub is_defined: bool,
    /// How many files of `trees` have it.
    pub files: usize,
    pub trees: Vec<&'a Tree>,
}
