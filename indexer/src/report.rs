//! What an index run did, and what it could not do.

use concord_model::{Note, NoteKind};
use serde::Serialize;

/// What a run did for one tree.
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

/// What a run did.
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
    /// Whether no source failed, and no file was unreadable.
    pub fn could_read_everything(&self) -> bool {
        self.failures.is_empty()
            && self
                .trees
                .iter()
                .flat_map(|tree| &tree.notes)
                .all(|note| note.kind != NoteKind::Unreadable)
    }
}
