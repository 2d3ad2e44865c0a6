//! The one segment of a part, and its fields.

use std::io;
use std::path::Path;

use concord_model::{AtPath, BlobId, Result};
use tantivy::schema::{BytesOptions, FAST, Field, Schema};
use tantivy::{Index, Segment, SegmentReader};

use super::errors::unwrapped;

const BLOB_COLUMN: &str = "blob";
/// A document's blob.
pub const BLOB: Field = Field::from_field_id(0);
/// The keys of its words.
pub const WORDS: Field = Field::from_field_id(1);
/// The keys of its symbols, and of their bases.
pub const SYMBOLS: Field = Field::from_field_id(2);

/// The fields, in the order of their numbers.
pub fn schema() -> Schema {
    let mut schema = Schema::builder();
    schema.add_u64_field(BLOB_COLUMN, FAST);
    // As bytes, terms pass through no tokenizer.
    schema.add_bytes_field("words", BytesOptions::default().set_indexed());
    schema.add_bytes_field("symbols", BytesOptions::default().set_indexed());
    schema.build()
}

/// A part's segment, opened.
pub struct OpenSegment {
    pub segment: Segment,
    pub reader: SegmentReader,
    /// The blob of each document.
    pub blobs: Vec<BlobId>,
}

/// Opens a part without an `IndexReader`, which would write a lock file.
///
/// No failure is called damage here. Tantivy reports a file that it may not read as missing, so
/// only the part's checksum can tell.
pub fn open_segment(folder: &Path) -> Result<OpenSegment> {
    open(folder).map_err(unwrapped).at(folder)
}

fn open(folder: &Path) -> tantivy::Result<OpenSegment> {
    let segment = Index::open_in_dir(folder)?.searchable_segments()?.pop();
    let segment = segment.ok_or_else(|| io::Error::other("it has no segment"))?;
    let reader = SegmentReader::open(&segment)?;
    let column = reader.fast_fields().u64(BLOB_COLUMN)?;
    let blobs = column.values.iter().map(|blob| BlobId(blob as u32)).collect();
    Ok(OpenSegment { segment, reader, blobs })
}
