//! What a reader should know about how a file was indexed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a [`Note`] tells, gravest first.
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
    /// Its name in a message.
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
    /// A note on the file at `path`.
    pub fn new(kind: NoteKind, path: &str, cause: impl ToString) -> Self {
        Self { kind, path: path.into(), cause: cause.to_string() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}: {}", self.path, self.kind.label(), self.cause)
    }
}
