//! Turns source trees into an index, and reads an index back.
//!
//! [`index_sources`] and [`remove_tree`] write; [`Snapshot`] reads. This crate knows nothing of
//! queries or HTTP.

mod contents;
pub mod git;
pub mod limits;
mod link;
mod pipeline;
mod report;
mod source;
mod sync;
mod text;
pub mod toml_file;
mod traits;

pub use concord_languages::{Language, syntax};
#[cfg(feature = "fuzzing")]
pub use concord_languages::{cpp::expand_alone, link::STACK_BYTES, tablegen::evaluate_alone};
pub use concord_model::{
    BlobId, BlobSet, Error, FileId, FileSet, History, LineIndex, Note, NoteKind, Occurrence,
    Origin, Result, Traits, shared_folders, words,
};
pub use concord_store::{
    Blob, Block, File, Fragment, ListEntry, Placement, Postings, Snapshot, SymbolTerm, Terms, Tree,
    Verdict, Word, verify,
};
pub use pipeline::{Progress, Silent, index_sources, remove_tree, repair};
pub use report::{Failure, Report, TreeReport};
pub use source::repository_of;
pub use source::{Source, SourceOptions};
pub use sync::{Config, sync};

/// The symbols of one file.
pub mod analysis {
    pub use concord_languages::cpp::analyse as cpp;
    pub use concord_languages::tablegen;
    pub use concord_model::{
        Analysis, Arity, Flags, Functions, Include, IncludePlace, Kind, MacroUse, Name, Needs,
        Role, Step, Symbol,
    };

    pub fn analyse(text: &str, language: crate::Language) -> Analysis {
        language.analyse(text)
    }
}
