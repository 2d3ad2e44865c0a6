//! What a search gives. Rows are also the API's JSON.

use concord_model::{FileId, FileSet};
use concord_store::File;
use serde::Serialize;

use crate::line::Line;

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

/// A file that is shown in the row of another.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
#[schema(as = Copy)]
pub struct FoldedFile {
    pub tree: String,
    pub path: String,
    /// Whether the whole content is the same, and not only the lines that are hit.
    pub identical: bool,
    /// Its own numbers for the row's lines.
    pub lines: Vec<u32>,
}

/// The files that a search is known to match, with every copy.
#[derive(Debug)]
pub struct Matches {
    pub files: FileSet,
    /// No other file matches.
    pub is_exact: bool,
}

impl Row {
    /// About how much of an answer it takes.
    pub(super) fn answer_bytes(&self) -> usize {
        let copy = |copy: &FoldedFile| {
            size_of::<FoldedFile>() + copy.path.len() + size_of_val(&copy.lines[..])
        };
        let parts = self.lines.iter().map(Line::answer_bytes).chain(self.copies.iter().map(copy));
        size_of::<Self>() + self.path.len() + parts.sum::<usize>()
    }

    /// The row of `file`, with nothing folded into it.
    pub(super) fn new(file: File, total_lines: usize, lines: Vec<Line>) -> Self {
        let (tree, path) = (file.tree.name.clone(), file.path.into());
        Self { file: file.id, tree, path, total_lines, lines, copies: Vec::new() }
    }
}
