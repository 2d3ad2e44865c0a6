//! Writes and merges parts.

use std::fs;
use std::path::PathBuf;

use concord_model::{Analysis, AtPath, BlobId, BlobSet, Occurrence, Result, Symbol};
use rustc_hash::FxHashMap;
use tantivy::directory::{MmapDirectory, OwnedBytes};
use tantivy::fastfield::{AliveBitSet, write_alive_bitset};
use tantivy::indexer::merge_filtered_segments;
use tantivy::store::Compressor;
use tantivy::{BitSet, Index, IndexSettings, SingleSegmentIndexWriter, TantivyDocument};

use super::segment::{BLOB, OpenSegment, SYMBOLS, WORDS, open_segment, schema};
use super::vocabulary;
use crate::layout::{Area, PartId};
use crate::objects::disk;
use crate::storage::Storage;
use crate::terms::keys;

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

fn create_folder(storage: &Storage, id: PartId) -> Result<(PathBuf, MmapDirectory)> {
    let folder = storage.path(&Area::Terms.part(id));
    disk::create_folder(&folder)?;
    let directory = MmapDirectory::open(&folder).at(&folder)?;
    Ok((folder, directory))
}

/// Builds a segment on the calling thread. It can be searched once it has been through [`merge`].
pub struct TermsWriter {
    id: PartId,
    folder: PathBuf,
    segment: SingleSegmentIndexWriter,
}

impl TermsWriter {
    pub fn create(storage: &Storage, id: PartId) -> Result<Self> {
        let (folder, directory) = create_folder(storage, id)?;
        let builder = Index::builder().schema(schema()).settings(settings());
        let segment = builder.single_segment_index_writer(directory, INITIAL_MEMORY).at(&folder)?;
        Ok(Self { id, folder, segment })
    }

    pub fn memory(&self) -> usize {
        self.segment.mem_usage()
    }

    pub fn add(
        &mut self,
        blob: BlobId,
        words: &FxHashMap<&str, Occurrence>,
        analysis: &Analysis,
    ) -> Result<()> {
        let mut document = TantivyDocument::new();
        document.add_u64(BLOB, blob.0.into());
        let mut key = Vec::new();
        for (word, &occurrence) in words {
            key.clear();
            if word.len() > keys::LONGEST_NAME {
                key.extend(keys::OVERLONG);
            } else {
                keys::write_word(&mut key, word, occurrence);
            }
            document.add_bytes(WORDS, &key);
        }
        for symbol in analysis.symbols.iter().filter(|symbol| symbol.is_named_by_lookup()) {
            let owner = analysis.scope_path(symbol).pop().unwrap_or_default();
            // The term with no name lists the blobs that have any symbol of this kind.
            for (name, owner) in [(symbol.name.as_str(), owner), ("", "")] {
                key.clear();
                keys::write_symbol(&mut key, name, symbol.role, symbol.kind, owner);
                document.add_bytes(SYMBOLS, &key);
            }
        }
        for base in analysis.outline().flat_map(Symbol::base_words) {
            key.clear();
            keys::write_base(&mut key, base);
            document.add_bytes(SYMBOLS, &key);
        }
        self.segment.add_document(document).at(&self.folder)
    }

    pub fn finish(self) -> Result<PartId> {
        self.segment.finalize().at(&self.folder)?;
        Ok(self.id)
    }
}

/// Writes the part `id` from the documents of `parts` whose blobs are `used`.
pub fn merge(storage: &Storage, parts: &[PartId], used: &BlobSet, id: PartId) -> Result<()> {
    let (folder, directory) = create_folder(storage, id)?;
    let (mut segments, mut filters) = (Vec::new(), Vec::new());
    for &part in parts {
        let OpenSegment { segment, blobs, .. } =
            open_segment(&storage.path(&Area::Terms.part(part)))?;
        let mut alive = BitSet::with_max_value(blobs.len() as u32);
        (0..).zip(&blobs).filter(|&(_, &blob)| used.contains(blob)).for_each(|(document, _)| {
            alive.insert(document);
        });
        let mut bytes = Vec::new();
        write_alive_bitset(&alive, &mut bytes).at(&folder)?;
        filters
            .push((alive.len() < blobs.len()).then(|| AliveBitSet::open(OwnedBytes::new(bytes))));
        segments.push(segment);
    }
    merge_filtered_segments(&segments, settings(), filters, directory).at(&folder)?;
    drop(segments);
    let words = open_segment(&folder)?.reader.inverted_index(WORDS).at(&folder)?;
    vocabulary::write(&folder, words.terms())?;
    // Tantivy writes its JSON files for their owner alone, and a server may be another user.
    let usual = fs::metadata(folder.join(vocabulary::FILE_NAME)).at(&folder)?.permissions();
    for file in fs::read_dir(&folder).at(&folder)? {
        let file = file.at(&folder)?;
        // Its hidden files serve later writers, and a part has none.
        if file.file_name().as_encoded_bytes().starts_with(b".") {
            fs::remove_file(file.path()).at(&folder)?;
        } else {
            fs::set_permissions(file.path(), usual.clone()).at(&folder)?;
        }
    }
    // Tantivy has synced the content of each of its files.
    disk::sync_folder(&folder)?;
    disk::sync_folder(&storage.path(Area::Terms.key()))
}
