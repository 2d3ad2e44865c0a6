//! Internal to Concord: the plain data that all its layers share. Nothing here does I/O.

mod analysis;
mod basis;
mod budget;
mod categories;
mod error;
pub mod heap;
mod ids;
mod listing;
mod needs;
mod note;
mod origin;
mod place;
mod sets;
mod symbol;
pub mod unspaced;
mod usage;
pub mod words;

pub use analysis::{Analysis, Functions};
pub use basis::Basis;
pub use budget::{Budget, MemoryLimits, OutOfTime, Pace, Shortage};
pub use categories::Categories;
pub use error::{AtPath, Error, Result};
pub use ids::{BlobId, FileId, FileRange, Id, LanguageId};
pub use listing::{Listing, joined, shared_folders, shared_tail};
pub use needs::{Include, IncludePlace, MacroUse, Needs};
pub use note::{Note, NoteKind};
pub use origin::{History, NestedCheckout, Origin, ReplacedCommit};
pub use place::{LineIndex, Place};
pub use sets::{BlobSet, FileSet, IdSet};
pub use symbol::{Arity, Flags, Kind, Name, Role, Step, Symbol};
pub use usage::Usage;
pub use words::Occurrence;
