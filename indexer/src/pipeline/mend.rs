//! Makes again, from the stored contents, what is damaged or was made by another analyser.
//!
//! A file whose content is lost leaves its tree, with a note, until its source is read again.

use std::collections::BTreeSet;

use concord_model::{BlobId, Listing, Note, NoteKind, Result};
use concord_store::{BlobWriter, Catalog, Entry, Lock, PartsToCheck, Salvage, Update};
use rustc_hash::FxHashMap;

use crate::contents;
use crate::link::link_trees;
use crate::progress::Progress;

/// Returns a line for each thing that it found.
pub fn mend(lock: &Lock, parts: PartsToCheck, progress: &dyn Progress) -> Result<Vec<String>> {
    lock.retrying(|| mend_once(lock, parts, progress))
}

fn mend_once(lock: &Lock, parts: PartsToCheck, progress: &dyn Progress) -> Result<Vec<String>> {
    let mut findings = Vec::new();
    let Some(Salvage { transaction, sound, remains, trees }) =
        Salvage::find(lock, parts, &mut findings)?
    else {
        return Ok(findings);
    };
    let entries = trees.iter().flat_map(|(_, catalog)| catalog).flat_map(|old| &old.entries);
    let unsound: BTreeSet<_> =
        entries.map(|entry| entry.blob).filter(|&blob| !sound.contains(blob)).collect();
    progress.stage("Mending the index", unsound.len());
    let mut writers = BlobWriter::one_per_core(&transaction);
    let remade = BlobWriter::share(&mut writers, unsound.into_iter(), |writer, blob| {
        progress.step();
        Ok((blob, contents::add_again(writer, &remains, blob)?))
    })?;
    let remade: FxHashMap<_, _> = remade.into_iter().collect();
    let mut written = BlobWriter::finish_all(writers)?;

    let mut mended = Vec::new();
    for (mut record, old) in trees {
        let catalog = old.as_ref().map(|old| with_blobs(old, &remade)).unwrap_or_default();
        let loss = match old.map(|old| old.entries.len() - catalog.entries.len()) {
            None => Some("its list of files".into()),
            Some(0) => None,
            Some(lost) => Some(format!("{lost} of its files")),
        };
        if let Some(loss) = loss {
            let cause = format!("damage to the index took {loss}, until it is next indexed");
            findings.push(format!("{}: {cause}.", record.name));
            (record.origin.stale, record.origin.stamp) = (Some(cause), None);
        }
        mended.push((record, catalog));
    }
    let catalogs =
        mended.iter_mut().map(|(record, catalog)| (&record.name[..], &record.origin, catalog));
    written.extend(link_trees(&transaction, &written, catalogs, progress)?);
    let updates = mended.into_iter().map(|(record, catalog)| {
        let (catalog, kept_date) = (Box::new(catalog), Some(record.indexed_at));
        (record.name, Update::Replace { catalog, origin: record.origin, kept_date })
    });
    transaction.commit(updates.collect(), written)?;
    Ok(findings)
}

fn with_blobs(old: &Catalog, remade: &FxHashMap<BlobId, Option<BlobId>>) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.notes.clone_from(&old.notes);
    for (index, &entry) in old.entries.iter().enumerate() {
        let path = old.path(index);
        match remade.get(&entry.blob).copied().unwrap_or(Some(entry.blob)) {
            Some(blob) => catalog.push(path, Entry { blob, linked: None, ..entry }),
            None => catalog.notes.push(Note::new(
                NoteKind::Skipped,
                path,
                "its stored content was damaged; index the tree again",
            )),
        }
    }
    catalog
}
