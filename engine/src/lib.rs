//! Internal to Concord: answers questions about an index. Every front comes through [`Engine`].
//!
//! All policy is here, so a front only translates. The types of the layers below that an answer
//! holds are exported again, and a front needs no other crate to read an index.

mod browse;
mod cache;
mod changes;
mod completion;
mod cores;
mod drafts;
mod engine;
mod error;
mod evaluations;
mod file;
mod hints;
mod history;
mod includes;
mod index;
pub mod limits;
mod line;
mod matching;
mod paste;
mod popularity;
mod qualified;
pub mod query;
mod records;
#[doc(hidden)]
pub mod released;
mod sample;
mod search;
mod signature;
mod similarity;
mod suggest;
mod typed;
mod xref;

pub use browse::{Annotations, Definition, FolderEntry, IncludeLink, OutlineSymbol};
pub use changes::file::{FileChange, FileDiff, FileVersions};
pub use changes::folder::{FolderDiff, FolderQuery};
pub use changes::line_map::LineMap;
pub use changes::lines::{DIFF_TIME, check_comparable, compare};
pub use changes::patch::Outcome;
pub use changes::sightings::Sighting;
pub use changes::symbol::{Excerpt, Part, SymbolDiff, SymbolPair};
pub use completion::Completion;
pub use concord_indexer::git;
pub use concord_languages::{Content, Language, syntax};
pub use concord_model::{
    Basis, Budget, Categories, Error as IndexError, FileId, History, Kind, LineIndex, MemoryLimits,
    Name, Note, NoteKind, OutOfTime, Place, Shortage, Usage, heap, words,
};
pub use concord_store::{Draft, File, Tree, is_address};
pub use engine::Engine;
pub use error::{Error, Result};
pub use file::{FileExt, block_text, within};
pub use line::Line;
pub use paste::{Lead, Leads, Target, TargetKind};
pub use query::Query;
pub use records::answer::{BitField, BitKind, Gap, Pattern, Record, RecordField, ValueText};
pub use sample::Sample;
pub use search::{
    Facet, FacetChoice, Fold, FoldedFile, Matches, Options, Order, Page, Paging, Row, Rows,
};
pub use suggest::Suggestion;
pub use typed::{Reading, Typed};
pub use xref::call_path::{CallPath, Step};
pub use xref::calls::{Call, CallQuery, CallSummary, Calls, Direction};
pub use xref::descendants::Descendants;
pub use xref::description::Description;
pub use xref::entity::Entity;
pub use xref::finder::FileFilter;
pub use xref::hierarchy::{Class, Hierarchy};
pub use xref::lookup::{SymbolQuery, without_constructors};
pub use xref::references::{Reference, ReferenceQuery, References, Total};
pub use xref::relations::{Relations, Relative};
pub use xref::resolution::{Jump, Resolution};
pub use xref::sites::{Location, Site};
pub use xref::versions::{Change, Version};
