//! The numbers by which the layers know things, each a type of its own.

use serde::{Deserialize, Serialize};

/// Numbers a distinct content. Numbers are dense and never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BlobId(pub u32);

/// Numbers a path within one state of an index, in order of tree and then of path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A row of the table of languages. The store keeps it, and cannot tell what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LanguageId(pub u8);

/// A dense number, which can index a list or a bitmap.
pub trait Id: Copy + Ord {
    /// The id that has the number `index`.
    fn from_index(index: usize) -> Self;
    /// Its number.
    fn index(self) -> usize;
}

impl Id for BlobId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Id for FileId {
    #[inline]
    fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// Files with adjacent numbers, as those of a tree or of a folder are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    pub start: FileId,
    /// The first file that is not in it.
    pub end: FileId,
}

impl FileRange {
    /// The range of `file` alone.
    pub fn only(file: FileId) -> Self {
        Self { start: file, end: FileId(file.0 + 1) }
    }

    /// Whether `file` is in it.
    pub fn contains(self, file: FileId) -> bool {
        self.start <= file && file < self.end
    }

    /// Its files, in order.
    pub fn iter(self) -> impl Iterator<Item = FileId> + Clone {
        (self.start.0..self.end.0).map(FileId)
    }

    /// How many files it has.
    pub fn len(self) -> usize {
        self.end.index() - self.start.index()
    }

    /// Whether it has no file.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The file that has `position` files of the range before it.
    pub fn nth(self, position: usize) -> FileId {
        FileId::from_index(self.start.index() + position)
    }

    /// How many files of the range come before `file`.
    pub fn position(self, file: FileId) -> usize {
        file.index() - self.start.index()
    }
}
