//! Takes a compiler's answers from SCIP files, and stores them with the linked symbols of each file.
//!
//! A SCIP file is read twice, a document at a time: first for its definitions, and then for the names
//! that refer to them. Only the definitions are kept in memory.

mod import;
mod names;
mod stream;

pub use import::import;
