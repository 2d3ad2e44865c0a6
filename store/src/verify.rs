//! Reads an index to see that it is what was written.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use concord_model::{AtPath, BlobId, Error, Result};

use crate::layout::{Area, Layout, PartId, files_of};
use crate::manifest::Manifest;
use crate::snapshot::Snapshot;

use rayon::prelude::*;

pub struct Verdict {
    /// `None` if the damage keeps the index from being opened.
    pub snapshot: Option<Snapshot>,
    pub blobs: usize,
    /// One line for each thing that is damaged.
    pub damage: Vec<String>,
    /// Files that a running or killed indexer wrote and no manifest names.
    pub leftovers: usize,
}

pub fn verify(folder: &Path) -> Result<Verdict> {
    let layout = Layout { root: folder.into() };
    loop {
        let manifest = Manifest::read(&layout)?;
        let verdict = verify_manifest(&layout, &manifest)?;
        // A writer may have published, and freed the parts that seem to be missing.
        if verdict.damage.is_empty() || Manifest::read(&layout)? == manifest {
            return Ok(verdict);
        }
    }
}

fn verify_manifest(layout: &Layout, manifest: &Manifest) -> Result<Verdict> {
    let leftovers = layout.unused_parts(manifest.parts())?.len();
    let damaged = damaged_parts(layout, manifest, |_| true)?;
    let mut damage: Vec<_> = damaged.iter().map(|(.., error)| error.to_string()).collect();
    if let Err(error @ (Error::Damaged { .. } | Error::UnknownFormat { .. })) =
        Manifest::read_spare(layout)
    {
        damage.push(error.to_string());
    }
    for &(area, id, _) in &damaged {
        touch(&layout.part(area, id));
    }
    // Tantivy trusts its files, so damaged ones are not opened.
    let can_open = damaged.iter().all(|&(area, ..)| area == Area::Packs);
    let snapshot = match can_open.then(|| Snapshot::load(layout, manifest.clone())).transpose() {
        Err(Error::Damaged { .. }) if !damage.is_empty() => None,
        loaded => loaded?,
    };
    let blobs: Vec<BlobId> = snapshot.iter().flat_map(Snapshot::used_blobs).collect();
    if let Some(snapshot) = snapshot.as_ref().filter(|_| !damaged.is_empty()) {
        damage.par_extend(blobs.par_iter().filter_map(|&blob| describe(snapshot, blob)));
    }
    Ok(Verdict { snapshot, blobs: blobs.len(), damage, leftovers })
}

fn describe(snapshot: &Snapshot, blob: BlobId) -> Option<String> {
    snapshot.blobs.get(blob).and_then(|blob| blob.verify()).err()?;
    let file =
        snapshot.file(snapshot.copies(blob).chain(snapshot.holders_of_symbols(blob)).next()?);
    Some(format!("{}/{}: what is stored of it cannot be read", file.tree.name, file.path))
}

/// Those of the parts that are `suspect` whose bytes are not the ones written.
pub fn damaged_parts(
    layout: &Layout,
    manifest: &Manifest,
    suspect: impl Fn(&Path) -> bool + Sync,
) -> Result<Vec<(Area, PartId, Error)>> {
    let damage = |(area, id)| {
        let path = layout.part(area, id);
        // A part that cannot be read now, as for its permissions, is not given up as damaged.
        let cause = if !path.try_exists().at(&path)? {
            "it is missing"
        } else if suspect(&path) && Some(&checksum(&path)?) != manifest.checksums.get(&id) {
            "its checksum is wrong"
        } else {
            return Ok(None);
        };
        Ok(Some((area, id, Error::Damaged { path, cause: cause.into() })))
    };
    let parts: Vec<_> = manifest.parts().collect();
    parts.into_par_iter().map(damage).filter_map(Result::transpose).collect()
}

/// Terms are read with no checksum, so any that may have changed are verified before use.
pub fn touched_terms(layout: &Layout, manifest: &Manifest) -> Result<()> {
    let terms = layout.area(Area::Terms);
    let suspect =
        |part: &Path| part.starts_with(&terms) && is_touched_since(part, &layout.manifest());
    require_whole(layout, manifest, suspect)
}

/// Fails if [`damaged_parts`] finds any.
pub fn require_whole(
    layout: &Layout,
    manifest: &Manifest,
    suspect: impl Fn(&Path) -> bool + Sync,
) -> Result<()> {
    damaged_parts(layout, manifest, suspect)?.pop().map_or(Ok(()), |(.., damage)| Err(damage))
}

pub fn checksum(part: &Path) -> Result<u32> {
    let mut checksum = crc32fast::Hasher::new();
    for path in files_of(part)? {
        let mut file = BufReader::with_capacity(1 << 18, File::open(&path).at(&path)?);
        while let bytes @ [_, ..] = file.fill_buf().at(&path)? {
            checksum.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
    }
    Ok(checksum.finalize())
}

/// Whether anything has changed `part` since `manifest` was written.
pub fn is_touched_since(part: &Path, manifest: &Path) -> bool {
    let changed = |path: &Path| {
        let status = fs::metadata(path).ok()?;
        #[cfg(unix)]
        return Some({
            use std::os::unix::fs::MetadataExt;
            (status.ctime(), status.ctime_nsec())
        });
        #[cfg(not(unix))]
        status.modified().ok()
    };
    let files = files_of(part).unwrap_or_default();
    files.iter().map(|file| changed(file)).chain([changed(part)]).max() >= Some(changed(manifest))
}

/// Decay leaves a file's times alone. This makes the next index run look at the part.
fn touch(part: &Path) {
    _ = File::open(part).and_then(|file| file.set_modified(std::time::SystemTime::now()));
}
