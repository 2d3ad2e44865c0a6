//! Which blobs hold which words and symbols.

mod keys;
mod tantivy;

pub use self::tantivy::*;
