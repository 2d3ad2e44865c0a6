//! Turns source trees into an index, and reads an index back.
//!
//! [`index_sources`] and [`remove_tree`] write; [`Snapshot`] reads. This crate knows nothing of
//! queries or HTTP.

pub mod analysis;
mod contents;
pub mod git;
mod includes;
mod language;
pub mod limits;
mod link;
mod pipeline;
mod report;
mod source;
mod sync;
pub mod syntax;
mod text;
pub mod toml_file;
mod traits;

pub use concord_model::{
    BlobId, BlobSet, Error, FileId, FileSet, History, LineIndex, Note, NoteKind, Occurrence,
    Origin, Result, Traits, shared_folders, words,
};
pub use concord_store::{
    Blob, Block, File, Fragment, ListEntry, Placement, Postings, Snapshot, SymbolTerm, Terms, Tree,
    Verdict, Word, verify,
};
pub use includes::included;
pub use language::Language;
#[cfg(feature = "fuzzing")]
pub use link::{STACK_BYTES, evaluate_alone, expand_alone};
pub use pipeline::{Progress, Silent, index_sources, remove_tree, repair};
pub use report::{Failure, Report, TreeReport};
pub use source::repository_of;
pub use source::{Source, SourceOptions};
pub use sync::{Config, sync};
