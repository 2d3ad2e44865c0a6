//! An object of blob records, followed by a table of them and the table's length.
//!
//! The table is the slots, and then the base of each. In format 1 it ends after the slots.

use std::io;
use std::path::PathBuf;

use concord_model::{AtPath, BlobId, Result};
use serde::{Deserialize, Serialize};

use crate::codec::{decompress, encode, from_bytes};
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
    /// The blob that it is a difference from. It is here so that both can be fetched at once.
    #[serde(skip)]
    pub base: Option<BlobId>,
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
    pub slots: Vec<Slot>,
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
    pub fn append(
        &mut self,
        id: BlobId,
        facts: BlobFacts,
        base: Option<BlobId>,
        record: &Record,
    ) -> Result<()> {
        let (length, header_length) = (record.bytes.len() as u32, record.header_length);
        self.slots.push(Slot { id, facts, offset: self.length, length, header_length, base });
        self.length += u64::from(length);
        self.object.write(&record.bytes)
    }

    /// Writes the table.
    pub fn finish(mut self) -> Result<PartId> {
        let bases: Vec<_> = self.slots.iter().map(|slot| slot.base).collect();
        let table = encode(&(&self.slots, bases)).at(&self.path)?;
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
        pack.slots = read_table(&table).damaged(&pack.path)?;
        Ok(pack)
    }

    /// One that is stored nowhere, and holds just the record in `bytes`.
    pub fn in_memory(id: PartId, slot: Slot, bytes: Vec<u8>) -> Self {
        let (size, path) = (bytes.size(), PathBuf::new());
        Self { id, slots: vec![slot], size, path, object: Box::new(bytes) }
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

fn read_table(frame: &[u8]) -> io::Result<Vec<Slot>> {
    let table = decompress(frame)?;
    let (mut slots, bases) =
        postcard::take_from_bytes::<Vec<Slot>>(&table).map_err(io::Error::other)?;
    if !bases.is_empty() {
        let bases: Vec<_> = from_bytes(bases)?;
        slots.iter_mut().zip(bases).for_each(|(slot, base)| slot.base = base);
    }
    Ok(slots)
}
