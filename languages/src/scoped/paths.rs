//! The paths of a tree, as a language needs them to find its modules.

use std::cell::RefCell;

use concord_model::{FileId, FileRange, joined};

use crate::resolve::{Codebase, Error, SourceFile, distance};

/// Where a module is.
#[derive(Clone)]
pub struct Import {
    /// Without an extension or a final slash.
    pub path: String,
    /// It is found only if the program is run or built in the usual way.
    pub is_guess: bool,
}

impl Import {
    /// One that the language's rules give.
    pub fn at(path: String) -> Option<Self> {
        Some(Self { path, is_guess: false })
    }
}

/// One tree.
pub struct Paths<'a> {
    pub codebase: &'a dyn Codebase,
    pub tree: FileRange,
    /// Where the first failure to read the index is kept.
    pub failure: &'a RefCell<Option<Error>>,
}

/// `path` without its last step.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The folders above `path`, from the nearest to the top, which is empty.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

impl Paths<'_> {
    /// The file at `path`, from `folder`.
    pub fn file(&self, folder: &str, path: &str) -> Option<FileId> {
        let path = joined(folder, path);
        let first = self.codebase.files_under(self.tree, &path).iter().next();
        first.filter(|&file| self.codebase.file(file).path == path)
    }

    /// Whether any file is under `folder`.
    pub fn has_folder(&self, folder: &str) -> bool {
        folder.is_empty() || self.codebase.has_path(self.tree, &format!("{folder}/"))
    }

    /// The files whose paths end with the steps of `tail`, the nearest to `from` first.
    pub fn ending_with(&self, tail: &str, from: SourceFile) -> Vec<SourceFile<'_>> {
        let named = self.codebase.files_named_like(self.tree, tail).into_iter();
        let mut files = Vec::from_iter(named.map(|file| self.codebase.file(file)));
        files.retain(|it| {
            it.path.strip_suffix(tail).is_some_and(|it| it.is_empty() || it.ends_with('/'))
        });
        files.sort_by_key(|&file| distance(from, file));
        files
    }

    /// The start of a small file, such as a package's manifest.
    pub fn text(&self, file: FileId) -> String {
        let read = self.codebase.text(file, 1..=1);
        read.map(|(_, text)| text).unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error.into());
            String::new()
        })
    }
}
