//! Which blobs hold which words and symbols. This is all that knows Tantivy.
//!
//! There is one document for each blob, with no path, tree or position in it. A *part* is a
//! Tantivy index of one segment that is never changed, with a list of its words beside it.

mod reader;
mod segment;
mod vocabulary;
mod writer;

pub use reader::{Fragment, Placement, Postings, SymbolTerm, Terms, Word};
pub use writer::{TermsWriter, merge};
