//! Gives back the space of unused blobs, and keeps the parts of an index few.

use std::cmp::Reverse;
use std::sync::Mutex;

use concord_model::{BlobId, BlobSet, Result};
use itertools::Itertools;

use crate::blobs::Blobs;
use crate::catalog::Catalog;
use crate::damage;
use crate::differences::Differences;
use crate::layout::PartId;
use crate::pack::{Pack, PackWriter, Record, Slot};
use crate::snapshot::Snapshot;

/// A part is rewritten once more than one in this many of its bytes or blobs is unused.
const TOLERATED_WASTE: u64 = 5;
/// A reader keeps a descriptor for each pack, so a commit leaves no more than this.
const MOST_PACKS: usize = 16;

/// In a shared index, a writer must have room for what it merges. So a pack of this many bytes, or a part
/// with the terms of this many blobs, is rewritten only for its waste.
const FULL_PACK_BYTES: u64 = 2 << 30;
const FULL_TERMS_BLOBS: usize = 200_000;
/// There the terms are merged in a commit of their own, once this many parts are not full.
const MOST_TERM_PARTS: usize = 8;

/// Which parts a commit rewrites. One that nothing uses is dropped, unless this is `Fresh`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rewrite {
    /// None, so that it needs no room.
    Nothing,
    /// Only its own, so that it can be published whatever other writers do with the rest.
    Fresh,
    /// Those that waste much, or are too many.
    Wasteful,
    /// Also those that waste anything, or that hold a base which no tree has.
    AllWaste,
}

/// The rewriting that goes with one commit.
pub struct Compaction<'a> {
    pub base: &'a Snapshot,
    pub new_part: &'a (dyn Fn() -> PartId + Sync),
    pub used: &'a BlobSet,
    pub rewrite: Rewrite,
}

impl Compaction<'_> {
    fn is_wasteful(&self, unused: u64, total: u64) -> bool {
        match self.rewrite {
            Rewrite::Nothing | Rewrite::Fresh => false,
            Rewrite::Wasteful => unused * TOLERATED_WASTE > total,
            Rewrite::AllWaste => unused > 0,
        }
    }

    /// The packs that take the place of those of `blobs`, which are the base's and the fresh ones.
    /// `catalogs` are those of all trees, newest first.
    pub fn packs(&self, blobs: &Blobs, catalogs: &[&Catalog]) -> Result<Vec<PartId>> {
        let new_pack = Mutex::new(NewPack { compaction: self, blobs, writer: None });
        let keep = |blob: BlobId, base: Option<BlobId>, record: &Record| {
            new_pack.lock().expect("no holder panics").append(blob, base, record)
        };
        Differences::new(blobs, self.used, &self.loose(blobs), &keep).store(catalogs)?;
        let mut new_pack = new_pack.into_inner().expect("no holder panics");

        // A base that no tree has stays for as long as a blob borrows from it.
        let mut moved = self.used.clone();
        moved.clear();
        moved.extend(new_pack.slots().iter().map(|slot| slot.id));
        let mut needed = self.used.clone();
        needed.extend((self.used - &moved).into_ids().filter_map(|blob| blobs.base(blob)));
        needed.extend(new_pack.slots().iter().filter_map(|slot| slot.base));
        needed -= &moved;

        let (rewritten, kept) = self.sort_packs(blobs, &needed, &moved);
        for pack in rewritten {
            for slot in pack.slots.iter().filter(|slot| needed.contains(slot.id)) {
                // The new pack's checksum would hide any decay in the old one.
                if !self.is_fresh(slot.id) {
                    blobs.get(slot.id)?.verify()?;
                }
                new_pack.append(slot.id, slot.base, &pack.record(slot)?)?;
            }
        }
        let new = new_pack.writer.map(PackWriter::finish).transpose()?;
        let untouched = self.base.manifest.packs.iter().filter(|_| self.rewrite == Rewrite::Fresh);
        Ok(untouched.copied().chain(kept.iter().map(|pack| pack.id)).chain(new).unique().collect())
    }

    fn is_fresh(&self, blob: BlobId) -> bool {
        blob >= self.base.manifest.next_blob
    }

    /// The blobs that want a base: the fresh ones, and those whose base is to go.
    fn loose(&self, blobs: &Blobs) -> BlobSet {
        let loses_base = |blob| {
            self.rewrite == Rewrite::AllWaste
                && blobs.base(blob).is_some_and(|base| !self.used.contains(base))
        };
        let mut loose = self.used.clone();
        loose.clear();
        loose.extend(self.used.iter().filter(|&blob| self.is_fresh(blob) || loses_base(blob)));
        loose
    }

    /// The packs to rewrite, and those to keep. No blob may be in two, so one that holds a blob that
    /// has `moved` cannot stay.
    fn sort_packs<'b>(
        &self,
        blobs: &'b Blobs,
        needed: &BlobSet,
        moved: &BlobSet,
    ) -> (Vec<&'b Pack>, Vec<&'b Pack>) {
        let holds = |pack: &Pack, any: &BlobSet| pack.slots.iter().any(|it| any.contains(it.id));
        let packs = blobs.packs.iter().map(|pack| &**pack).filter(|pack| holds(pack, needed));
        let (mut rewritten, mut kept): (Vec<_>, Vec<_>) = packs.partition(|pack| {
            let unused = pack.slots.iter().filter(|slot| !needed.contains(slot.id));
            let unused = unused.map(|slot| u64::from(slot.length)).sum();
            holds(pack, moved) || self.is_wasteful(unused, pack.size)
        });
        let is_full =
            |pack: &mut &Pack| self.base.storage.is_shared() && pack.size >= FULL_PACK_BYTES;
        let full = kept.extract_if(.., is_full).collect_vec();
        if kept.len() >= MOST_PACKS && !matches!(self.rewrite, Rewrite::Nothing | Rewrite::Fresh) {
            rewritten.extend(take_smallest(&mut kept));
        }
        (rewritten, [full, kept].concat())
    }

    /// The parts of the terms that take the place of the base's and of the `fresh` ones.
    ///
    /// A part joins a merge once the rest of that merge is half its size, so parts grow
    /// geometrically and a small update never rewrites a large one.
    pub fn terms(&self, fresh: Vec<PartId>) -> Result<Vec<PartId>> {
        let mut parts = self.base.terms().parts();
        parts.sort_by_key(|(_, blobs)| blobs.len());
        let (mut merged, mut kept) = (fresh, Vec::new());
        let mut merged_blobs = self.used.iter().filter(|&blob| self.is_fresh(blob)).count();
        let is_full =
            |blobs: &[BlobId]| self.base.storage.is_shared() && blobs.len() >= FULL_TERMS_BLOBS;
        let open = parts.iter().filter(|(_, blobs)| !is_full(blobs)).count();
        let is_crowded = self.base.storage.is_shared()
            && open >= MOST_TERM_PARTS
            && self.rewrite != Rewrite::Nothing;
        for (id, blobs) in parts {
            let live = blobs.iter().filter(|&&blob| self.used.contains(blob)).count();
            if self.rewrite == Rewrite::Fresh {
                kept.push(id);
            } else if live == 0 {
                continue;
            } else if (!is_full(blobs)
                && (2 * merged_blobs >= live || (is_crowded && merged.len() < 2)))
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

/// The one pack that a compaction writes, if it writes any.
struct NewPack<'a> {
    compaction: &'a Compaction<'a>,
    blobs: &'a Blobs,
    writer: Option<PackWriter>,
}

impl NewPack<'_> {
    fn append(&mut self, blob: BlobId, base: Option<BlobId>, record: &Record) -> Result<()> {
        let Compaction { base: snapshot, new_part, .. } = self.compaction;
        let writer = match &mut self.writer {
            Some(writer) => writer,
            none => none.insert(PackWriter::create(&snapshot.storage, new_part())?),
        };
        writer.append(blob, *self.blobs.facts(blob), base, record)
    }

    fn slots(&self) -> &[Slot] {
        self.writer.as_ref().map_or(&[], |writer| &writer.slots)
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
