//! Makes one tree's catalog, from all that its source has.

use std::collections::BTreeMap;
use std::path::Path;

use concord_model::{Listing, Note, NoteKind, Result};
use concord_store::{BlobWriter, Catalog, Entry};

use super::job::Job;
use super::packed::KnownObjects;
use crate::source::{Packed, walk};

impl Job<'_> {
    /// Stores the source's files and lists them. The folder `index` is no part of any source.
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
}
