//! Keeps what the units of a tree gave, until each file's share is merged.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use concord_languages::link::{Contribution, Digest, digest};
use concord_store::{AnalysisRecord, decode, encode};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

/// Contributions by their digests, compressed. Any thread may add or read one.
pub struct Contributions(Mutex<Shelf>);

struct Shelf {
    bytes: SpooledTempFile,
    slots: FxHashMap<Digest, Slot>,
}

#[derive(Clone, Copy)]
struct Slot {
    offset: u64,
    length: usize,
    is_whole: bool,
}

/// A [`Contribution`] as bytes. Catalogs hold the digests of these, so they are part of the format.
#[derive(Serialize, Deserialize)]
struct Record {
    is_whole: bool,
    analysis: AnalysisRecord,
}

impl Contributions {
    /// Past `memory` bytes, they move to a file in `folder` that has no name, and so never stays.
    pub fn new(memory: usize, folder: &Path) -> Self {
        let bytes = tempfile::spooled_tempfile_in(memory, folder);
        Self(Mutex::new(Shelf { bytes, slots: FxHashMap::default() }))
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().expect("no holder panics")
    }

    /// Keeps a contribution unless it has an equal one, and gives its digest.
    pub fn add(&self, Contribution { is_whole, analysis }: Contribution) -> io::Result<Digest> {
        let bytes = encode(&Record { is_whole, analysis: analysis.into() })?;
        let (key, mut shelf) = (digest(&bytes), self.shelf());
        if !shelf.slots.contains_key(&key) {
            let offset = shelf.bytes.seek(SeekFrom::End(0))?;
            shelf.bytes.write_all(&bytes)?;
            shelf.slots.insert(key, Slot { offset, length: bytes.len(), is_whole });
        }
        Ok(key)
    }

    /// Whether it has the contribution with that digest.
    pub fn contains(&self, key: &Digest) -> bool {
        self.shelf().slots.contains_key(key)
    }

    /// Whether one that it has takes the place of its file's own symbols.
    pub fn is_whole(&self, key: &Digest) -> bool {
        self.shelf().slots.get(key).is_some_and(|slot| slot.is_whole)
    }

    /// Reads back one that it has.
    pub fn get(&self, key: &Digest) -> io::Result<Contribution> {
        let mut shelf = self.shelf();
        let slot = shelf.slots.get(key).copied();
        let slot = slot.ok_or_else(|| io::Error::other("a unit gave other symbols than before"))?;
        let mut bytes = vec![0; slot.length];
        shelf.bytes.seek(SeekFrom::Start(slot.offset))?;
        shelf.bytes.read_exact(&mut bytes)?;
        drop(shelf);
        let Record { is_whole, analysis } = decode(&bytes)?;
        Ok(Contribution { is_whole, analysis: analysis.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_passes_the_memory_goes_to_disk_and_comes_back() {
        let folder = tempfile::TempDir::new().unwrap();
        let all = Contributions::new(200, folder.path());
        let add = |number: u32| all.add(Contribution::failure(number.to_string())).unwrap();
        let keys: Vec<_> = (0..100).chain(0..100).map(add).collect();
        assert!(all.shelf().bytes.is_rolled() && all.shelf().slots.len() == 100);
        for (number, key) in keys.iter().enumerate() {
            assert_eq!(all.get(key).unwrap().analysis.problems, [(number % 100).to_string()]);
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
