//! Terms in a local folder. This is all that knows Tantivy.
//!
//! A part is a Tantivy index of one segment, with an index of its words' pieces beside it. Its
//! files are mapped into memory.

mod errors;
mod grams;
mod reader;
mod segment;
mod vocabulary;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use concord_model::{BlobId, BlobSet, Result};

use super::interface::{TermReader, TermStore, TermWriter};
use crate::layout::{Area, PartId};

/// The terms of the index in this folder.
pub struct Tantivy(pub PathBuf);

impl Tantivy {
    /// Visits every term of the part `id`, in order, and gives the blobs that it has.
    pub fn for_each_term(&self, id: PartId, visit: &mut reader::VisitWhole) -> Result<Vec<BlobId>> {
        reader::Reader::for_each_term(reader::Part::open(id, self.folder(id))?, visit)
    }

    fn folder(&self, id: PartId) -> PathBuf {
        self.0.join(Area::Terms.part(id))
    }
}

impl TermStore for Tantivy {
    fn create(&self, id: PartId) -> Result<Box<dyn TermWriter>> {
        Ok(Box::new(writer::Writer::create(id, self.folder(id))?))
    }

    fn merge(&self, parts: &[PartId], used: &BlobSet, id: PartId) -> Result<()> {
        writer::merge(parts.iter().map(|&part| self.folder(part)), used, &self.folder(id))
    }

    fn open(&self, parts: &[PartId]) -> Result<Arc<dyn TermReader>> {
        let parts = parts.iter().map(|&id| reader::Part::open(id, self.folder(id)));
        Ok(Arc::new(reader::Reader(parts.collect::<Result<_>>()?)))
    }
}
