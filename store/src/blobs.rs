//! The blobs of a set of packs, by number.

use rayon::prelude::*;

use concord_model::{AtPath, BlobId, Id, Result};

use crate::blob::Blob;
use crate::facts::BlobFacts;
use crate::layout::{MANIFEST, PartId};
use crate::pack::{Pack, Slot};
use crate::storage::Storage;

/// Some packs, opened.
pub struct Blobs {
    pub(super) packs: Vec<Pack>,
    /// For each blob, its pack and its slot there.
    slots: Vec<Option<(u32, u32)>>,
}

impl Blobs {
    /// Opens `packs`, whose blobs are all below `next_blob`.
    pub(super) fn open(storage: &Storage, packs: &[PartId], next_blob: BlobId) -> Result<Self> {
        let packs = packs.par_iter().map(|&id| Pack::open(storage, id)).collect::<Result<_>>()?;
        Self::of(storage, packs, next_blob)
    }

    /// As [`Self::open`], of packs that are open already.
    pub(super) fn of(storage: &Storage, packs: Vec<Pack>, next_blob: BlobId) -> Result<Self> {
        let mut slots = vec![None; next_blob.index()];
        for (pack_index, pack) in (0..).zip(&packs) {
            for (slot_index, slot) in (0..).zip(&pack.slots) {
                let place = slots.get_mut(slot.id.index()).ok_or("it counts too few blobs");
                *place.damaged(&storage.path(MANIFEST))? = Some((pack_index, slot_index));
            }
        }
        Ok(Self { packs, slots })
    }

    /// Whether any of the packs has `blob`.
    pub fn contains(&self, blob: BlobId) -> bool {
        self.slots.get(blob.index()).is_some_and(Option::is_some)
    }

    fn slot(&self, blob: BlobId) -> (&Pack, &Slot) {
        let (pack, slot) = self.slots[blob.index()].expect("catalogs name only stored blobs");
        let pack = &self.packs[pack as usize];
        (pack, &pack.slots[slot as usize])
    }

    /// What is known of `blob`, which it must contain.
    pub fn facts(&self, blob: BlobId) -> &BlobFacts {
        &self.slot(blob).1.facts
    }

    /// Opens `blob`, which it must contain.
    pub fn get(&self, blob: BlobId) -> Result<Blob<'_>> {
        let (pack, slot) = self.slot(blob);
        Blob::open(pack, slot)
    }
}
