//! A file of blob records, followed by a table of them and the table's length.
//!
//! It is read and not mapped: a file that is cut short under a server then gives an error and no
//! signal, and what was read once does not stay in the process's memory.

use std::fs::File;
use std::path::PathBuf;

use concord_model::{AtPath, BlobId, Result};
use positioned_io::ReadAt;
use serde::{Deserialize, Serialize};

use crate::codec::{decode, encode};
use crate::facts::BlobFacts;
use crate::layout::{Area, Layout, PartId};
use crate::objects::disk::NewFile;

const TRAILER_BYTES: u32 = size_of::<u32>() as u32;

#[derive(Serialize, Deserialize)]
pub struct Slot {
    pub id: BlobId,
    pub facts: BlobFacts,
    pub offset: u64,
    pub length: u32,
    pub header_length: u32,
}

pub struct Record {
    pub bytes: Vec<u8>,
    pub header_length: u32,
}

pub struct PackWriter {
    id: PartId,
    file: NewFile,
    slots: Vec<Slot>,
    length: u64,
}

impl PackWriter {
    pub fn create(layout: &Layout, id: PartId) -> Result<Self> {
        let file = NewFile::create(&layout.part(Area::Packs, id))?;
        Ok(Self { id, file, slots: Vec::new(), length: 0 })
    }

    pub fn append(&mut self, id: BlobId, facts: BlobFacts, record: &Record) -> Result<()> {
        let (length, header_length) = (record.bytes.len() as u32, record.header_length);
        self.slots.push(Slot { id, facts, offset: self.length, length, header_length });
        self.length += u64::from(length);
        self.file.write(&record.bytes)
    }

    pub fn finish(mut self) -> Result<PartId> {
        let table = encode(&self.slots).at(&self.file.path)?;
        self.file.write(&table)?;
        self.file.write(&(table.len() as u32).to_le_bytes())?;
        self.file.finish().map(|()| self.id)
    }
}

pub struct Pack {
    pub id: PartId,
    pub slots: Vec<Slot>,
    pub size: u64,
    pub path: PathBuf,
    file: File,
}

impl Pack {
    pub fn open(layout: &Layout, id: PartId) -> Result<Self> {
        let path = layout.part(Area::Packs, id);
        let file = File::open(&path).damaged(&path)?;
        let size = file.metadata().at(&path)?.len();
        let mut pack = Self { id, slots: Vec::new(), size, path, file };
        let end = size.saturating_sub(TRAILER_BYTES.into());
        let length = pack.read(end, TRAILER_BYTES)?.try_into().map_or(0, u32::from_le_bytes);
        let table = pack.read(end.saturating_sub(length.into()), length)?;
        pack.slots = decode(&table).damaged(&pack.path)?;
        Ok(pack)
    }

    pub fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
        if offset.saturating_add(length.into()) > self.size {
            return Err("it is cut short").damaged(&self.path);
        }
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(offset, &mut bytes).damaged(&self.path)?;
        Ok(bytes)
    }

    pub fn record(&self, slot: &Slot) -> Result<Record> {
        Ok(Record {
            bytes: self.read(slot.offset, slot.length)?,
            header_length: slot.header_length,
        })
    }
}
