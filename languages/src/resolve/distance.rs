//! Which of several files a reader most likely means.

use std::cmp::Reverse;

use concord_model::{Categories, FileId, shared_folders};

use super::codebase::{Codebase, SourceFile};

/// How far one file is from another. Earlier fields count for more, and no two files tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    is_other_file: bool,
    is_foreign_test: bool,
    shared_folders: Reverse<usize>,
    /// What the file is and its reader is not, as bits.
    foreign: u8,
    file: FileId,
}

/// Sorts first the files that a reader of `from` most likely means.
pub fn distance(from: SourceFile, to: SourceFile) -> Distance {
    let foreign = to.categories.difference(from.categories);
    Distance {
        is_other_file: from.id != to.id,
        is_foreign_test: foreign.contains(Categories::TEST),
        shared_folders: Reverse(shared_folders(from.path, to.path)),
        foreign: foreign.bits(),
        file: to.id,
    }
}

/// The one of `files` at the least [`distance`] from `from`.
pub fn nearest(codebase: &dyn Codebase, from: FileId, files: &[FileId]) -> Option<FileId> {
    let from = codebase.file(from);
    files.iter().copied().min_by_key(|&other| distance(from, codebase.file(other)))
}
