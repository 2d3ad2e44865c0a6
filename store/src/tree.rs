//! Trees and their files, as a reader sees them.

use std::sync::Arc;

use concord_model::{
    Analysis, AtPath, BlobId, Categories, FileId, FileRange, Id, LanguageId, Listing, Needs, Note,
    NoteKind, Origin, Result,
};
use jiff::Timestamp;

use crate::blob::Blob;
use crate::blobs::Blobs;
use crate::catalog::{Catalog, Entry};
use crate::codec::decode;
use crate::facts::{BlobFacts, Marks};
use crate::families::Standing;
use crate::records::imported::Imported;

/// One source tree of an index.
#[derive(Clone)]
pub struct Tree {
    pub name: String,
    pub indexed_at: Timestamp,
    pub origin: Origin,
    pub standing: Standing,
    /// The size of all its files.
    pub bytes: u64,
    pub catalog: Arc<Catalog>,
    pub(super) first_file: FileId,
}

impl Tree {
    /// Its paths. A file's index there is its place among [`Self::file_ids`].
    pub fn listing(&self) -> &dyn Listing {
        &*self.catalog
    }

    /// All its files.
    pub fn file_ids(&self) -> FileRange {
        FileRange {
            start: self.first_file,
            end: FileId::from_index(self.first_file.index() + self.catalog.entries.len()),
        }
    }

    /// The files whose paths start with `prefix`.
    pub fn files_starting_with(&self, prefix: &str) -> FileRange {
        let indexes = self.catalog.starting_with(prefix);
        FileRange {
            start: self.file_ids().nth(indexes.start),
            end: self.file_ids().nth(indexes.end),
        }
    }

    /// The file at `path`.
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.catalog.find(path).map(|index| self.file_ids().nth(index))
    }
}

/// A path in a tree.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: FileId,
    pub tree: &'a Tree,
    pub path: &'a str,
    pub(super) entry: &'a Entry,
    pub(super) blobs: &'a Blobs,
}

impl<'a> File<'a> {
    fn facts(&self) -> &'a BlobFacts {
        self.blobs.facts(self.entry.blob)
    }

    /// The path after its last slash.
    pub fn name(&self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// The path up to and including its last slash.
    pub fn folder(&self) -> &'a str {
        &self.path[..self.path.len() - self.name().len()]
    }

    /// Its content.
    pub fn blob_id(&self) -> BlobId {
        self.entry.blob
    }

    /// Opens its content.
    pub fn open(&self) -> Result<Blob<'a>> {
        self.blobs.get(self.entry.blob)
    }

    /// The blob that holds its symbols: its own, unless linking added to them.
    pub fn symbols_id(&self) -> BlobId {
        self.entry.linked.unwrap_or(self.entry.blob)
    }

    /// Its symbols, with those that linking gave it.
    pub fn analysis(&self) -> Result<Analysis> {
        self.blobs.get(self.symbols_id())?.analysis()
    }

    /// Whether a compiler's index was imported for it.
    pub fn has_imports(&self) -> bool {
        self.entry.linked.is_some_and(|linked| self.blobs.facts(linked).size > 0)
    }

    /// What that says of it. It must have imports.
    pub fn imported(&self) -> Result<Imported> {
        decode(&self.blobs.get(self.symbols_id())?.bytes()?).damaged(self.path.as_ref())
    }

    /// The language that it was indexed as. Linking may give it that of a file which includes it.
    pub fn language_id(&self) -> LanguageId {
        self.blobs.facts(self.symbols_id()).key.language
    }

    /// What it needs of other files, in that language.
    pub fn needs(&self) -> Result<Needs> {
        let is_adopted = self.language_id() != self.facts().key.language;
        self.blobs.get(if is_adopted { self.symbols_id() } else { self.entry.blob })?.needs()
    }

    /// What its path and its text together say of it.
    pub fn categories(&self) -> Categories {
        self.entry.categories | self.facts().categories
    }

    /// Its length in bytes, as it was read.
    pub fn size(&self) -> u64 {
        self.facts().size.into()
    }

    /// How many definitions and declarations it has.
    pub fn symbol_count(&self) -> u32 {
        self.blobs.facts(self.symbols_id()).symbols
    }

    /// When it last changed in its source.
    pub fn modified(&self) -> Timestamp {
        Timestamp::from_second(self.entry.modified).unwrap_or_default()
    }

    /// Whether it has no text, for holding a NUL byte.
    pub fn is_binary(&self) -> bool {
        self.facts().marks.contains(Marks::BINARY)
    }

    /// Hex digits that differ whenever the content does, in any index.
    pub fn digest(&self) -> String {
        self.facts().key.digest.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// What a reader of this file should be told about how it was indexed.
    pub fn notes(&self) -> Result<Vec<Note>> {
        let marks = self.facts().marks;
        let mut notes = Vec::new();
        let mut note = |kind, cause: &str| notes.push(Note::new(kind, self.path, cause));
        if marks.contains(Marks::BINARY) {
            note(NoteKind::Binary, "it holds a NUL byte, so it is found by path only");
        }
        if marks.contains(Marks::REPLACED_BYTES) {
            note(
                NoteKind::ReplacedBytes,
                "some bytes are not valid in its encoding; --encoding names another",
            );
        }
        if self.blobs.facts(self.symbols_id()).marks.contains(Marks::PARTLY_ANALYSED) {
            self.analysis()?
                .problems
                .iter()
                .for_each(|cause| note(NoteKind::PartlyAnalysed, cause));
        }
        Ok(notes)
    }
}

/// One row of a folder's listing.
pub enum ListEntry<'a> {
    Folder { name: &'a str, files: FileRange },
    File(File<'a>),
}
