//! Turns source trees into an index, and reads an index back.
//!
//! [`index_folders`] and [`remove_tree`] write; [`Snapshot`] reads. This crate knows nothing of
//! queries or HTTP.

pub mod analysis;
mod error;
mod language;
pub mod limits;
mod link;
mod pipeline;
mod report;
mod source;
mod store;
pub mod syntax;
mod text;
mod traits;
pub mod words;

pub use error::{Error, Result};
pub use language::Language;
pub use pipeline::{Progress, Silent, index_folders, remove_tree};
pub use report::{Note, NoteKind, Report, TreeReport};
pub use source::{Folder, FolderOptions};
pub use store::{
    Blob, BlobId, BlobSet, Block, File, FileId, FileSet, Fragment, ListEntry, Occurrence,
    Placement, Postings, Snapshot, SymbolTerm, Terms, Tree, Verdict, Word, shared_folders, verify,
};
pub use text::LineStarts;
pub use traits::Traits;
