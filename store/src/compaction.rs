//! Gives back the space of unused blobs, and keeps the parts of an index few.

use std::cmp::Reverse;

use concord_model::{BlobSet, Result};

use crate::blob::Blob;
use crate::damage;
use crate::layout::PartId;
use crate::pack::{Pack, PackWriter};
use crate::snapshot::Snapshot;

/// A part is rewritten once more than one in this many of its bytes or blobs is unused.
const TOLERATED_WASTE: u64 = 5;
/// A reader keeps a descriptor for each pack, so a commit keeps no more of the base's than this.
const MOST_PACKS: usize = 16;

/// Which parts a commit rewrites. One that nothing uses is always dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewrite {
    /// None, so that it needs no room.
    Nothing,
    /// Those that waste much, or are too many.
    Wasteful,
    /// Also those that waste anything.
    AllWaste,
}

/// The rewriting that goes with one commit.
pub struct Compaction<'a> {
    pub base: &'a Snapshot,
    pub new_part: &'a dyn Fn() -> PartId,
    pub used: &'a BlobSet,
    pub rewrite: Rewrite,
}

impl Compaction<'_> {
    fn is_wasteful(&self, unused: u64, total: u64) -> bool {
        match self.rewrite {
            Rewrite::Nothing => false,
            Rewrite::Wasteful => unused * TOLERATED_WASTE > total,
            Rewrite::AllWaste => unused > 0,
        }
    }

    /// The packs that take the place of the base's.
    pub fn packs(&self) -> Result<Vec<PartId>> {
        let (mut rewritten, mut kept) = (Vec::new(), Vec::new());
        let is_used = |pack: &&Pack| pack.slots.iter().any(|slot| self.used.contains(slot.id));
        for pack in self.base.blobs.packs.iter().filter(is_used) {
            let unused = pack.slots.iter().filter(|slot| !self.used.contains(slot.id));
            if self.is_wasteful(unused.map(|slot| u64::from(slot.length)).sum(), pack.size) {
                rewritten.push(pack);
            } else {
                kept.push(pack);
            }
        }
        if kept.len() >= MOST_PACKS && self.rewrite != Rewrite::Nothing {
            rewritten.extend(take_smallest(&mut kept));
        }
        let mut ids: Vec<_> = kept.iter().map(|pack| pack.id).collect();
        let slots =
            rewritten.iter().flat_map(|pack| pack.slots.iter().map(move |slot| (pack, slot)));
        let mut slots = slots.filter(|(_, slot)| self.used.contains(slot.id)).peekable();
        if slots.peek().is_some() {
            let mut writer = PackWriter::create(&self.base.storage, (self.new_part)())?;
            for (pack, slot) in slots {
                // The new pack's checksum would hide any decay in the old one.
                Blob::open(pack, slot)?.verify()?;
                writer.append(slot.id, slot.facts, &pack.record(slot)?)?;
            }
            ids.push(writer.finish()?);
        }
        Ok(ids)
    }

    /// The parts of the terms that take the place of the base's and of the `fresh` ones.
    ///
    /// A part joins a merge once the rest of that merge is half its size, so parts grow
    /// geometrically and a small update never rewrites a large one.
    pub fn terms(&self, fresh: Vec<PartId>) -> Result<Vec<PartId>> {
        let mut parts = self.base.terms().parts();
        parts.sort_by_key(|(_, blobs)| blobs.len());
        let (mut merged, mut kept) = (fresh, Vec::new());
        let mut merged_blobs =
            self.used.iter().filter(|&blob| blob >= self.base.manifest.next_blob).count();
        for (id, blobs) in parts {
            let live = blobs.iter().filter(|&&blob| self.used.contains(blob)).count();
            if live == 0 {
                continue;
            }
            if 2 * merged_blobs >= live
                || self.is_wasteful((blobs.len() - live) as u64, blobs.len() as u64)
            {
                merged.push(id);
                merged_blobs += live;
            } else {
                kept.push(id);
            }
        }
        if merged_blobs > 0 {
            let (storage, manifest) = (&self.base.storage, &self.base.manifest);
            damage::require_whole(storage, manifest, |part| merged.contains(&part.id))?;
            let id = (self.new_part)();
            storage.terms.merge(&merged, self.used, id)?;
            kept.push(id);
        }
        Ok(kept)
    }
}

/// Takes out the packs to merge, so that fewer than [`MOST_PACKS`] are left. As with terms, a pack
/// also joins once the rest are half its size, so that no large one is rewritten again and again.
fn take_smallest<'a>(packs: &mut Vec<&'a Pack>) -> Vec<&'a Pack> {
    packs.sort_by_key(|pack| Reverse(pack.size));
    let mut taken = packs.split_off(MOST_PACKS - 2);
    let mut bytes: u64 = taken.iter().map(|pack| pack.size).sum();
    while let Some(pack) = packs.pop_if(|pack| 2 * bytes >= pack.size) {
        bytes += pack.size;
        taken.push(pack);
    }
    taken
}
