//! Which blobs hold which words and symbols.

mod tantivy;

pub use self::tantivy::*;
