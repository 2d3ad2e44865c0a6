//! Loads the terms of a part into OpenSearch, and tells whether they are all still there.

use std::sync::mpsc::sync_channel;

use concord_model::{AtPath, BlobId, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::blocks::{Block, mappings, of_parts};
use super::opensearch::OpenSearch;
use crate::layout::PartId;
use crate::terms::{Field, Tantivy};

/// Documents in one bulk write, which comes to a few megabytes.
const BULK_DOCUMENTS: usize = 1000;

/// What a reader must know of a part that is in OpenSearch.
#[derive(Serialize, Deserialize)]
pub struct Loaded {
    pub blobs: Vec<BlobId>,
    pub documents: usize,
}

/// A search that counts the documents of `parts`.
pub fn counting(parts: impl Iterator<Item = PartId>) -> Value {
    json!({ "size": 0, "track_total_hits": true, "query": of_parts(parts) })
}

/// The total of a search's `hits`.
pub fn total(hits: &Value) -> usize {
    hits["total"]["value"].as_u64().unwrap_or(0) as usize
}

/// Loads the part `id` of `local`. It is searchable once this returns.
pub fn load(search: &OpenSearch, local: &Tantivy, id: PartId) -> Result<Loaded> {
    search.create(&mappings())?;
    let mut documents = 0;
    let blobs = std::thread::scope(|scope| {
        // One bulk is made while the last is on its way.
        let (sender, bulks) = sync_channel(1);
        let sending = scope.spawn(|| bulks.into_iter().try_for_each(|bulk| search.put_all(bulk)));
        let (mut block, mut latest, mut bulk) = (Block::default(), Field::Words, Vec::new());
        let mut end = |block: Block, field, is_last: bool| {
            if !block.is_empty() {
                bulk.push(block.document(id, documents, field).at(&local.0)?);
                documents += 1;
            }
            match bulk.len() == BULK_DOCUMENTS || (is_last && !bulk.is_empty()) {
                true => sender
                    .send(std::mem::take(&mut bulk))
                    .map_err(|_| search.failure("a write failed")),
                false => Ok(()),
            }
        };
        let blobs = local.for_each_term(id, &mut |field, key, blobs| {
            if field != latest || block.is_full_for(key, blobs) {
                end(std::mem::take(&mut block), std::mem::replace(&mut latest, field), false)?;
            }
            block.push(key, blobs);
            Ok(())
        });
        let blobs = blobs.and_then(|blobs| end(block, latest, true).map(|()| blobs));
        drop(sender);
        sending.join().expect("sending does not panic").and(blobs)
    })?;
    search.refresh()?;
    match total(&search.search(&[counting([id].into_iter())])?[0]) {
        found if found == documents => Ok(Loaded { blobs, documents }),
        found => Err(search.failure(&format!("it kept {found} of {documents} documents"))),
    }
}
