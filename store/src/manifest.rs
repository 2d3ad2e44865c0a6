//! The one file that says what an index consists of.

use std::collections::BTreeMap;

use concord_model::{AtPath, BlobId, Error, Origin, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::families::{Standing, standings};
use crate::layout::{Area, MANIFEST, PartId, SPARE_MANIFEST};
use crate::storage::Storage;

/// The format that is written. Each earlier one is still read.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    /// Of `index`, as it is spelled.
    checksum: u32,
    index: Box<RawValue>,
}

/// One state of an index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// No part is in a later format than this.
    #[serde(skip)]
    pub format: u32,
    /// The version of the analysers that read the contents.
    pub analyser: u16,
    /// Grows whenever an answer may change.
    pub generation: u64,
    pub next_blob: BlobId,
    pub next_part: PartId,
    pub packs: Vec<PartId>,
    pub terms: Vec<PartId>,
    /// In the order of their names, with numbers compared as numbers.
    pub trees: Vec<TreeRecord>,
    /// Of all the bytes of each part.
    pub checksums: BTreeMap<PartId, u32>,
    /// The published manifest that this one is or derives from, as it is stored.
    #[serde(skip)]
    pub published: Option<Vec<u8>>,
}

/// What the manifest keeps of one tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeRecord {
    pub name: String,
    pub catalog: PartId,
    /// Nanoseconds since 1970.
    pub indexed_at: i64,
    pub origin: Origin,
}

impl Manifest {
    /// The manifest of a new index.
    pub fn empty(analyser: u16) -> Self {
        Self {
            format: FORMAT,
            analyser,
            generation: 0,
            next_blob: BlobId(0),
            next_part: 0,
            packs: vec![],
            terms: vec![],
            trees: vec![],
            checksums: BTreeMap::new(),
            published: None,
        }
    }

    /// The published manifest.
    pub fn read(storage: &Storage) -> Result<Self> {
        // The spare is written second, so it is looked for first.
        let has_spare = storage.objects.changed(SPARE_MANIFEST)?.is_some();
        match Self::read_at(storage, MANIFEST) {
            Err(Error::NoIndex(_)) if has_spare => {
                Err("it is missing").damaged(&storage.path(MANIFEST))
            }
            read => read,
        }
    }

    /// The copy of the published manifest, or of the one before it.
    pub fn read_spare(storage: &Storage) -> Result<Self> {
        Self::read_at(storage, SPARE_MANIFEST)
    }

    /// The published manifest that this one derives from.
    pub fn as_published(&self, storage: &Storage) -> Result<Self> {
        Self::parse(storage, MANIFEST, self.published.clone().unwrap_or_default())
    }

    fn read_at(storage: &Storage, key: &str) -> Result<Self> {
        let bytes = storage.read(key)?.ok_or_else(|| Error::NoIndex(storage.root.clone()))?;
        Self::parse(storage, key, bytes)
    }

    fn parse(storage: &Storage, key: &str, bytes: Vec<u8>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        let path = &storage.path(key);
        let found = serde_json::from_slice::<Format>(&bytes).damaged(path)?.format;
        if !(1..=FORMAT).contains(&found) {
            return Err(Error::UnknownFormat { path: storage.root.clone(), found });
        }
        let Envelope { checksum, index, .. } = serde_json::from_slice(&bytes).damaged(path)?;
        if crc32fast::hash(index.get().as_bytes()) != checksum {
            return Err("its checksum is wrong").damaged(path);
        }
        let manifest = serde_json::from_str(index.get()).damaged(path)?;
        Ok(Self { format: found, published: Some(bytes), ..manifest })
    }

    /// The commit point. Everything that the manifest names must be stored already.
    ///
    /// Fails if another writer has published since the manifest that this one derives from.
    pub fn publish(&mut self, storage: &Storage) -> Result<()> {
        let bytes = self.to_bytes().at(&storage.root)?;
        if !replace(storage, MANIFEST, self.published.as_deref(), &bytes)? {
            return Err(Error::Locked(storage.root.clone()));
        }
        self.published = Some(bytes);
        Ok(())
    }

    /// The manifest as it is stored.
    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        let index = RawValue::from_string(serde_json::to_string_pretty(self)?)?;
        let checksum = crc32fast::hash(index.get().as_bytes());
        serde_json::to_vec(&Envelope { format: self.format, checksum, index })
    }

    /// Brings the spare up to the published manifest. On a full disk there may be none afterwards.
    pub fn keep_spare(&self, storage: &Storage) -> Result<()> {
        let spare = storage.read(SPARE_MANIFEST)?;
        let Some(published) = self.published.as_ref().filter(|_| spare != self.published) else {
            return Ok(());
        };
        match replace(storage, SPARE_MANIFEST, spare.as_deref(), published) {
            Err(error) if !error.is_disk_full() => Err(error),
            _ => Ok(()),
        }
    }

    /// Puts its trees in their order.
    pub fn sort_trees(&mut self) {
        self.trees.sort_by(|a, b| natord::compare(&a.name, &b.name).then(a.name.cmp(&b.name)));
    }

    /// Where each of its trees stands among the others.
    pub fn standings(&self) -> Vec<Standing> {
        standings(self.trees.iter().map(|tree| (&tree.name[..], &tree.origin)))
    }

    /// All the parts that it names.
    pub fn parts(&self) -> impl Iterator<Item = (Area, PartId)> {
        let packs = self.packs.iter().map(|&id| (Area::Packs, id));
        let terms = self.terms.iter().map(|&id| (Area::Terms, id));
        packs.chain(terms).chain(self.trees.iter().map(|tree| (Area::Catalogs, tree.catalog)))
    }
}

/// Replaces a manifest. On a full disk the spare gives up its room, so that trees can be removed.
fn replace(storage: &Storage, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
    match storage.objects.replace(key, expected, bytes) {
        // The spare is needed for as long as the manifest is damaged.
        Err(error) if error.is_disk_full() && Manifest::read(storage).is_ok() => {
            storage.objects.delete(SPARE_MANIFEST)?;
            storage.objects.replace(key, expected.filter(|_| key != SPARE_MANIFEST), bytes)
        }
        outcome => outcome,
    }
}
