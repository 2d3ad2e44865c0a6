//! The files that one root reads, parsed.

use std::sync::Arc;

use concord_model::{LineIndex, Name};
use rustc_hash::FxHashMap;

use crate::tablegen::parse::tree::Statement;
use crate::tablegen::parse::{parse, taken_branches};

/// What one file says, as it is evaluated.
pub struct Parsed {
    statements: Vec<Statement>,
    lists_instances: bool,
}

impl Parsed {
    /// Parses `text`.
    pub fn new(text: &str) -> Self {
        let tokens = taken_branches(text);
        let lists_instances = tokens.iter().any(|token| token.text == "!instances");
        Self { statements: parse(&tokens, &LineIndex::new(text)).collect(), lists_instances }
    }
}

/// One of a unit's inputs.
pub struct File {
    pub parsed: Arc<Parsed>,
    /// The input that each of its includes means, by the path that is written.
    pub includes: FxHashMap<Name, usize>,
    /// Whether the records and faults of its statements are of interest.
    pub is_wanted: bool,
}

/// A unit's files, by their place among its inputs.
pub struct Files(pub Vec<File>);

impl Files {
    /// What `file` says.
    pub fn statements(&self, file: usize) -> &[Statement] {
        &self.0[file].parsed.statements
    }

    /// The file that `include "target"` means in `file`.
    pub fn included(&self, file: usize, target: &str) -> Option<usize> {
        self.0[file].includes.get(target).copied()
    }

    /// See [`File::is_wanted`].
    pub fn is_wanted(&self, file: usize) -> bool {
        self.0[file].is_wanted
    }

    /// Whether any of them uses `!instances`.
    pub fn list_instances(&self) -> bool {
        self.0.iter().any(|file| file.parsed.lists_instances)
    }
}
