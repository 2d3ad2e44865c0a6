//! The languages that a few tables describe, a file each. Their names are matched by spelling,
//! but for those by which assembly and MLIR name TableGen's records.
//!
//! [`tags`] reads those that have a tree-sitter grammar, and [`lines`] those that need none.

pub mod assembly;
pub mod cmake;
pub mod go;
pub mod java;
pub mod javascript;
mod lines;
pub mod mlir;
pub mod python;
pub mod rust;
pub mod shell;
mod tags;
