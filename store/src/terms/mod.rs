//! Which blobs hold which words and symbols.
//!
//! There is one document for each blob, with no path, tree or position in it.

mod interface;
mod keys;
mod questions;
mod tantivy;
#[cfg(test)]
mod tests;

pub use self::tantivy::Tantivy;
pub use interface::{Postings, TermStore, TermWriter};
pub use keys::Document;
pub use questions::{Fragment, Placement, SymbolTerm, Terms, Word, WordQuery};
