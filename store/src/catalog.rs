//! One tree's paths, and the blob at each.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use concord_model::{AtPath, BlobId, Categories, Listing, Note, Result};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::codec::{decode, encode};
use crate::layout::{Area, PartId};
use crate::records::notes;
use crate::storage::Storage;

/// What a tree has at one path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub blob: BlobId,
    /// The file's symbols in this tree, if linking changed them.
    pub linked: Option<BlobId>,
    /// What the path and its source say. The content may add to it.
    pub categories: Categories,
    /// Seconds since 1970.
    pub modified: i64,
    /// Changes whenever the file may have. `None` if that cannot be relied on.
    pub stamp: Option<u128>,
}

/// What a unit of linking gave: for some of its inputs, by position, the digest of a contribution.
#[derive(Clone, Serialize, Deserialize)]
pub struct UnitRecord {
    pub fingerprint: [u8; 16],
    pub outputs: Vec<(u32, [u8; 16])>,
}

/// Entries are in the byte order of their paths, so a folder's are adjacent.
#[derive(Default, Serialize, Deserialize)]
pub struct Catalog {
    paths: String,
    path_ends: Vec<u32>,
    pub entries: Vec<Entry>,
    /// What could not be read or was skipped.
    #[serde(with = "notes")]
    pub notes: Vec<Note>,
    /// What linking did, so that it need not do it again.
    pub links: Vec<UnitRecord>,
    /// Each entry's index, after a hash of its file's name, in order.
    #[serde(skip)]
    by_name: OnceLock<Vec<(u32, u32)>>,
}

impl Catalog {
    /// Adds a file, whose path must come after all the others.
    pub fn push(&mut self, path: &str, entry: Entry) {
        self.paths.push_str(path);
        self.path_ends.push(self.paths.len() as u32);
        self.entries.push(entry);
    }

    /// The first index whose path fails `is_before`.
    fn partition_point(&self, is_before: impl Fn(&str) -> bool) -> usize {
        let (mut low, mut high) = (0, self.entries.len());
        while low < high {
            let middle = low.midpoint(high);
            if is_before(self.path(middle)) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The indexes of the paths that start with `prefix`.
    pub fn starting_with(&self, prefix: &str) -> std::ops::Range<usize> {
        self.partition_point(|path| path < prefix)
            ..self.partition_point(|path| path < prefix || path.starts_with(prefix))
    }

    /// The blobs that hold its files' contents and symbols, with repeats.
    pub fn blobs(&self) -> impl Iterator<Item = BlobId> {
        self.entries.iter().flat_map(|entry| [Some(entry.blob), entry.linked]).flatten()
    }

    /// Whether both have the same contents at the same paths.
    pub fn has_files_of(&self, other: &Self) -> bool {
        let meaning = |entry: &Entry| (entry.blob, entry.categories);
        self.paths == other.paths
            && self.path_ends == other.path_ends
            && self.entries.iter().map(meaning).eq(other.entries.iter().map(meaning))
    }

    /// Reads the catalog that is the part `id`.
    pub(super) fn read(storage: &Storage, id: PartId) -> Result<Self> {
        let key = Area::Catalogs.part(id);
        let path = storage.path(&key);
        decode(&storage.read(&key)?.ok_or("it is missing").damaged(&path)?).damaged(&path)
    }

    /// Stores it as the part `id`.
    pub(super) fn write(&self, storage: &Storage, id: PartId) -> Result<()> {
        let key = Area::Catalogs.part(id);
        let mut object = storage.objects.create(&key)?;
        object.write(&encode(self).at(&storage.path(&key))?)?;
        object.finish()
    }
}

impl Listing for Catalog {
    fn path(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.path_ends[before]);
        &self.paths[start as usize..self.path_ends[index] as usize]
    }

    fn find(&self, path: &str) -> Option<usize> {
        let index = self.partition_point(|other| other < path);
        (index < self.entries.len() && self.path(index) == path).then_some(index)
    }

    fn categories(&self, index: usize) -> Categories {
        self.entries[index].categories
    }

    fn named_like(&self, path: &str) -> Vec<usize> {
        let by_name = self.by_name.get_or_init(|| {
            let hashes =
                (0..self.entries.len()).map(|index| (name_hash(self.path(index)), index as u32));
            hashes.sorted_unstable().collect()
        });
        let hash = name_hash(path);
        let rest = by_name[by_name.partition_point(|&(other, _)| other < hash)..].iter();
        rest.take_while(|&&(other, _)| other == hash).map(|&(_, index)| index as usize).collect()
    }
}

fn name_hash(path: &str) -> u32 {
    FxBuildHasher.hash_one(path.rsplit('/').next()) as u32
}
