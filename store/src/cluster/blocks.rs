//! Terms as OpenSearch's documents.
//!
//! A document is a run of one part's terms, in their order. It is found by their names, or by the
//! grams of those, and holds their keys and their lists of blobs. So one round trip gives all that
//! is asked of a name, however many files have it.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use concord_model::BlobId;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::codec::{decode, encode};
use crate::layout::PartId;
use crate::terms::{Field, Keys, name_of};

/// A block ends once its terms take about this many bytes.
const BLOCK_BYTES: usize = 2000;
/// In characters. A name's last grams are shorter, and end with [`END`].
const GRAM: usize = 4;
/// No word has this in it.
const END: char = '$';
/// A piece is sought by no more of its grams than this, which is far below the limit on clauses.
const SOUGHT_GRAMS: usize = 12;
/// OpenSearch bounds the length of a prefix, so only this many bytes of one are sent.
const PREFIX_BYTES: usize = 200;

/// A key, and the blobs that have it.
pub type Term = (Vec<u8>, Arc<[BlobId]>);

/// How the fields of a document are indexed.
pub fn mappings() -> Value {
    let found_by = json!({ "type": "keyword", "doc_values": false });
    json!({
        "dynamic": "strict",
        "_source": { "includes": ["terms"] },
        "properties": {
            "part": { "type": "keyword" },
            "number": { "type": "integer" },
            "field": found_by,
            "words": found_by,
            "symbols": found_by,
            "grams": { "type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": false },
            "terms": { "type": "binary" },
        },
    })
}

fn name_of_field(field: Field) -> &'static str {
    match field {
        Field::Words => "words",
        Field::Symbols => "symbols",
    }
}

/// The terms of a document, as they are gathered.
#[derive(Default)]
pub struct Block {
    /// Each blob is given as the step from the one before.
    terms: Vec<(Vec<u8>, Vec<u32>)>,
    bytes: usize,
}

impl Block {
    /// Whether it should end before a term of this size. A long list would slow its neighbours.
    pub fn is_full_for(&self, key: &[u8], blobs: &[BlobId]) -> bool {
        !self.terms.is_empty() && self.bytes + key.len() + blobs.len() > BLOCK_BYTES
    }

    /// Whether it has no term.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Adds a term, whose key must come after the others.
    pub fn push(&mut self, key: &[u8], blobs: &[BlobId]) {
        let blobs = [0].into_iter().chain(blobs.iter().map(|blob| blob.0).sorted_unstable());
        let steps = blobs.tuple_windows().map(|(before, blob)| blob - before).collect_vec();
        self.bytes += key.len() + steps.len();
        self.terms.push((key.into(), steps));
    }

    /// Its id and its document, as the block `number` of `part`.
    pub fn document(
        self,
        part: PartId,
        number: usize,
        field: Field,
    ) -> std::io::Result<(String, Value)> {
        let names = self.terms.iter().filter_map(|(key, _)| name_of(key)).dedup().collect_vec();
        let mut document = json!({
            "part": part.to_string(),
            "number": number,
            "field": name_of_field(field),
            name_of_field(field): names,
            "terms": BASE64_STANDARD.encode(encode(&self.terms)?),
        });
        if field == Field::Words {
            let ended = names.iter().map(|name| format!("{name}{END}")).collect_vec();
            let all = ended.iter().flat_map(|name| grams(name)).sorted_unstable().dedup();
            document["grams"] = all.collect_vec().join(" ").into();
        }
        Ok((format!("{part}-{number}"), document))
    }
}

/// The gram that starts at each character of `text`.
fn grams(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(start, _)| {
        let rest = &text[start..];
        &rest[..rest.char_indices().nth(GRAM).map_or(rest.len(), |(end, _)| end)]
    })
}

/// The terms of a search's `hit`. `None` if it is not one of our documents.
pub fn terms_of(hit: &Value) -> Option<Vec<Term>> {
    let frame = BASE64_STANDARD.decode(hit["_source"]["terms"].as_str()?).ok()?;
    let terms: Vec<(Vec<u8>, Vec<u32>)> = decode(&frame).ok()?;
    let blobs = |steps: Vec<u32>| {
        let next = |blob: &mut u32, step| {
            *blob = blob.wrapping_add(step);
            Some(BlobId(*blob))
        };
        steps.into_iter().scan(0, next).collect()
    };
    Some(terms.into_iter().map(|(key, steps)| (key, blobs(steps))).collect())
}

/// A query for the documents of `parts`.
pub fn of_parts(parts: impl Iterator<Item = PartId>) -> Value {
    json!({ "terms": { "part": parts.map(|part| part.to_string()).collect_vec() } })
}

/// A query for the documents that may have terms with such `keys`.
pub fn holding(field: Field, keys: &Keys) -> Value {
    let field = name_of_field(field);
    let starting = |start: &[u8]| match name_of(start) {
        Some(name) => json!({ "term": { field: name } }),
        None if start.is_empty() => json!({ "term": { "field": field } }),
        None => {
            let start = String::from_utf8_lossy(start);
            json!({ "prefix": { field: start[..start.floor_char_boundary(PREFIX_BYTES)] } })
        }
    };
    let piece = match keys {
        Keys::Exactly(key) => return starting(key),
        Keys::StartingWith(start) => return starting(start.as_bytes()),
        Keys::NameHolding("") | Keys::NameEndingWith("") => return starting(b""),
        Keys::NameHolding(text) => text.to_string(),
        Keys::NameEndingWith(text) => format!("{text}{END}"),
    };
    let whole = grams(&piece).filter(|gram| gram.chars().count() == GRAM).collect_vec();
    if whole.is_empty() {
        return json!({ "prefix": { "grams": piece } });
    }
    let sought = whole.iter().rev().step_by(whole.len().div_ceil(SOUGHT_GRAMS));
    json!({ "bool": { "filter": sought.map(|gram| json!({ "term": { "grams": gram } })).collect_vec() } })
}
