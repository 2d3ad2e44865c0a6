//! Stores new blobs again as differences from other versions of their files.
//!
//! A base is always stored whole, so a read follows no chain.

use std::sync::Mutex;

use concord_model::{AtPath, BlobId, BlobSet, Error, Result};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::blobs::Blobs;
use crate::catalog::Catalog;
use crate::namesakes::{self, Namesakes};
use crate::pack::Record;
use crate::record::Lender;

/// Damage to a base costs no more than this many other blobs.
pub const MOST_BORROWERS: usize = 15;

/// Takes a blob's new record, and its base if it has one.
pub type Keep<'a> = dyn Fn(BlobId, Option<BlobId>, &Record) -> Result<()> + Sync + 'a;

/// The choosing of bases that goes with one commit.
pub struct Differences<'a> {
    blobs: &'a Blobs,
    /// The blobs that may be stored anew. None of them is a base yet.
    loose: &'a BlobSet,
    /// How many blobs each base has.
    borrowers: Mutex<FxHashMap<BlobId, usize>>,
    keep: &'a Keep<'a>,
}

impl<'a> Differences<'a> {
    /// `loose` are some of the `used` blobs. Those that have a base now will lose it.
    pub fn new(blobs: &'a Blobs, used: &BlobSet, loose: &'a BlobSet, keep: &'a Keep<'a>) -> Self {
        let bases = (used - loose).into_ids().filter_map(|blob| blobs.base(blob));
        Self { blobs, loose, borrowers: Mutex::new(bases.counts().into_iter().collect()), keep }
    }

    /// Hands over a record for each loose blob whose own will not do. `catalogs` are newest first.
    pub fn store(&self, catalogs: &[&Catalog]) -> Result<()> {
        let groups = namesakes::of(catalogs, self.loose);
        groups.into_par_iter().with_max_len(16).try_for_each(|group| self.store_group(&group))
    }

    fn store_group(&self, group: &Namesakes) -> Result<()> {
        // The base of each loose blob that has had its turn, or the blob itself if it is whole.
        let mut settled = FxHashMap::default();
        let offer = |settled: &FxHashMap<BlobId, BlobId>, turn| {
            group.nearest(turn, |other| match self.loose.contains(other) {
                true => settled.get(&other).copied(),
                false => Some(self.blobs.base(other).unwrap_or(other)),
            })
        };
        let mut turns = group.turns.iter().peekable();
        while let Some(&first) = turns.peek() {
            let base = offer(&settled, first);
            // Reading a base is a good part of the work, so all that are offered it go together.
            let unpacked = match base.map(|base| self.blobs.get(base)?.unpack()).transpose() {
                // `check` reports that. It is no reason to refuse a new version.
                Err(Error::Damaged { .. }) => None,
                read => read?,
            };
            let lender = unpacked.as_ref().map(Lender::new);
            while let Some(turn) = turns.next_if(|turn| offer(&settled, turn) == base) {
                let own_base = self.settle(turn.blob, base.zip(lender.as_ref()), turn.later)?;
                settled.insert(turn.blob, own_base.unwrap_or(turn.blob));
            }
        }
        Ok(())
    }

    /// Stores `blob` on the base that is `offered`, if that is worth it. Returns its base.
    fn settle(
        &self,
        blob: BlobId,
        offered: Option<(BlobId, &Lender)>,
        later_versions: usize,
    ) -> Result<Option<BlobId>> {
        let is_whole = self.blobs.base(blob).is_none();
        if is_whole && offered.is_none() {
            return Ok(None);
        }
        let (pack, slot) = self.blobs.slot(blob);
        let unpacked = self.blobs.get(blob)?.unpack()?;
        let whole = (!is_whole).then(|| unpacked.record(None)).transpose().at(&pack.path)?;
        let whole_bytes = whole.as_ref().map_or(slot.length as usize, |whole| whole.bytes.len());
        if let Some((base, lender)) = offered {
            let record = unpacked.record(Some(lender)).at(&pack.path)?;
            if is_worth(record.bytes.len(), whole_bytes, later_versions) && self.borrow(base) {
                return (self.keep)(blob, Some(base), &record).map(|()| Some(base));
            }
        }
        whole.map(|whole| (self.keep)(blob, None, &whole)).transpose().map(|_| None)
    }

    /// Counts one more blob on `base`, unless it has all that it may.
    fn borrow(&self, base: BlobId) -> bool {
        let mut borrowers = self.borrowers.lock().expect("no holder panics");
        let count = borrowers.entry(base).or_default();
        *count += 1;
        *count <= MOST_BORROWERS
    }
}

/// A version that is stored whole costs more, but is a nearer base for the next few, each of which
/// then saves about half of this difference. At least one more is always expected.
fn is_worth(difference_bytes: usize, whole_bytes: usize, later_versions: usize) -> bool {
    difference_bytes + later_versions.clamp(1, 3) * difference_bytes / 2 < whole_bytes
}
