//! Takes sources through the store, on all cores.

mod catalog;
mod job;
mod mend;
mod packed;
#[cfg(test)]
mod tests;

use std::path::Path;

use concord_languages::ANALYSER_VERSION;
use concord_model::{AtPath, BlobId, Error, Listing, Origin, Result};
use concord_store::{
    BlobWriter, Lock, PartsToCheck, Snapshot, Transaction, Tree, Update, is_address,
};
use itertools::Itertools;

use crate::link::link_trees;
use crate::progress::Progress;
use crate::report::{Failure, Report, TreeReport};
use crate::scip;
use crate::source::Source;
use job::Job;
pub(crate) use mend::mend;

/// Adds or updates one tree for each source, all in one commit. Other trees are left alone.
pub fn index_sources(index: &Path, sources: &[Source], progress: &dyn Progress) -> Result<Report> {
    if let Some(name) = sources.iter().map(|source| &source.name).duplicates().next() {
        return Err(Error::BadOption(format!(
            "two folders would both be the tree {name:?}; index one of them apart, with --name"
        )));
    }
    let lock = Lock::take(index, ANALYSER_VERSION)?;
    let warnings = mend(&lock, PartsToCheck::Touched, progress)?;
    let report = lock.retrying(|| update(&lock, sources, Vec::new(), progress))?;
    Ok(Report { warnings: [warnings, report.warnings].concat(), ..report })
}

/// Verifies the whole index, and mends what is damaged. Returns a line for each finding.
pub fn repair(index: &Path, progress: &dyn Progress) -> Result<Vec<String>> {
    let lock = Lock::take_existing(index, ANALYSER_VERSION)?;
    let findings = mend(&lock, PartsToCheck::All, progress)?;
    collect_garbage(index, &lock).map(|()| findings)
}

/// The garbage of a shared index must wait for a later run, even if that has nothing else to do.
pub(crate) fn collect_garbage(index: &Path, lock: &Lock) -> Result<()> {
    if is_address(index) { Transaction::begin(lock).map(drop) } else { Ok(()) }
}

/// Drops a tree, and frees what only it used, as far as the disk has room to.
pub fn remove_tree(index: &Path, name: &str) -> Result<()> {
    remove_and_free(index, name).map(drop)
}

/// As [`remove_tree`]. Returns a warning if some of the space could not be freed.
pub fn remove_and_free(index: &Path, name: &str) -> Result<Option<String>> {
    let lock = Lock::take_existing(index, ANALYSER_VERSION)?;
    lock.retrying(|| Transaction::begin(&lock)?.remove(name))?;
    lock.free_mirrors(&[])?;
    match Transaction::begin(&lock)?.compact() {
        Err(error) if error.is_disk_full() => Ok(Some(format!(
            "the disk has no room to rewrite the files that {name} shared with other trees; \
             a later run frees that space"
        ))),
        compacted => compacted.map(|()| None),
    }
}

/// Commits `sources` and `updates` together. A source that cannot be read keeps its last tree.
pub(crate) fn update(
    lock: &Lock,
    sources: &[Source],
    updates: Vec<(String, Update)>,
    progress: &dyn Progress,
) -> Result<Report> {
    update_in(Transaction::begin(lock)?, lock, sources, updates, progress)
}

/// The same, in a transaction that has begun.
pub(crate) fn update_in(
    transaction: Transaction,
    lock: &Lock,
    sources: &[Source],
    mut updates: Vec<(String, Update)>,
    progress: &dyn Progress,
) -> Result<Report> {
    let index = lock.local_folder().canonicalize().at(lock.local_folder())?;
    let mut writers = BlobWriter::one_per_core(&transaction);
    let mut report = Report { leftovers: transaction.leftovers, ..Report::default() };
    let mut objects = packed::known_objects(&transaction.base, sources);
    let mut indexed = Vec::new();
    for source in sources {
        let previous = transaction.base.tree(&source.name).ok();
        let job = Job {
            source,
            base: &transaction.base,
            previous: previous.map(|tree| &*tree.catalog),
            progress,
        };
        match job.catalog(&index, &mut objects, &mut writers) {
            Ok(catalog) => {
                let paths = (0..catalog.entries.len()).map(|index| catalog.path(index));
                let origin =
                    source.origin_of(paths, previous.map(|it| &it.origin), &lock.mirrors());
                let warning = |cause| format!("{} lacks history: {cause}", source.name);
                report.warnings.extend(origin.history_failures.iter().map(warning));
                let catalog = Box::new(catalog);
                updates.push((
                    source.name.clone(),
                    Update::Replace { catalog, origin, kept_date: None },
                ));
                indexed.push(&source.name[..]);
            }
            Err(cause @ (Error::Git(_) | Error::BadArchive { .. })) => {
                let stale = |tree: &Tree| {
                    Update::Describe(Origin {
                        stale: Some(cause.to_string()),
                        ..tree.origin.clone()
                    })
                };
                updates.extend(previous.map(|tree| (source.name.clone(), stale(tree))));
                report
                    .failures
                    .push(Failure { name: source.name.clone(), cause: cause.to_string() });
            }
            Err(error) => return Err(error),
        }
    }
    drop(objects);
    let mut written = BlobWriter::finish_all(writers)?;
    let catalogs = updates.iter_mut().filter_map(|(name, update)| match update {
        Update::Replace { catalog, origin, .. } => Some((&name[..], &*origin, &mut **catalog)),
        _ => None,
    });
    written.extend(link_trees(&transaction, &written, catalogs, progress)?);
    for source in sources.iter().filter(|source| !source.scip.is_empty()) {
        if let Some((_, Update::Replace { catalog, .. })) =
            updates.iter_mut().find(|(name, _)| *name == source.name)
        {
            progress.stage(&format!("Importing SCIP for {}", source.name), 0);
            let mut writers = BlobWriter::one_per_core(&transaction);
            let outcome = scip::import(
                &source.scip,
                catalog,
                &transaction.blobs(&written)?,
                &mut writers[0],
            )?;
            report.warnings.push(format!("{}: {outcome}", source.name));
            written.extend(BlobWriter::finish_all(writers)?);
        }
    }
    progress.stage("Writing the index", 0);
    report.removed = updates
        .iter()
        .filter(|(_, update)| matches!(update, Update::Remove))
        .map(|(name, _)| name.clone())
        .collect();
    let first_new_blob = transaction.first_new_blob();
    let snapshot = transaction.commit(updates, written)?;
    Ok(Report { trees: tree_reports(&snapshot, &indexed, first_new_blob)?, ..report })
}

fn tree_reports(
    snapshot: &Snapshot,
    names: &[&str],
    first_new_blob: BlobId,
) -> Result<Vec<TreeReport>> {
    // A new content counts for the first tree that brought it.
    let mut counted = snapshot.no_blobs();
    counted.extend((0..first_new_blob.0).map(BlobId));
    let report = |name: &&str| {
        let tree = snapshot.tree(name)?;
        let files = || tree.file_ids().iter().map(|id| snapshot.file(id));
        let mut blobs = snapshot.no_blobs();
        blobs.extend(files().map(|file| file.blob_id()));
        let new_contents = (&blobs - &counted).len();
        counted |= &blobs;
        Ok(TreeReport {
            name: tree.name.clone(),
            commit: tree.origin.commit.clone(),
            files: tree.file_ids().len(),
            bytes: tree.bytes,
            distinct_contents: blobs.len(),
            new_contents,
            symbols: files().map(|file| u64::from(file.symbol_count())).sum(),
            notes: snapshot.notes(tree)?,
        })
    };
    names.iter().map(report).collect()
}
