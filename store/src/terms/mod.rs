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
pub use interface::{Keys, Limit, Lookup, Postings, TermReader, TermStore, TermWriter, VisitTerm};
pub use keys::{Document, Field, name_of};
pub use questions::{Fragment, Placement, SymbolTerm, Terms, Word, WordQuery};
