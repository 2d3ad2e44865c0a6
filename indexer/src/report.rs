//! What an index run did, and what it could not do.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Stored in the index by position: add new kinds at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteKind {
    /// The file or folder could not be read. What an earlier run read of it is kept.
    Unreadable,
    /// The file is not in the index.
    Skipped,
    /// The file is searchable, but some of its symbols are missing.
    PartlyAnalysed,
    /// Bytes that are not valid in the file's encoding were replaced.
    ReplacedBytes,
    /// The file is found by path only.
    Binary,
}

impl NoteKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Unreadable => "unreadable",
            Self::Skipped => "skipped",
            Self::PartlyAnalysed => "partly analysed",
            Self::ReplacedBytes => "bytes replaced",
            Self::Binary => "binary",
        }
    }
}

/// Something that a reader should know about one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub path: String,
    pub cause: String,
}

impl Note {
    pub(crate) fn new(kind: NoteKind, path: &str, cause: impl ToString) -> Self {
        Self { kind, path: path.into(), cause: cause.to_string() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}: {}", self.path, self.kind.label(), self.cause)
    }
}

#[derive(Debug, Serialize)]
pub struct TreeReport {
    pub name: String,
    pub commit: Option<String>,
    pub files: usize,
    pub bytes: u64,
    pub distinct_contents: usize,
    /// Contents that the index did not hold before.
    pub new_contents: usize,
    pub symbols: u64,
    pub notes: Vec<Note>,
}

/// A source that could not be read. Its trees stay as they were.
#[derive(Debug, Serialize)]
pub struct Failure {
    pub name: String,
    pub cause: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Those that were read.
    pub trees: Vec<TreeReport>,
    pub unchanged: Vec<String>,
    pub removed: Vec<String>,
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
    /// Files that a killed run had left in the index folder, now deleted.
    pub leftovers: usize,
}

impl Report {
    pub fn could_read_everything(&self) -> bool {
        self.failures.is_empty()
            && self
                .trees
                .iter()
                .flat_map(|tree| &tree.notes)
                .all(|note| note.kind != NoteKind::Unreadable)
    }
}
