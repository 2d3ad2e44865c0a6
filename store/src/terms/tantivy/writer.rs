//! Writes and merges parts.

use std::fs;
use std::path::{Path, PathBuf};

use concord_model::{AtPath, BlobSet, Result};
use tantivy::directory::{MmapDirectory, OwnedBytes};
use tantivy::fastfield::{AliveBitSet, write_alive_bitset};
use tantivy::indexer::merge_filtered_segments;
use tantivy::store::Compressor;
use tantivy::{BitSet, Index, IndexSettings, SingleSegmentIndexWriter, TantivyDocument};

use super::errors::unwrapped;
use super::grams;
use super::segment::{BLOB, OpenSegment, SYMBOLS, WORDS, open_segment, schema};
use crate::layout::PartId;
use crate::objects::disk;
use crate::terms::interface::TermWriter;
use crate::terms::keys::{Document, Field};

/// This only sizes Tantivy's first hash table, which grows as needed.
const INITIAL_MEMORY: usize = 3 << 20;

fn settings() -> IndexSettings {
    // Nothing is stored in documents.
    IndexSettings {
        docstore_compression: Compressor::None,
        docstore_compress_dedicated_thread: false,
        ..IndexSettings::default()
    }
}

fn create_folder(folder: &Path) -> Result<MmapDirectory> {
    disk::create_folder(folder)?;
    MmapDirectory::open(folder).map_err(unwrapped).at(folder)
}

/// Builds a segment on the calling thread.
pub struct Writer {
    id: PartId,
    folder: PathBuf,
    segment: SingleSegmentIndexWriter,
}

impl Writer {
    /// Starts the part `id` in `folder`.
    pub fn create(id: PartId, folder: PathBuf) -> Result<Self> {
        let directory = create_folder(&folder)?;
        let builder = Index::builder().schema(schema()).settings(settings());
        let segment = builder
            .single_segment_index_writer(directory, INITIAL_MEMORY)
            .map_err(unwrapped)
            .at(&folder)?;
        Ok(Self { id, folder, segment })
    }
}

impl TermWriter for Writer {
    fn add(&mut self, document: &Document) -> Result<()> {
        let mut fields = TantivyDocument::new();
        fields.add_u64(BLOB, document.blob.0.into());
        document.for_each_key(|field, key| match field {
            Field::Words => fields.add_bytes(WORDS, key),
            Field::Symbols => fields.add_bytes(SYMBOLS, key),
        });
        self.segment.add_document(fields).map_err(unwrapped).at(&self.folder)
    }

    fn memory(&self) -> usize {
        self.segment.mem_usage()
    }

    fn finish(self: Box<Self>) -> Result<PartId> {
        self.segment.finalize().map_err(unwrapped).at(&self.folder)?;
        Ok(self.id)
    }
}

/// Writes a part in `folder` from the documents of `parts` whose blobs are `used`.
pub fn merge(parts: impl Iterator<Item = PathBuf>, used: &BlobSet, folder: &Path) -> Result<()> {
    let directory = create_folder(folder)?;
    let (mut segments, mut filters) = (Vec::new(), Vec::new());
    for part in parts {
        let OpenSegment { segment, blobs, .. } = open_segment(&part)?;
        let mut alive = BitSet::with_max_value(blobs.len() as u32);
        (0..).zip(&blobs).filter(|&(_, &blob)| used.contains(blob)).for_each(|(document, _)| {
            alive.insert(document);
        });
        let mut bytes = Vec::new();
        write_alive_bitset(&alive, &mut bytes).at(folder)?;
        filters
            .push((alive.len() < blobs.len()).then(|| AliveBitSet::open(OwnedBytes::new(bytes))));
        segments.push(segment);
    }
    merge_filtered_segments(&segments, settings(), filters, directory)
        .map_err(unwrapped)
        .at(folder)?;
    drop(segments);
    let words = open_segment(folder)?.reader.inverted_index(WORDS).at(folder)?;
    grams::write(folder, words.terms())?;
    // Tantivy writes its JSON files for their owner alone, and a server may be another user.
    let usual = fs::metadata(folder.join(grams::FILE_NAME)).at(folder)?.permissions();
    for file in fs::read_dir(folder).at(folder)? {
        let file = file.at(folder)?;
        // Its hidden files serve later writers, and a part has none.
        if file.file_name().as_encoded_bytes().starts_with(b".") {
            fs::remove_file(file.path()).at(folder)?;
        } else {
            fs::set_permissions(file.path(), usual.clone()).at(folder)?;
        }
    }
    // Tantivy has synced the content of each of its files.
    disk::sync_folder(folder)?;
    folder.parent().map_or(Ok(()), disk::sync_folder)
}
