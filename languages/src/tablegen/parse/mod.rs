//! Reads TableGen into a tree.

mod statements;
pub mod tree;
mod values;

pub use statements::parse;
