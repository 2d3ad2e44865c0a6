//! The one reader of TableGen. It makes a tree with places, whatever mistakes the text has.
//!
//! A caller picks the tokens with [`all_branches`] or [`taken_branches`], and gives them to
//! [`parse`]. The grammar is that of the TableGen Programmer's Reference.

mod parser;
mod preprocessor;
mod records;
mod statements;
pub mod tree;
mod values;

pub use preprocessor::{Conditionals, all_branches, includes, taken_branches};
pub use statements::parse;
