//! Reads a whole index to see that it is what was written.

use rayon::prelude::*;

use super::{BlobId, Snapshot};
use crate::error::Result;

pub struct Verdict {
    pub blobs: usize,
    /// One line for each thing that is damaged.
    pub damage: Vec<String>,
    /// Files that a running or killed indexer wrote and no manifest names.
    pub leftovers: usize,
}

pub fn verify(snapshot: &Snapshot) -> Result<Verdict> {
    let blobs: Vec<BlobId> = snapshot.used_blobs().collect();
    let mut with_terms = snapshot.no_blobs();
    with_terms.extend(
        snapshot.terms().part_blobs().flat_map(|(_, blobs)| blobs).map(|&blob| blob as usize),
    );
    let describe = |&blob: &BlobId| {
        let cause = match read(snapshot, blob) {
            Err(error) => error.to_string(),
            Ok(()) if !with_terms[blob as usize] => "its words are missing from the index".into(),
            Ok(()) => return None,
        };
        let file =
            snapshot.file(snapshot.copies(blob).chain(snapshot.holders_of_symbols(blob)).next()?);
        Some(format!("{}/{}: {cause}", file.tree.name, file.path))
    };
    let mut damage: Vec<String> = blobs.par_iter().filter_map(describe).collect();
    damage.extend(snapshot.terms().verify().map(|error| error.to_string()));
    let leftovers = snapshot.layout.unused_parts(snapshot.manifest.parts())?.len();
    Ok(Verdict { blobs: blobs.len(), damage, leftovers })
}

/// Each frame has a checksum, so reading it verifies it.
fn read(snapshot: &Snapshot, blob: BlobId) -> Result<()> {
    let blob = snapshot.blobs.get(blob)?;
    blob.blocks().iter().try_for_each(|block| block.text().map(drop))?;
    blob.analysis()?;
    blob.needs()?;
    blob.bytes().map(drop)
}
