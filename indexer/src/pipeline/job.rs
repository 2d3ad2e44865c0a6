//! Makes one tree's catalog, and stores the files of its folders.

use std::collections::BTreeMap;
use std::path::Path;

use concord_languages::Language;
use concord_model::{BlobId, Categories, Listing, Note, NoteKind, Result};
use concord_store::{BlobWriter, Catalog, Entry, Snapshot};

use super::Progress;
use super::packed::KnownObjects;
use crate::source::{Found, Packed, Source, Status, walk};
use crate::{contents, limits};

pub struct Job<'a> {
    pub source: &'a Source,
    pub base: &'a Snapshot,
    pub previous: Option<&'a Catalog>,
    pub progress: &'a dyn Progress,
}

/// A path, with its entry or why it has none.
pub type Outcome = (String, Result<Entry, (NoteKind, String)>);

pub fn entry(blob: BlobId, modified: i64, stamp: Option<u128>) -> Entry {
    Entry { blob, linked: None, categories: Categories::empty(), modified, stamp }
}

impl Job<'_> {
    pub fn catalog(
        &self,
        index: &Path,
        objects: &mut KnownObjects,
        writers: &mut [BlobWriter],
    ) -> Result<Catalog> {
        let name = &self.source.name;
        self.progress.stage(&format!("Listing {name}"), 0);
        let mut outcomes = match &self.source.packed {
            Some(Packed::Commit(repository)) => self.commit(repository, objects, writers)?,
            Some(Packed::Archive(path, format)) => self.archive(path, *format, writers)?,
            None => Vec::new(),
        };
        let (files, mut notes) = walk(self.source, index);
        self.progress.stage(&format!("Indexing {name}"), files.len());
        outcomes.extend(BlobWriter::share(writers, files.into_iter(), |writer, file| {
            self.progress.step();
            let outcome = self.store(&file, writer)?;
            Ok((file.path, outcome))
        })?);

        let mut entries = BTreeMap::new();
        for (path, outcome) in &outcomes {
            match outcome {
                Ok(entry) => _ = entries.insert(&path[..], *entry),
                Err((kind, cause)) => notes.push(Note::new(*kind, path, cause)),
            }
        }
        for note in notes.iter().filter(|note| note.kind == NoteKind::Unreadable) {
            for (path, entry) in self.previous_entries(&note.path) {
                entries.entry(path).or_insert(entry);
            }
        }
        let mut catalog = Catalog::default();
        entries.into_iter().for_each(|(path, entry)| {
            catalog.push(path, Entry { categories: crate::categories::of_path(path), ..entry })
        });
        notes.sort();
        catalog.notes = notes;
        Ok(catalog)
    }

    /// What the last run had at `path` or under it.
    fn previous_entries(&self, path: &str) -> impl Iterator<Item = (&str, Entry)> {
        let folder = format!("{}/", path.trim_end_matches('/'));
        self.previous.into_iter().flat_map(move |catalog| {
            let indexes = catalog
                .find(path)
                .into_iter()
                .chain(catalog.starting_with(folder.trim_start_matches('/')));
            indexes.map(|index| (catalog.path(index), catalog.entries[index]))
        })
    }

    fn store(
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
