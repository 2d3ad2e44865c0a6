//! Copies an index, between folders and buckets, with no source at hand.

use std::path::Path;

use concord_model::{AtPath, Error, Result};
use rustc_hash::FxHashMap;

use crate::damage::{self, keys_of};
use crate::layout::{Area, PartId};
use crate::lock::Lock;
use crate::manifest::Manifest;
use crate::snapshot::Snapshot;
use crate::storage::Storage;

/// Makes `to`, which must have no trees, hold what `from` does now. Git mirrors are left out.
pub fn copy(from: &Path, to: &Path) -> Result<Snapshot> {
    let source = Storage::open(from)?;
    let mut manifest = Manifest::read(&source)?;
    let lock = Lock::take(to, manifest.analyser)?;
    let (target, empty) = (&lock.storage, Manifest::read(&lock.storage)?);
    if !empty.trees.is_empty() {
        return Err(Error::BadOption(format!(
            "{} has an index with trees already; copy to a new folder or prefix",
            to.display()
        )));
    }
    // Caches go by a part's number, so the parts get numbers that the target has never had.
    let mut ids = FxHashMap::default();
    for ((area, old), next) in manifest.parts().zip(empty.next_part..) {
        let new = *ids.entry(old).or_insert(target.part_id(next));
        copy_part(&source, target, area, [old, new])?;
        if Some(&damage::checksum(target, &area.part(new))?) != manifest.checksums.get(&old) {
            return Err("its checksum is wrong").damaged(&source.path(&area.part(old)));
        }
        target.share(area, new)?;
    }
    let catalogs = manifest.trees.iter_mut().map(|tree| &mut tree.catalog);
    manifest
        .packs
        .iter_mut()
        .chain(&mut manifest.terms)
        .chain(catalogs)
        .for_each(|id| *id = ids[id]);
    let checksums = manifest.checksums.iter().filter_map(|(id, &sum)| Some((*ids.get(id)?, sum)));
    let manifest = Manifest {
        checksums: checksums.collect(),
        next_part: empty.next_part + ids.len() as PartId,
        generation: manifest.generation.max(empty.generation + 1),
        published: empty.published,
        ..manifest
    };
    let mut snapshot = Snapshot::load(target, manifest)?;
    snapshot.manifest.publish(target)?;
    snapshot.manifest.keep_spare(target)?;
    Ok(snapshot)
}

fn copy_part(
    source: &Storage,
    target: &Storage,
    area: Area,
    [old, new]: [PartId; 2],
) -> Result<()> {
    let (old, new) = (area.part(old), area.part(new));
    // A copy that was killed may have left some of it.
    target.objects.delete(&new)?;
    for key in keys_of(source, &old)? {
        let mut object = target.objects.create(&key.replacen(&old, &new, 1))?;
        source.objects.read_all(&key, &mut |bytes| object.write(bytes))?;
        object.finish()?;
    }
    Ok(())
}
