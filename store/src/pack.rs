//! An object of blob records, followed by a table of them and the table's length.

use std::path::PathBuf;

use concord_model::{AtPath, BlobId, Result};
use serde::{Deserialize, Serialize};

use crate::codec::{decode, encode};
use crate::facts::BlobFacts;
use crate::layout::{Area, PartId};
use crate::objects::{NewObject, Object};
use crate::storage::Storage;

const TRAILER_BYTES: u32 = size_of::<u32>() as u32;

/// One row of a pack's table.
#[derive(Serialize, Deserialize)]
pub struct Slot {
    pub id: BlobId,
    pub facts: BlobFacts,
    pub offset: u64,
    pub length: u32,
    pub header_length: u32,
}

/// One blob as it is stored.
pub struct Record {
    pub bytes: Vec<u8>,
    pub header_length: u32,
}

/// A pack that is being written.
pub struct PackWriter {
    id: PartId,
    path: PathBuf,
    object: Box<dyn NewObject>,
    slots: Vec<Slot>,
    length: u64,
}

impl PackWriter {
    /// Starts the part `id`.
    pub fn create(storage: &Storage, id: PartId) -> Result<Self> {
        let key = Area::Packs.part(id);
        let (path, object) = (storage.path(&key), storage.objects.create(&key)?);
        Ok(Self { id, path, object, slots: Vec::new(), length: 0 })
    }

    /// Adds one blob.
    pub fn append(&mut self, id: BlobId, facts: BlobFacts, record: &Record) -> Result<()> {
        let (length, header_length) = (record.bytes.len() as u32, record.header_length);
        self.slots.push(Slot { id, facts, offset: self.length, length, header_length });
        self.length += u64::from(length);
        self.object.write(&record.bytes)
    }

    /// Writes the table.
    pub fn finish(mut self) -> Result<PartId> {
        let table = encode(&self.slots).at(&self.path)?;
        self.object.write(&table)?;
        self.object.write(&(table.len() as u32).to_le_bytes())?;
        self.object.finish().map(|()| self.id)
    }
}

/// A pack, opened.
pub struct Pack {
    pub id: PartId,
    pub slots: Vec<Slot>,
    pub size: u64,
    pub path: PathBuf,
    object: Box<dyn Object>,
}

impl Pack {
    /// Reads the table of the part `id`.
    pub fn open(storage: &Storage, id: PartId) -> Result<Self> {
        let key = Area::Packs.part(id);
        let path = storage.path(&key);
        let object = storage.objects.open(&key)?.ok_or("it is missing").damaged(&path)?;
        let size = object.size();
        let mut pack = Self { id, slots: Vec::new(), size, path, object };
        let end = size.saturating_sub(TRAILER_BYTES.into());
        let length = pack.read(end, TRAILER_BYTES)?.try_into().map_or(0, u32::from_le_bytes);
        let table = pack.read(end.saturating_sub(length.into()), length)?;
        pack.slots = decode(&table).damaged(&pack.path)?;
        Ok(pack)
    }

    /// Reads a range of its bytes.
    pub fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
        if offset.saturating_add(length.into()) > self.size {
            return Err("it is cut short").damaged(&self.path);
        }
        let mut bytes = vec![0; length as usize];
        self.object.read_at(offset, &mut bytes).damaged(&self.path)?;
        Ok(bytes)
    }

    /// Reads all that it has of one blob.
    pub fn record(&self, slot: &Slot) -> Result<Record> {
        Ok(Record {
            bytes: self.read(slot.offset, slot.length)?,
            header_length: slot.header_length,
        })
    }
}
