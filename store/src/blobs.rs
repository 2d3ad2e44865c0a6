//! The blobs of a set of packs, by number.

use std::sync::Arc;

use rayon::prelude::*;

use concord_model::{AtPath, BlobId, Id, Result};

use crate::blob::Blob;
use crate::facts::BlobFacts;
use crate::layout::{MANIFEST, PartId};
use crate::pack::{Pack, Slot};
use crate::storage::Storage;

/// Some packs, opened.
pub struct Blobs {
    pub(super) packs: Vec<Arc<Pack>>,
    /// For each blob, its pack and its slot there.
    slots: Vec<Option<(u32, u32)>>,
}

impl Blobs {
    /// Opens `packs`, whose blobs are all below `next_blob`.
    pub(super) fn open(storage: &Storage, packs: &[PartId], next_blob: BlobId) -> Result<Self> {
        Self { packs: Vec::new(), slots: Vec::new() }.with(storage, packs, next_blob)
    }

    /// As [`Self::open`], with its own packs before the `others`.
    pub(super) fn with(
        &self,
        storage: &Storage,
        others: &[PartId],
        next_blob: BlobId,
    ) -> Result<Self> {
        let others = others.par_iter().map(|&id| Pack::open(storage, id).map(Arc::new));
        let packs = [self.packs.clone(), others.collect::<Result<_>>()?].concat();
        Self::of(storage, packs, next_blob)
    }

    /// As [`Self::open`], of packs that are open already.
    pub(super) fn of(storage: &Storage, packs: Vec<Arc<Pack>>, next_blob: BlobId) -> Result<Self> {
        let mut slots = vec![None; next_blob.index()];
        for (pack_index, pack) in (0..).zip(&packs) {
            for (slot_index, slot) in (0..).zip(&pack.slots) {
                let place = slots.get_mut(slot.id.index()).ok_or("it counts too few blobs");
                *place.damaged(&storage.path(MANIFEST))? = Some((pack_index, slot_index));
            }
        }
        Ok(Self { packs, slots })
    }

    /// Whether any of the packs has `blob`, and also its base if it has one.
    pub fn contains(&self, blob: BlobId) -> bool {
        self.has_slot(blob) && self.base(blob).is_none_or(|base| self.has_slot(base))
    }

    fn has_slot(&self, blob: BlobId) -> bool {
        self.slots.get(blob.index()).is_some_and(Option::is_some)
    }

    /// Where `blob` is, which it must contain.
    pub(super) fn slot(&self, blob: BlobId) -> (&Pack, &Slot) {
        let (pack, slot) = self.slots[blob.index()].expect("catalogs name only stored blobs");
        let pack = &self.packs[pack as usize];
        (pack, &pack.slots[slot as usize])
    }

    /// What is known of `blob`, which it must contain.
    pub fn facts(&self, blob: BlobId) -> &BlobFacts {
        &self.slot(blob).1.facts
    }

    /// The blob that `blob`, which it must contain, is stored as a difference from.
    pub fn base(&self, blob: BlobId) -> Option<BlobId> {
        self.slot(blob).1.base
    }

    /// Opens `blob`, which it must contain.
    pub fn get(&self, blob: BlobId) -> Result<Blob<'_>> {
        let (pack, slot) = self.slot(blob);
        let base = slot.base.map(|base| self.slot(base));
        let base = base.map(|(pack, slot)| Blob::open(pack, slot, None)).transpose()?;
        Blob::open(pack, slot, base)
    }
}
