//! One file between two trees, and through all the versions of its tree.

use concord_model::{Budget, FileId};
use concord_store::{File, Tree};
use serde::Serialize;

use super::lines::check_comparable;
use super::moves::{Move, Moves};
use super::patch::{Outcome, Patch, check_size};
use super::trees::kin;
use crate::browse::{by_content, versions_of_file};
use crate::error::{Error, Result};
use crate::file::FileExt;
use crate::index::Index;

/// What became of a file.
#[derive(Clone, Copy, Serialize, utoipa::ToSchema)]
pub struct FileChange<'a> {
    pub change: Outcome,
    /// Null if it was added.
    pub old_path: Option<&'a str>,
    /// Null if it was removed.
    pub new_path: Option<&'a str>,
    /// For a move, the percentage of their lines that the two files share.
    pub similarity: Option<u8>,
    /// False for a move that is a guess.
    pub certain: bool,
}

/// A file's change, with its lines.
#[derive(Serialize, utoipa::ToSchema)]
pub struct FileDiff<'a> {
    #[serde(flatten)]
    pub file: FileChange<'a>,
    /// One of the two has no text, so there are no lines.
    pub binary: bool,
    #[serde(flatten)]
    pub patch: Patch,
}

/// A file and its other versions.
#[derive(Default)]
pub struct FileVersions<'a> {
    /// Each has those of equal content. The oldest are first.
    pub groups: Vec<Vec<File<'a>>>,
    /// Those that are at another path, and only likely to be the same file.
    pub guesses: Vec<FileId>,
}

impl<'a> FileChange<'a> {
    /// Of the files that two trees have at one path.
    pub(super) fn in_place(files: [Option<File<'a>>; 2]) -> Self {
        let change = match files {
            [Some(old), Some(new)] if is_same(old, new) => Outcome::Same,
            _ => Outcome::between(files[0].map(|old| old.id), files[1].map(|new| new.id)),
        };
        let [old_path, new_path] = files.map(|file| file.map(|file| file.path));
        Self { change, old_path, new_path, similarity: None, certain: true }
    }

    /// Of `file`, which is on the old `side` (0) or the new (1), and is `moved` on the other.
    pub(super) fn moved(file: File<'a>, side: usize, moved: Move<'a>) -> Self {
        let mut paths = [Some(moved.file.path); 2];
        paths[side] = Some(file.path);
        Self {
            change: Outcome::Moved,
            old_path: paths[0],
            new_path: paths[1],
            similarity: Some(moved.similarity),
            certain: !moved.is_guess,
        }
    }

    /// Its old path and its new.
    pub fn paths(&self) -> [Option<&'a str>; 2] {
        [self.old_path, self.new_path]
    }
}

/// Whether two files have the same bytes. Two trees may read them as different languages.
pub(super) fn is_same(a: File, b: File) -> bool {
    a.blob_id() == b.blob_id() || (a.size() == b.size() && a.digest() == b.digest())
}

/// What became of the file that either of `trees` has at `path`.
pub fn file_change<'a>(
    index: &'a Index,
    trees: [&'a Tree; 2],
    path: &str,
    budget: &Budget,
) -> Result<FileChange<'a>> {
    let files = trees.map(|tree| tree.find(path).map(|id| index.snapshot().file(id)));
    if files.iter().all(Option::is_none) {
        let [old, new] = trees.map(|tree| &tree.name);
        return Err(Error::NotFound(format!(
            "neither {old} nor {new} has a file {path:?}; search for it with path:"
        )));
    }
    let mut moves = Moves::new(index, trees, budget);
    for (side, file) in files.into_iter().enumerate() {
        if let Some(file) = file
            && let Some(moved) = moves.of(file)?
        {
            return Ok(FileChange::moved(file, side, moved));
        }
    }
    Ok(FileChange::in_place(files))
}

/// As [`file_change`], with the lines that differ and `context` lines around them.
pub fn file_diff<'a>(
    index: &'a Index,
    trees: [&'a Tree; 2],
    path: &str,
    context: usize,
    budget: &Budget,
) -> Result<FileDiff<'a>> {
    let change = file_change(index, trees, path, budget)?;
    let files = [0, 1].map(|side| {
        change.paths()[side]
            .and_then(|path| trees[side].find(path))
            .map(|id| index.snapshot().file(id))
    });
    let binary = files.iter().flatten().any(File::is_binary);
    if binary || change.change == Outcome::Same {
        return Ok(FileDiff { file: change, binary, patch: Patch::default() });
    }
    files.into_iter().flatten().try_for_each(check_comparable)?;
    let [old, new] = files.map(|file| file.map_or(Ok(String::new()), |file| file.text(budget)));
    let patch = Patch::new([&old?, &new?], [1, 1], context, budget)?;
    check_size(patch.diff.len(), budget)?;
    Ok(FileDiff { file: change, binary, patch })
}

/// `file` and its other versions, with those that its family has at another path.
pub fn file_versions<'a>(
    index: &'a Index,
    file: File<'a>,
    budget: &Budget,
) -> Result<FileVersions<'a>> {
    let (mut files, mut guesses) = (versions_of_file(index, file).concat(), Vec::new());
    for tree in kin(index, file.tree).concat() {
        if let Some(moved) = Moves::new(index, [file.tree, tree], budget).of(file)?
            && files.iter().all(|known| known.id != moved.file.id)
        {
            files.push(moved.file);
            guesses.extend(moved.is_guess.then_some(moved.file.id));
        }
    }
    Ok(FileVersions { groups: by_content(files), guesses })
}
