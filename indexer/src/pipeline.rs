//! Takes folders through the store, on all cores.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use crate::error::{AtPath, Error, Result};
use crate::link::link_trees;
use crate::source::{Found, Status, walk};
use crate::store::{BlobWriter, Catalog, Entry, Transaction};
use crate::{
    BlobId, Folder, Language, Note, NoteKind, Report, Snapshot, Traits, TreeReport, limits,
};

/// Told how a run is going, from any thread.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins. Zero means that their number is not known.
    fn stage(&self, _label: &str, _steps: usize) {}
    fn step(&self) {}
}

pub struct Silent;

impl Progress for Silent {}

/// Adds or updates one tree for each folder, all in one commit. Other trees are left alone.
pub fn index_folders(index: &Path, folders: &[Folder], progress: &dyn Progress) -> Result<Report> {
    if let Some(name) = folders.iter().map(|folder| &folder.name).duplicates().next() {
        let cause = format!(
            "two folders would both be the tree {name:?}; index one of them apart, with --name"
        );
        return Err(Error::BadOption(cause));
    }
    let transaction = Transaction::begin(index)?;
    let index = index.canonicalize().at(index)?;
    let mut writers = BlobWriter::one_per_core(&transaction);
    let mut changes = Vec::new();
    for folder in folders {
        progress.stage(&format!("Listing {}", folder.name), 0);
        let (files, notes) = walk(folder, &index);
        progress.stage(&format!("Indexing {}", folder.name), files.len());
        let previous = transaction.base.tree(&folder.name).ok().map(|tree| &tree.catalog);
        let job = Job { folder, base: &transaction.base, previous, progress };
        changes.push((folder.name.clone(), Some(job.catalog(&files, notes, &mut writers)?)));
    }
    let mut written = BlobWriter::finish_all(writers)?;
    let catalogs =
        changes.iter_mut().filter_map(|(name, catalog)| Some((&name[..], catalog.as_mut()?)));
    written.extend(link_trees(&transaction, &written, catalogs, progress)?);
    progress.stage("Writing the index", 0);
    let (leftovers, first_new_blob) = (transaction.leftovers, transaction.first_new_blob());
    let snapshot = transaction.commit(changes, written)?;
    Ok(Report { trees: tree_reports(&snapshot, folders, first_new_blob)?, leftovers })
}

/// Drops a tree, and frees what only it used.
pub fn remove_tree(index: &Path, name: &str) -> Result<()> {
    // Beginning a transaction would make an index where there is none.
    Snapshot::open(index)?.tree(name)?;
    Transaction::begin(index)?.commit(vec![(name.into(), None)], Vec::new()).map(drop)
}

struct Job<'a> {
    folder: &'a Folder,
    base: &'a Snapshot,
    previous: Option<&'a Catalog>,
    progress: &'a dyn Progress,
}

type Outcome = Result<Entry, Note>;

impl Job<'_> {
    fn catalog(
        &self,
        files: &[Found],
        mut notes: Vec<Note>,
        writers: &mut [BlobWriter],
    ) -> Result<Catalog> {
        let outcomes = BlobWriter::share(writers, files.iter(), |writer, file| {
            self.progress.step();
            Ok((file.path.as_str(), self.store(file, writer)?))
        })?;

        let mut entries = BTreeMap::new();
        for (path, outcome) in outcomes {
            match outcome {
                Ok(entry) => _ = entries.insert(path, entry),
                Err(note) => notes.push(note),
            }
        }
        for note in notes.iter().filter(|note| note.kind == NoteKind::Unreadable) {
            for (path, entry) in self.previous_entries(&note.path) {
                entries.entry(path).or_insert(entry);
            }
        }
        let mut catalog = Catalog::default();
        entries.into_iter().for_each(|(path, entry)| catalog.push(path, entry));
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

    fn store(&self, file: &Found, writer: &mut BlobWriter) -> Result<Outcome> {
        let unreadable = |error| Ok(Err(Note::new(NoteKind::Unreadable, &file.path, error)));
        let too_large = || {
            let cause = format!("it is larger than {} MiB", limits::FILE_BYTES >> 20);
            Ok(Err(Note::new(NoteKind::Skipped, &file.path, cause)))
        };
        let status = match file.status(self.folder.encoding) {
            Ok(status) if status.size > limits::FILE_BYTES => return too_large(),
            Ok(status) => status,
            Err(error) => return unreadable(error),
        };
        let language = if file.is_link { Language::Link } else { Language::of_path(&file.path) };
        let blob = match self.unchanged_blob(file, &status, language) {
            Some(blob) => blob,
            None => match file.read(&status) {
                Ok(bytes) if bytes.len() as u64 > limits::FILE_BYTES => return too_large(),
                Ok(bytes) => writer.add(&bytes, language, self.folder.encoding)?,
                Err(error) => return unreadable(error),
            },
        };
        Ok(Ok(Entry {
            blob,
            linked: None,
            traits: Traits::of_path(&file.path),
            modified: status.modified,
            stamp: status.stamp,
        }))
    }

    fn unchanged_blob(&self, file: &Found, status: &Status, language: Language) -> Option<BlobId> {
        let catalog = self.previous?;
        let entry = catalog.entries[catalog.find(&file.path)?];
        let key = self.base.blobs.facts(entry.blob).key;
        (entry.stamp? == status.stamp? && key.language == language && key.is_current())
            .then_some(entry.blob)
    }
}

fn tree_reports(
    snapshot: &Snapshot,
    folders: &[Folder],
    first_new_blob: BlobId,
) -> Result<Vec<TreeReport>> {
    // A new content counts for the first tree that brought it.
    let mut counted = snapshot.no_blobs();
    counted.insert_range(..first_new_blob as usize);
    let report = |folder: &Folder| {
        let tree = snapshot.tree(&folder.name)?;
        let files = || tree.file_ids().map(|id| snapshot.file(id));
        let mut blobs = snapshot.no_blobs();
        blobs.extend(files().map(|file| file.blob_id() as usize));
        let new_contents = blobs.difference_count(&counted);
        counted.union_with(&blobs);
        Ok(TreeReport {
            name: folder.name.clone(),
            files: tree.file_ids().len(),
            bytes: files().map(|file| file.size()).sum(),
            distinct_contents: blobs.count_ones(..),
            new_contents,
            symbols: files().map(|file| u64::from(file.symbol_count())).sum(),
            notes: snapshot.notes(tree)?,
        })
    };
    folders.iter().map(report).collect()
}
