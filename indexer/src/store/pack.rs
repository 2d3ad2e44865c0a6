//! A file of blob records, followed by a table of them and the table's length.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::layout::{Area, Layout, PartId, decode, encode, map};
use super::{Blob, BlobFacts, BlobId};
use crate::error::{AtPath, Result};

#[derive(Serialize, Deserialize)]
pub struct Slot {
    pub id: BlobId,
    pub facts: BlobFacts,
    offset: u64,
    pub length: u32,
}

pub struct PackWriter {
    id: PartId,
    path: PathBuf,
    file: BufWriter<File>,
    slots: Vec<Slot>,
    length: u64,
}

impl PackWriter {
    pub fn create(layout: &Layout, id: PartId) -> Result<Self> {
        let path = layout.part(Area::Packs, id);
        let file = BufWriter::with_capacity(1 << 18, File::create(&path).at(&path)?);
        Ok(Self { id, path, file, slots: Vec::new(), length: 0 })
    }

    pub fn append(&mut self, id: BlobId, facts: BlobFacts, record: &[u8]) -> Result<()> {
        self.slots.push(Slot { id, facts, offset: self.length, length: record.len() as u32 });
        self.length += record.len() as u64;
        self.file.write_all(record).at(&self.path)
    }

    pub fn finish(mut self) -> Result<PartId> {
        let mut write_table = || {
            let table = encode(&self.slots)?;
            self.file.write_all(&table)?;
            self.file.write_all(&(table.len() as u32).to_le_bytes())?;
            self.file.flush()?;
            self.file.get_ref().sync_all()
        };
        write_table().at(&self.path)?;
        Ok(self.id)
    }
}

pub struct Pack {
    pub id: PartId,
    pub slots: Vec<Slot>,
    path: PathBuf,
    bytes: Mmap,
}

impl Pack {
    pub fn open(layout: &Layout, id: PartId) -> Result<Self> {
        let path = layout.part(Area::Packs, id);
        let bytes = map(&path)?;
        let table = bytes.split_last_chunk().and_then(|(rest, &length)| {
            rest.get(rest.len().checked_sub(u32::from_le_bytes(length) as usize)?..)
        });
        let slots = decode(table.ok_or("its table is missing").damaged(&path)?).damaged(&path)?;
        Ok(Self { id, slots, path, bytes })
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn record(&self, slot: &Slot) -> Result<&[u8]> {
        let start = slot.offset as usize;
        self.bytes
            .get(start..start + slot.length as usize)
            .ok_or("it is cut short")
            .damaged(&self.path)
    }

    pub fn blob(&self, slot: &Slot) -> Result<Blob<'_>> {
        Blob::open(self.record(slot)?, &self.path)
    }
}
