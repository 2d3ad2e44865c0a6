//! One change to an index, from taking the lock to publishing the manifest.

use std::cmp::Reverse;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use concord_model::{BlobId, BlobSet, Error, Id, Origin, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::blobs::Blobs;
use crate::catalog::Catalog;
use crate::cluster::Run;
use crate::compaction::{Compaction, Rewrite};
use crate::damage;
use crate::facts::BlobKey;
use crate::layout::{Area, PartId};
use crate::lock::Lock;
use crate::manifest::{FORMAT, Manifest, TreeRecord};
use crate::rebase;
use crate::snapshot::Snapshot;
use crate::storage::Storage;

/// In a shared index, blob numbers are leased in ranges that double between these sizes.
const LEASES: Range<u32> = 16..8192;

/// A change that is under way. If it is dropped, nothing of it stays.
pub struct Transaction {
    /// The index as it was when the lock was taken.
    pub base: Snapshot,
    /// How many files a killed run had left.
    pub leftovers: usize,
    /// Only blobs in use are known: the others may have lost their terms already.
    known: Mutex<FxHashMap<BlobKey, BlobId>>,
    /// The numbers that its next blobs get, and how many it asks for when they run out.
    free_blobs: Mutex<(Range<u32>, u32)>,
    next_part: AtomicU64,
    run: Option<Arc<Run>>,
}

/// The packs and terms that one writer made.
#[derive(Default)]
pub struct Written {
    pub(super) packs: Vec<PartId>,
    pub(super) terms: Vec<PartId>,
}

/// What becomes of one tree.
pub enum Update {
    /// It gets new files. If its source was not read for them, it has a date to keep.
    Replace {
        catalog: Box<Catalog>,
        origin: Origin,
        kept_date: Option<i64>,
    },
    /// Its files stay as they are.
    Describe(Origin),
    Remove,
}

impl Transaction {
    /// Starts from the published index, and deletes what a killed run left.
    pub fn begin(lock: &Lock) -> Result<Self> {
        Self::on(lock, Snapshot::latest(lock.storage.clone())?)
    }

    /// `base` may be only some of the published index. The rest stays on disk until the commit.
    pub(super) fn on(lock: &Lock, base: Snapshot) -> Result<Self> {
        Self::within(lock.run.clone(), base)
    }

    fn within(run: Option<Arc<Run>>, base: Snapshot) -> Result<Self> {
        let deleted = delete_unused(&base.storage, run.as_deref())?;
        let first = base.manifest.next_blob.0;
        let (leftovers, free) =
            if run.is_some() { (0, first..first) } else { (deleted, first..u32::MAX) };
        Ok(Self {
            leftovers,
            known: Mutex::new(
                base.used_blobs().map(|blob| (base.blobs.facts(blob).key, blob)).collect(),
            ),
            free_blobs: Mutex::new((free, LEASES.start)),
            run,
            next_part: base.manifest.next_part.into(),
            base,
        })
    }

    /// Where the index is.
    pub(super) fn storage(&self) -> &Storage {
        &self.base.storage
    }

    /// A number that no part has had.
    pub(super) fn new_part(&self) -> PartId {
        self.storage().part_id(self.next_part.fetch_add(1, Relaxed))
    }

    /// A number that no blob has had.
    fn new_blob(&self) -> Result<BlobId> {
        let (free, lease) = &mut *self.free_blobs.lock().expect("no holder panics");
        if let Some(cluster) = self.storage().cluster.as_ref().filter(|_| free.start == free.end) {
            *free = cluster.lease(*lease, BlobId(free.end))?;
            *lease = LEASES.end.min(2 * *lease);
        }
        free.start += 1;
        Ok(BlobId(free.start - 1))
    }

    /// All the blobs that it knows are numbered below this.
    fn next_blob(&self) -> BlobId {
        BlobId(self.free_blobs.lock().expect("no holder panics").0.start)
    }

    /// Blobs numbered from here on are new in this transaction.
    pub fn first_new_blob(&self) -> BlobId {
        self.base.manifest.next_blob
    }

    /// The blob for `key`, if the index has it or this transaction adds it.
    pub fn known_blob(&self, key: &BlobKey) -> Option<BlobId> {
        self.known.lock().expect("no holder panics").get(key).copied()
    }

    /// The blob for `key`, and whether it is new, so that the caller must write it.
    pub(super) fn claim(&self, key: BlobKey) -> Result<(BlobId, bool)> {
        Ok(match self.known.lock().expect("no holder panics").entry(key) {
            Occupied(known) => (*known.get(), false),
            Vacant(new) => (*new.insert(self.new_blob()?), true),
        })
    }

    /// The base's blobs, and those that are `written`.
    pub fn blobs(&self, written: &[Written]) -> Result<Blobs> {
        let fresh: Vec<_> = written.iter().flat_map(|written| &written.packs).copied().collect();
        self.base.blobs.with(self.storage(), &fresh, self.next_blob())
    }

    /// Publishes the base, with each named tree updated.
    pub fn commit(self, updates: Vec<(String, Update)>, written: Vec<Written>) -> Result<Snapshot> {
        let is_removal = updates.iter().any(|(_, update)| matches!(update, Update::Remove));
        let rewrite = if is_removal { Rewrite::AllWaste } else { Rewrite::Wasteful };
        let Some(run) = self.run.clone() else { return self.publish(updates, written, rewrite) };
        // What costs most is published first, in a way that seldom conflicts. The tidying may be lost.
        let snapshot = self.publish(updates, written, Rewrite::Fresh)?;
        Self::within(Some(run), Snapshot::latest(snapshot.storage.clone())?)?.tidy(rewrite)?;
        Ok(snapshot)
    }

    /// Publishes the base without one tree. This needs no room on the disk, and so frees only the
    /// parts that no other tree uses: [`Self::compact`] frees the rest.
    pub fn remove(self, tree: &str) -> Result<()> {
        self.base.tree(tree)?;
        self.publish(vec![(tree.into(), Update::Remove)], Vec::new(), Rewrite::Nothing).map(drop)
    }

    /// Rewrites each part that holds anything unused.
    pub fn compact(self) -> Result<()> {
        self.tidy(Rewrite::AllWaste)
    }

    fn tidy(self, rewrite: Rewrite) -> Result<()> {
        let is_shared = self.storage().is_shared();
        match self.publish(Vec::new(), Vec::new(), rewrite) {
            Err(Error::Locked(_)) if is_shared => Ok(()),
            published => published.map(drop),
        }
    }

    fn publish(
        self,
        updates: Vec<(String, Update)>,
        written: Vec<Written>,
        rewrite: Rewrite,
    ) -> Result<Snapshot> {
        let storage = self.storage();
        let mut manifest = self.base.manifest.clone();
        manifest.next_blob = self.next_blob();
        let mut catalogs: FxHashMap<&str, &Catalog> =
            self.base.trees().iter().map(|tree| (&tree.name[..], &*tree.catalog)).collect();
        let mut answers_differ = false;
        for (name, update) in &updates {
            let before = manifest.trees.extract_if(.., |tree| tree.name == *name).next();
            match update {
                Update::Replace { catalog, origin, kept_date } => {
                    answers_differ |= !catalogs
                        .insert(name, catalog)
                        .is_some_and(|old| old.has_files_of(catalog));
                    let now = || jiff::Timestamp::now().as_nanosecond() as i64;
                    let (id, indexed_at) = (self.new_part(), kept_date.unwrap_or_else(now));
                    catalog.write(storage, id)?;
                    manifest.trees.push(TreeRecord {
                        name: name.clone(),
                        catalog: id,
                        indexed_at,
                        origin: origin.clone(),
                    });
                }
                Update::Describe(origin) => manifest
                    .trees
                    .extend(before.map(|tree| TreeRecord { origin: origin.clone(), ..tree })),
                Update::Remove => {
                    catalogs.remove(&name[..]);
                    answers_differ = true;
                }
            }
        }
        let mut used = BlobSet::new(manifest.next_blob.index());
        used.extend(catalogs.values().flat_map(|catalog| catalog.blobs()));
        manifest.sort_trees();
        answers_differ |= manifest.standings() != self.base.manifest.standings();
        manifest.generation += u64::from(answers_differ);

        let compaction =
            Compaction { base: &self.base, new_part: &|| self.new_part(), used: &used, rewrite };
        let trees = manifest.trees.iter().zip(manifest.standings());
        let trees = trees.sorted_by_key(|(_, standing)| Reverse(standing.position));
        let newest_first = trees.map(|(tree, _)| catalogs[&tree.name[..]]);
        manifest.packs = compaction.packs(&self.blobs(&written)?, &Vec::from_iter(newest_first))?;
        manifest.terms =
            compaction.terms(written.into_iter().flat_map(|written| written.terms).collect())?;
        manifest.next_part = self.next_part.load(Relaxed);
        if manifest.next_part != self.base.manifest.next_part {
            manifest.format = FORMAT;
        }

        let checksum = |(area, id): (Area, PartId)| match self.base.manifest.checksums.get(&id) {
            Some(&known) => Ok((id, known)),
            None => Ok((id, damage::checksum(storage, &area.part(id))?)),
        };
        manifest.checksums = manifest.parts().map(checksum).collect::<Result<_>>()?;
        if let Some(run) = &self.run {
            // Terms are shared as they are merged.
            let is_new = |&(area, id): &(Area, PartId)| {
                area != Area::Terms && !self.base.manifest.checksums.contains_key(&id)
            };
            manifest.parts().filter(is_new).try_for_each(|(area, id)| storage.share(area, id))?;
            run.check_alive()?;
        }
        let snapshot = rebase::publish(storage, &manifest)?;
        delete_unused(storage, self.run.as_deref())?;
        Ok(snapshot)
    }
}

impl Drop for Transaction {
    /// A run that failed, as on a full disk, gives back what it took.
    fn drop(&mut self) {
        if self.run.is_none() {
            _ = delete_unused(self.storage(), None);
        }
    }
}

/// Readers of a folder keep the parts that they have open. In a bucket those stay for a time.
fn delete_unused(storage: &Storage, run: Option<&Run>) -> Result<usize> {
    if let Some(run) = run {
        return run.collect(|| {
            let manifest = Manifest::read(storage)?;
            manifest.keep_spare(storage).map(|()| manifest.parts().collect())
        });
    }
    let manifest = Manifest::read(storage)?;
    // After this, no power cut brings back a manifest that names them.
    manifest.keep_spare(storage)?;
    let unused = storage.unused_parts(manifest.parts())?;
    unused.iter().try_for_each(|key| storage.objects.delete(key))?;
    // On a full disk, there may be room for the spare only now.
    manifest.keep_spare(storage)?;
    Ok(unused.len())
}
