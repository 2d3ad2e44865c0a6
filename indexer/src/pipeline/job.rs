//! The reading of one source, and how a file of a folder is stored.

use concord_languages::Language;
use concord_model::{BlobId, Categories, Listing, NoteKind, Result};
use concord_store::{BlobWriter, Catalog, Entry, Snapshot};

use crate::progress::Progress;
use crate::source::{Found, Source, Status};
use crate::{contents, limits};

/// One source that is being indexed.
pub struct Job<'a> {
    pub source: &'a Source,
    pub base: &'a Snapshot,
    pub previous: Option<&'a Catalog>,
    pub progress: &'a dyn Progress,
}

/// A path, with its entry or why it has none.
pub type Outcome = (String, Result<Entry, (NoteKind, String)>);

/// The entry of a file that has not been linked or sorted into categories yet.
pub fn entry(blob: BlobId, modified: i64, stamp: Option<u128>) -> Entry {
    Entry { blob, linked: None, categories: Categories::empty(), modified, stamp }
}

impl Job<'_> {
    /// Stores a file unless it is unchanged, and gives its entry or why it has none.
    pub fn store(
        &self,
        file: &Found,
        writer: &mut BlobWriter,
    ) -> Result<Result<Entry, (NoteKind, String)>> {
        let rules = &self.source.rules;
        let unreadable = |error: std::io::Error| Ok(Err((NoteKind::Unreadable, error.to_string())));
        let too_large = || Ok(Err((NoteKind::Skipped, limits::too_large())));
        let status = match file.status(rules.encoding) {
            Ok(status) if status.size > limits::FILE_BYTES => return too_large(),
            Ok(status) => status,
            Err(error) => return unreadable(error),
        };
        let language = if file.is_link { Language::Link } else { rules.language(&file.path) };
        let blob = match self.unchanged_blob(file, &status, language) {
            Some(blob) => blob,
            None => match file.read(&status) {
                Ok(bytes) if bytes.len() as u64 > limits::FILE_BYTES => return too_large(),
                Ok(bytes) => contents::add(writer, &bytes, language, rules.encoding)?,
                Err(error) => return unreadable(error),
            },
        };
        Ok(Ok(entry(blob, status.modified, status.stamp)))
    }

    fn unchanged_blob(&self, file: &Found, status: &Status, language: Language) -> Option<BlobId> {
        let catalog = self.previous?;
        let entry = catalog.entries[catalog.find(&file.path)?];
        let key = self.base.blobs.facts(entry.blob).key;
        (entry.stamp? == status.stamp? && key.language == language.id()).then_some(entry.blob)
    }
}
