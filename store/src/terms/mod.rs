//! Which blobs hold which words and symbols. This is all that knows Tantivy.
//!
//! There is one document for each blob, with no path, tree or position in it. A *part* is a
//! Tantivy index of one segment that is never changed, with a list of its words beside it.

mod keys;
mod reader;
mod vocabulary;
mod writer;

use std::path::Path;

use concord_model::{AtPath, BlobId, Result};
pub use reader::{Fragment, Placement, Postings, SymbolTerm, Terms, Word};
use tantivy::schema::{BytesOptions, FAST, Field, Schema};
use tantivy::{Index, Segment, SegmentReader};
pub(super) use writer::{TermsWriter, merge};

const BLOB_COLUMN: &str = "blob";
const BLOB: Field = Field::from_field_id(0);
const WORDS: Field = Field::from_field_id(1);
const SYMBOLS: Field = Field::from_field_id(2);

fn schema() -> Schema {
    let mut schema = Schema::builder();
    schema.add_u64_field(BLOB_COLUMN, FAST);
    // As bytes, terms pass through no tokenizer.
    schema.add_bytes_field("words", BytesOptions::default().set_indexed());
    schema.add_bytes_field("symbols", BytesOptions::default().set_indexed());
    schema.build()
}

struct OpenSegment {
    segment: Segment,
    reader: SegmentReader,
    /// The blob of each document.
    blobs: Vec<BlobId>,
}

/// Opens a part without an `IndexReader`, which would write a lock file.
fn open_segment(folder: &Path) -> Result<OpenSegment> {
    let index = Index::open_in_dir(folder).damaged(folder)?;
    let segment = index
        .searchable_segments()
        .damaged(folder)?
        .pop()
        .ok_or("it has no segment")
        .damaged(folder)?;
    let reader = SegmentReader::open(&segment).damaged(folder)?;
    let column = reader.fast_fields().u64(BLOB_COLUMN).damaged(folder)?;
    let blobs = column.values.iter().map(|blob| BlobId(blob as u32)).collect();
    Ok(OpenSegment { segment, reader, blobs })
}
