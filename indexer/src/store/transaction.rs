//! One change to an index, from taking the lock to publishing the manifest.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

use super::layout::{Area, Layout, PartId, sync_folder};
use super::manifest::{Manifest, TreeRecord};
use super::{BlobId, BlobKey, BlobSet, Blobs, Catalog, Snapshot, Written, compaction};
use crate::error::{AtPath, Error, Result};

pub struct Transaction {
    /// The index as it was when the lock was taken.
    pub base: Snapshot,
    /// How many files a killed run had left.
    pub leftovers: usize,
    /// Only blobs in use are known: the others may have lost their terms already.
    known: Mutex<FxHashMap<BlobKey, BlobId>>,
    next_blob: AtomicU32,
    next_part: AtomicU64,
    _lock: File,
}

impl Transaction {
    /// Locks the index in `folder`, after making an empty one if there is none.
    pub fn begin(folder: &Path) -> Result<Self> {
        let layout = Layout { root: folder.into() };
        fs::create_dir_all(folder).at(folder)?;
        if !layout.manifest().exists() && holds_other_files(&layout)? {
            return Err(Error::NotAnIndex(folder.into()));
        }
        let lock = File::create(layout.lock()).at(&layout.lock())?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(folder.into())),
            locked => locked.at(&layout.lock())?,
        }
        if !layout.manifest().exists() {
            Manifest::empty().publish(&layout)?;
        }
        let base = Snapshot::open(folder)?;
        let leftovers = delete_unused(&layout, &base.manifest)?;
        for area in Area::iter().map(|area| layout.area(area)) {
            fs::create_dir_all(&area).at(&area)?;
        }
        sync_folder(folder)?;
        Ok(Self {
            leftovers,
            known: Mutex::new(
                base.used_blobs().map(|blob| (base.blobs.facts(blob).key, blob)).collect(),
            ),
            next_blob: base.manifest.next_blob.into(),
            next_part: base.manifest.next_part.into(),
            base,
            _lock: lock,
        })
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.base.layout
    }

    pub(super) fn new_part(&self) -> PartId {
        self.next_part.fetch_add(1, Relaxed)
    }

    /// Blobs numbered from here on are new in this transaction.
    pub fn first_new_blob(&self) -> BlobId {
        self.base.manifest.next_blob
    }

    pub fn known_blob(&self, key: &BlobKey) -> Option<BlobId> {
        self.known.lock().expect("no holder panics").get(key).copied()
    }

    /// The blob for `key`, and whether it is new, so that the caller must write it.
    pub(super) fn claim(&self, key: BlobKey) -> (BlobId, bool) {
        match self.known.lock().expect("no holder panics").entry(key) {
            Occupied(known) => (*known.get(), false),
            Vacant(new) => (*new.insert(self.next_blob.fetch_add(1, Relaxed)), true),
        }
    }

    /// The base's blobs, and those that are `written`.
    pub fn blobs(&self, written: &[Written]) -> Result<Blobs> {
        let fresh = written.iter().flat_map(|written| &written.packs);
        let packs: Vec<_> = self.base.manifest.packs.iter().chain(fresh).copied().collect();
        Blobs::open(self.layout(), &packs, self.next_blob.load(Relaxed))
    }

    /// Publishes the base with each named tree set to its catalog, or dropped if it has none.
    pub fn commit(
        self,
        changes: Vec<(String, Option<Catalog>)>,
        written: Vec<Written>,
    ) -> Result<Snapshot> {
        let layout = self.layout();
        let mut manifest = self.base.manifest.clone();
        manifest.next_blob = self.next_blob.load(Relaxed);
        let is_changed = |name: &str| changes.iter().any(|(changed, _)| changed == name);
        manifest.trees.retain(|tree| !is_changed(&tree.name));

        let mut used = BlobSet::with_capacity(manifest.next_blob as usize);
        let kept = self
            .base
            .trees()
            .iter()
            .filter(|tree| !is_changed(&tree.name))
            .map(|tree| &tree.catalog);
        for catalog in kept.chain(changes.iter().filter_map(|(_, catalog)| catalog.as_ref())) {
            let blobs = catalog.entries.iter().flat_map(|entry| [Some(entry.blob), entry.linked]);
            used.extend(blobs.flatten().map(|blob| blob as usize));
        }
        let mut answers_differ = false;
        for (name, catalog) in &changes {
            let before = self.base.tree(name).ok().map(|tree| &tree.catalog);
            answers_differ |=
                !before.zip(catalog.as_ref()).is_some_and(|(old, new)| old.has_files_of(new));
            if let Some(catalog) = catalog {
                let id = self.new_part();
                catalog.write(&layout.part(Area::Catalogs, id))?;
                let indexed_at = jiff::Timestamp::now().as_nanosecond() as i64;
                manifest.trees.push(TreeRecord { name: name.clone(), catalog: id, indexed_at });
            }
        }
        manifest.trees.sort_by(|a, b| natord::compare(&a.name, &b.name).then(a.name.cmp(&b.name)));
        manifest.generation += u64::from(answers_differ);

        let is_removal = changes.iter().any(|(_, catalog)| catalog.is_none());
        let compaction =
            compaction::Compaction { transaction: &self, used: &used, is_thorough: is_removal };
        manifest.packs = compaction.packs()?;
        manifest.packs.extend(written.iter().flat_map(|written| &written.packs));
        manifest.terms =
            compaction.terms(written.into_iter().flat_map(|written| written.terms).collect())?;
        manifest.next_part = self.next_part.load(Relaxed);

        Area::iter().try_for_each(|area| sync_folder(&layout.area(area)))?;
        // Loading first means that an index which does not open is never published.
        let snapshot = Snapshot::load(layout, manifest)?;
        snapshot.manifest.publish(layout)?;
        delete_unused(layout, &snapshot.manifest)?;
        Ok(snapshot)
    }
}

fn holds_other_files(layout: &Layout) -> Result<bool> {
    let mut entries = fs::read_dir(&layout.root).at(&layout.root)?.flatten();
    Ok(entries.any(|entry| {
        let name = entry.file_name();
        let is_harmless = name.as_encoded_bytes().starts_with(b".") || name == "lost+found";
        !is_harmless && ![layout.lock(), layout.next_manifest()].contains(&entry.path())
    }))
}

/// Readers that have these parts open keep them until they let go.
fn delete_unused(layout: &Layout, manifest: &Manifest) -> Result<usize> {
    let unused = layout.unused_parts(manifest.parts())?;
    for path in &unused {
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.at(path)?;
    }
    Ok(unused.len())
}
