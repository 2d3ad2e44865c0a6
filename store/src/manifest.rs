//! The one file that says what an index consists of.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use concord_model::{AtPath, BlobId, Error, Origin, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::layout::{Area, Layout, PartId};
use crate::objects::disk;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    /// Of `index`, as it is spelled.
    checksum: u32,
    index: Box<RawValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeRecord {
    pub name: String,
    pub catalog: PartId,
    /// Nanoseconds since 1970.
    pub indexed_at: i64,
    pub origin: Origin,
}

impl Manifest {
    pub fn empty(analyser: u16) -> Self {
        Self {
            analyser,
            generation: 0,
            next_blob: BlobId(0),
            next_part: 0,
            packs: vec![],
            terms: vec![],
            trees: vec![],
            checksums: BTreeMap::new(),
        }
    }

    pub fn read(layout: &Layout) -> Result<Self> {
        // The spare is written second, so it is looked for first.
        let has_spare = layout.spare_manifest().exists();
        match Self::read_file(layout, &layout.manifest()) {
            Err(Error::NoIndex(_)) if has_spare => Err("it is missing").damaged(&layout.manifest()),
            read => read,
        }
    }

    pub fn read_spare(layout: &Layout) -> Result<Self> {
        Self::read_file(layout, &layout.spare_manifest())
    }

    fn read_file(layout: &Layout, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        let bytes = match fs::read(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Err(Error::NoIndex(layout.root.clone()));
            }
            read => read.at(path)?,
        };
        let found = serde_json::from_slice::<Format>(&bytes).damaged(path)?.format;
        if found != FORMAT {
            return Err(Error::UnknownFormat { path: layout.root.clone(), found });
        }
        let Envelope { checksum, index, .. } = serde_json::from_slice(&bytes).damaged(path)?;
        if crc32fast::hash(index.get().as_bytes()) != checksum {
            return Err("its checksum is wrong").damaged(path);
        }
        serde_json::from_str(index.get()).damaged(path)
    }

    /// The commit point. Everything that the manifest names must be on disk already.
    pub fn publish(&self, layout: &Layout) -> Result<()> {
        self.replace(layout, &layout.manifest())
    }

    /// Brings the spare up to this manifest, which must be the published one.
    pub fn keep_spare(&self, layout: &Layout) -> Result<()> {
        if Self::read_spare(layout).is_ok_and(|spare| spare == *self) {
            return Ok(());
        }
        // A run may have been killed between its rename and its sync.
        disk::sync_folder(&layout.root)?;
        self.replace(layout, &layout.spare_manifest())
    }

    fn replace(&self, layout: &Layout, path: &Path) -> Result<()> {
        let next = layout.next_manifest();
        let index = serde_json::to_string_pretty(self).and_then(RawValue::from_string).at(&next)?;
        let checksum = crc32fast::hash(index.get().as_bytes());
        let envelope = Envelope { format: FORMAT, checksum, index };
        disk::write_synced(&next, &serde_json::to_vec(&envelope).at(&next)?)?;
        disk::rename(&next, path)?;
        disk::sync_folder(&layout.root)
    }

    pub fn parts(&self) -> impl Iterator<Item = (Area, PartId)> {
        let packs = self.packs.iter().map(|&id| (Area::Packs, id));
        let terms = self.terms.iter().map(|&id| (Area::Terms, id));
        packs.chain(terms).chain(self.trees.iter().map(|tree| (Area::Catalogs, tree.catalog)))
    }
}
