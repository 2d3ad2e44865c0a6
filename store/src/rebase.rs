//! Publishes a change to an index that other writers may have changed meanwhile.

use std::time::Duration;

use concord_model::{Error, Result};
use itertools::Itertools;

use crate::layout::PartId;
use crate::manifest::{Manifest, TreeRecord};
use crate::snapshot::Snapshot;
use crate::storage::Storage;

/// How often a writer tries, and how long it may wait between two tries.
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_millis(200);

/// Publishes `wanted`, or else what it changes, on top of what others have published.
///
/// Fails with [`Error::Locked`] if they have dropped something that it needs, or rewritten a part that
/// it rewrites too. The work must then be done again.
pub fn publish(storage: &Storage, wanted: &Manifest) -> Result<Snapshot> {
    let conflict = || Error::Locked(storage.root.clone());
    let (original, mut manifest) = (wanted.as_published(storage)?, wanted.clone());
    for attempt in 0..TRIES {
        // Loading first means that an index which does not open is never published.
        let mut snapshot = match Snapshot::load(storage, manifest) {
            Ok(snapshot) if attempt == 0 || has_all_terms(&snapshot) => snapshot,
            Ok(_) | Err(Error::Damaged { .. }) if attempt > 0 => return Err(conflict()),
            loaded => loaded?,
        };
        match snapshot.manifest.publish(storage) {
            Err(Error::Locked(_)) if storage.is_shared() => {}
            published => return published.map(|()| snapshot),
        }
        std::thread::sleep(PAUSE.mul_f32(fastrand::f32()));
        manifest = rebased(&original, wanted, Manifest::read(storage)?).ok_or_else(conflict)?;
    }
    Err(conflict())
}

fn has_all_terms(snapshot: &Snapshot) -> bool {
    let mut searchable = snapshot.no_blobs();
    searchable.extend(snapshot.terms().parts().into_iter().flat_map(|(_, blobs)| blobs).copied());
    snapshot.used_blobs().all(|blob| searchable.contains(blob))
}

/// `current`, with what `wanted` changes in `original`. Of two writers of one tree, the later wins.
fn rebased(original: &Manifest, wanted: &Manifest, mut current: Manifest) -> Option<Manifest> {
    if current.analyser != original.analyser
        || (wanted.analyser != original.analyser && current.trees != original.trees)
    {
        return None;
    }
    current.packs = rebased_parts([&original.packs, &wanted.packs, &current.packs])?;
    current.terms = rebased_parts([&original.terms, &wanted.terms, &current.terms])?;
    let changed = wanted.trees.iter().filter(|tree| !original.trees.contains(tree)).collect_vec();
    let gone =
        original.trees.iter().filter(|old| wanted.trees.iter().all(|it| it.name != old.name));
    let replaced = changed.iter().copied().chain(gone.clone()).map(|tree| &tree.name).collect_vec();
    // A tree that is only described anew must not bring back files that another writer has replaced.
    let is_stale = |tree: &&TreeRecord| {
        let has_catalog =
            |manifest: &Manifest| manifest.trees.iter().any(|it| it.catalog == tree.catalog);
        has_catalog(original) && !has_catalog(&current)
    };
    // Nor may a removal take a tree that another writer has made its own.
    let is_taken = |now: &TreeRecord| gone.clone().any(|old| old.name == now.name && old != now);
    if changed.iter().any(is_stale) || current.trees.iter().any(is_taken) {
        return None;
    }
    current.trees.retain(|tree| !replaced.contains(&&tree.name));
    current.trees.extend(changed.into_iter().cloned());
    current.sort_trees();
    current.generation += u64::from(!replaced.is_empty());
    (current.analyser, current.format) = (wanted.analyser, current.format.max(wanted.format));
    current.next_blob = current.next_blob.max(wanted.next_blob);
    current.checksums.extend(&wanted.checksums);
    current.checksums = current.parts().map(|(_, id)| (id, current.checksums[&id])).collect();
    Some(current)
}

fn rebased_parts([original, wanted, current]: [&[PartId]; 3]) -> Option<Vec<PartId>> {
    let dropped = original.iter().filter(|id| !wanted.contains(id)).collect_vec();
    let added = wanted.iter().filter(|id| !original.contains(id));
    let kept = current.iter().filter(|id| !dropped.contains(id));
    dropped
        .iter()
        .all(|id| current.contains(id))
        .then(|| kept.chain(added).copied().unique().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each tree is a letter, and the number of its catalog.
    fn manifest(packs: &[PartId], trees: &[(&str, PartId)]) -> Manifest {
        let tree = |&(name, catalog): &(&str, _)| TreeRecord {
            name: name.into(),
            catalog,
            indexed_at: 0,
            origin: Default::default(),
        };
        let mut manifest = Manifest {
            packs: packs.into(),
            trees: trees.iter().map(tree).collect(),
            ..Manifest::empty(1)
        };
        manifest.checksums = manifest.parts().map(|(_, id)| (id, id as u32)).collect();
        manifest
    }

    #[test]
    fn the_changes_of_both_writers_are_kept() {
        let original = manifest(&[1, 2], &[("a", 10), ("b", 11), ("c", 12)]);
        let wanted = manifest(&[1, 3], &[("a", 13), ("c", 12)]);
        let current = manifest(&[2, 4], &[("a", 10), ("b", 11), ("c", 14), ("d", 15)]);
        let both =
            Manifest { generation: 1, ..manifest(&[4, 3], &[("a", 13), ("c", 14), ("d", 15)]) };
        assert_eq!(rebased(&original, &wanted, current), Some(both));
    }

    #[test]
    fn two_rewrites_of_one_part_conflict() {
        assert_eq!(rebased(&manifest(&[1], &[]), &manifest(&[2], &[]), manifest(&[3], &[])), None);
    }

    #[test]
    fn a_removal_spares_a_tree_that_was_written_again() {
        let (original, wanted) = (manifest(&[], &[("a", 1)]), manifest(&[], &[]));
        assert_eq!(rebased(&original, &wanted, manifest(&[], &[("a", 2)])), None);
    }

    #[test]
    fn a_new_description_does_not_undo_new_files() {
        let (original, mut wanted) = (manifest(&[], &[("a", 1)]), manifest(&[], &[("a", 1)]));
        wanted.trees[0].origin.stale = Some("the remote is gone".into());
        assert_eq!(rebased(&original, &wanted, manifest(&[], &[("a", 2)])), None);
    }
}
