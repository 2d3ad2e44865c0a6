//! What is known of a blob without opening it.

use concord_model::{Categories, LanguageId};
use serde::{Deserialize, Serialize};

/// What makes two files the same to the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlobKey {
    /// Of the encoding's name and the bytes.
    pub digest: [u8; 20],
    pub language: LanguageId,
}

impl BlobKey {
    /// The key of a file that has `bytes`, read in `encoding` as `language`.
    pub fn new(bytes: &[u8], language: LanguageId, encoding: &str) -> Self {
        // The name goes last: BLAKE3 is fastest on input that starts at a chunk's edge.
        Self::of([bytes, b"\0", encoding.as_bytes()], language)
    }

    /// The key of the symbols that linking gave a file. `inputs` must determine them.
    pub fn linked(inputs: &[u8], language: LanguageId) -> Self {
        Self::of([inputs, b"\0linked"], language)
    }

    fn of<const N: usize>(parts: [&[u8]; N], language: LanguageId) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts.iter().for_each(|part| _ = hasher.update(part));
        let mut digest = [0; 20];
        hasher.finalize_xof().fill(&mut digest);
        Self { digest, language }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Marks: u8 {
        const BINARY = 1;
        const REPLACED_BYTES = 1 << 1;
        const PARTLY_ANALYSED = 1 << 2;
    }
}

/// What is known of a blob without opening it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BlobFacts {
    pub key: BlobKey,
    pub size: u32,
    pub symbols: u32,
    pub marks: Marks,
    pub categories: Categories,
}
