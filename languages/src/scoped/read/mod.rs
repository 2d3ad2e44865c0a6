//! Makes a `Parsed` of a file, by its language's grammar and query.
//!
//! `queries/README.md` says what each capture means.

mod definitions;
mod expressions;
mod grammar;
mod matches;
mod reader;

pub use definitions::read;
pub use grammar::{Depth, Grammar};
