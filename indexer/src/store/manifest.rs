//! The one file that says what an index consists of.

use std::fs;
use std::io::ErrorKind;

use serde::{Deserialize, Serialize};

use super::BlobId;
use super::layout::{Area, Layout, PartId, sync_folder, write_synced};
use crate::error::{AtPath, Error, Result};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// Grows whenever an answer may change.
    pub generation: u64,
    pub next_blob: BlobId,
    pub next_part: PartId,
    pub packs: Vec<PartId>,
    pub terms: Vec<PartId>,
    /// In the order of their names, with numbers compared as numbers.
    pub trees: Vec<TreeRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeRecord {
    pub name: String,
    pub catalog: PartId,
    /// Nanoseconds since 1970.
    pub indexed_at: i64,
    pub origin: crate::Origin,
}

impl Manifest {
    pub fn empty() -> Self {
        Self {
            format: FORMAT,
            generation: 0,
            next_blob: 0,
            next_part: 0,
            packs: vec![],
            terms: vec![],
            trees: vec![],
        }
    }

    pub fn read(layout: &Layout) -> Result<Self> {
        #[derive(Deserialize)]
        struct Format {
            format: u32,
        }
        let path = layout.manifest();
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Err(Error::NoIndex(layout.root.clone()));
            }
            read => read.at(&path)?,
        };
        match serde_json::from_slice::<Format>(&bytes).damaged(&path)?.format {
            FORMAT => serde_json::from_slice(&bytes).damaged(&path),
            found => Err(Error::UnknownFormat { path: layout.root.clone(), found }),
        }
    }

    /// The commit point. Everything that the manifest names must be on disk already.
    pub fn publish(&self, layout: &Layout) -> Result<()> {
        let next = layout.next_manifest();
        write_synced(&next, &serde_json::to_vec_pretty(self).at(&next)?)?;
        fs::rename(&next, layout.manifest()).at(&next)?;
        sync_folder(&layout.root)
    }

    pub fn parts(&self) -> impl Iterator<Item = (Area, PartId)> {
        let packs = self.packs.iter().map(|&id| (Area::Packs, id));
        let terms = self.terms.iter().map(|&id| (Area::Terms, id));
        packs.chain(terms).chain(self.trees.iter().map(|tree| (Area::Catalogs, tree.catalog)))
    }
}
