//! Reads an index to see that it is what was written.

use std::path::Path;

use concord_model::{BlobId, Error, Result};
use rayon::prelude::*;

use crate::damage::damaged_parts;
use crate::layout::Area;
use crate::manifest::Manifest;
use crate::snapshot::Snapshot;
use crate::storage::Storage;

/// What [`verify`] found.
pub struct Verdict {
    /// `None` if the damage keeps the index from being opened.
    pub snapshot: Option<Snapshot>,
    /// How many distinct contents its files have.
    pub contents: usize,
    /// One line for each thing that is damaged.
    pub damage: Vec<String>,
    /// Files that a running or killed indexer wrote and no manifest names.
    pub leftovers: usize,
}

/// Compares each part of the index in `folder` with its checksum.
pub fn verify(folder: &Path) -> Result<Verdict> {
    let storage = Storage::open(folder)?;
    loop {
        let manifest = Manifest::read(&storage)?;
        let verdict = verify_manifest(&storage, &manifest)?;
        // A writer may have published, and freed the parts that seem to be missing.
        if verdict.damage.is_empty() || Manifest::read(&storage)? == manifest {
            return Ok(verdict);
        }
    }
}

fn verify_manifest(storage: &Storage, manifest: &Manifest) -> Result<Verdict> {
    let leftovers = storage.unused_parts(manifest.parts())?.len();
    let damaged = damaged_parts(storage, manifest, |_| true)?;
    let mut damage: Vec<_> = damaged.iter().map(|(.., error)| error.to_string()).collect();
    match Manifest::read_spare(storage) {
        Ok(_) | Err(Error::NoIndex(_)) => {}
        Err(error @ Error::Io { .. }) => return Err(error),
        Err(error) => damage.push(error.to_string()),
    }
    // Decay leaves a part's times alone. This makes the next index run look at it, if it may.
    for &(area, id, _) in &damaged {
        _ = storage.objects.touch(&area.part(id));
    }
    // Tantivy trusts its files, so damaged ones are not opened.
    let can_open = damaged.iter().all(|&(area, ..)| area == Area::Packs);
    let snapshot = match can_open.then(|| Snapshot::load(storage, manifest.clone())).transpose() {
        Err(Error::Damaged { .. }) if !damage.is_empty() => None,
        loaded => loaded?,
    };
    let blobs: Vec<BlobId> = snapshot.iter().flat_map(Snapshot::used_blobs).collect();
    if let Some(snapshot) = snapshot.as_ref().filter(|_| !damaged.is_empty()) {
        let lost = blobs.par_iter().filter_map(|&blob| describe(snapshot, blob).transpose());
        damage.extend(lost.collect::<Result<Vec<_>>>()?);
    }
    let is_content =
        |&&blob: &&BlobId| snapshot.iter().any(|all| all.copies(blob).next().is_some());
    let contents = blobs.iter().filter(is_content).count();
    Ok(Verdict { snapshot, contents, damage, leftovers })
}

/// Names a file that has `blob`, if that is damaged.
fn describe(snapshot: &Snapshot, blob: BlobId) -> Result<Option<String>> {
    match snapshot.blobs.get(blob).and_then(|blob| blob.verify()) {
        Err(Error::Damaged { .. }) => {}
        verified => return verified.map(|()| None),
    }
    let holder = snapshot.copies(blob).chain(snapshot.holders_of_symbols(blob)).next();
    let file = holder.map(|id| snapshot.file(id));
    Ok(file.map(|file| {
        format!("{}/{}: what is stored of it cannot be read", file.tree.name, file.path)
    }))
}
