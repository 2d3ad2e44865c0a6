//! What the resolvers share: the view that they get of a tree, their answers, and their guesses.
//!
//! Names are resolved when they are asked about, from stored text and symbols.

mod codebase;
mod decl;
mod distance;
mod error;
mod guess;
mod lines;
mod meaning;
mod names;
mod records;
mod session;

pub use codebase::{Closure, Codebase, Holder, Includers, SourceFile};
pub use decl::{Decl, Family, Scopes, Symbols, Table, reachable};
pub use distance::{Distance, distance, nearest};
pub use error::Error;
pub(crate) use guess::{Clues, NEARBY_TOKENS, by_name, guess, guess_among};
pub use lines::Lines;
pub use meaning::Meaning;
pub use names::word_at;
pub(crate) use names::{names_in, names_in_code};
pub use records::{Fit, records_named, steps_named};
pub use session::{Bases, Overload, Session, Sought};
