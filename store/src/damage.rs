//! Finds the parts of an index whose bytes are not the ones that were written.

use concord_model::{Error, Result};
use itertools::Itertools;
use rayon::prelude::*;

use crate::layout::{Area, MANIFEST, PartId};
use crate::manifest::Manifest;
use crate::storage::Storage;

/// A part that may have to be read to see that it is whole.
pub struct Part {
    pub area: Area,
    pub id: PartId,
    /// Something has changed it since the manifest was written.
    pub is_touched: bool,
}

/// The parts that are missing, and those that are `suspect` and are not as they were written.
///
/// A part that cannot be read now, as for its permissions, is an error and no damage.
pub fn damaged_parts(
    storage: &Storage,
    manifest: &Manifest,
    suspect: impl Fn(Part) -> bool + Sync,
) -> Result<Vec<(Area, PartId, Error)>> {
    let published = storage.objects.changed(MANIFEST)?;
    let damage = |(area, id): (Area, PartId)| {
        let key = area.part(id);
        let changed = storage.objects.changed(&key)?;
        // Nothing changes an object in a bucket in place.
        let is_touched = changed >= published && !storage.is_shared();
        let cause = if changed.is_none() {
            "it is missing"
        } else if suspect(Part { area, id, is_touched })
            && Some(&checksum(storage, &key)?) != manifest.checksums.get(&id)
        {
            "its checksum is wrong"
        } else {
            return Ok(None);
        };
        Ok(Some((area, id, Error::Damaged { path: storage.path(&key), cause: cause.into() })))
    };
    let parts: Vec<_> = manifest.parts().collect();
    parts.into_par_iter().map(damage).filter_map(Result::transpose).collect()
}

/// Fails if [`damaged_parts`] finds any.
pub fn require_whole(
    storage: &Storage,
    manifest: &Manifest,
    suspect: impl Fn(Part) -> bool + Sync,
) -> Result<()> {
    damaged_parts(storage, manifest, suspect)?.pop().map_or(Ok(()), |(.., damage)| Err(damage))
}

/// The keys of the object at `part`, or of those under it. Hidden files are no part of it.
pub fn keys_of(storage: &Storage, part: &str) -> Result<Vec<String>> {
    let names = storage.objects.list(part)?.into_iter().filter(|name| !name.starts_with('.'));
    let keys = names.map(|name| format!("{part}/{name}")).collect_vec();
    Ok(if keys.is_empty() { vec![part.into()] } else { keys })
}

/// Of all the bytes of `part`.
pub fn checksum(storage: &Storage, part: &str) -> Result<u32> {
    let mut checksum = crc32fast::Hasher::new();
    for key in keys_of(storage, part)? {
        storage.objects.read_all(&key, &mut |bytes| {
            checksum.update(bytes);
            Ok(())
        })?;
    }
    Ok(checksum.finalize())
}
