//! What the resolvers share: the view that they get of a tree, their answers, and their guesses.
//!
//! Names are resolved when they are asked about, from stored text and symbols.

mod codebase;
mod decl;
mod distance;
mod error;
mod generated;
mod guess;
mod lines;
mod meaning;
mod named;
mod names;
mod records;
mod session;
mod words;

pub use codebase::{Closure, Codebase, Holder, Includers, ParsedFile, SourceFile};
pub use decl::{Decl, Family, Scopes, Symbols, Table, reachable};
pub use distance::{Distance, distance, nearest};
pub use error::Error;
pub use generated::made_in;
pub(crate) use guess::{Clues, NEARBY_TOKENS, by_name, guess, guess_among};
pub use lines::Lines;
pub use meaning::Meaning;
pub(crate) use named::{NamedText, covering, offset_of};
pub use names::word_at;
pub(crate) use names::{names_in, names_in_code, overlaid};
pub use records::{Fit, fit, records_named, steps_named};
pub(crate) use records::{is_shared_by_targets, may_hold_step};
pub use session::{Bases, Overload, Session, Sought};
pub(crate) use words::{TargetClues, common_folders, sort_for_test, words_named};
