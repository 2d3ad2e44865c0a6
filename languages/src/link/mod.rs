//! What a language needs to find the symbols that take several files, such as those of macros.
//!
//! A *unit* is a root file with all that it reads. It gives *contributions*, each for one of its
//! files. The indexer decides which units need running, and stores what they give.

mod graph;
mod unit;

pub use graph::{Contents, Graph};
pub use unit::{Contribution, Digest, Linker, STACK_BYTES, Unit, digest};
