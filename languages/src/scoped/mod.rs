//! The languages that a few tables describe, a file each.
//!
//! Those with a tree-sitter grammar share one resolver. Each has a table of [`rules`] and a query in
//! `queries/`, by which `read` makes a `Parsed` of a file. Its symbols come from that, and `resolve`
//! looks names up in it. [`lines`] reads the languages that need no grammar.

pub mod assembly;
pub mod cmake;
pub mod go;
pub mod java;
pub mod javascript;
mod lines;
pub mod mlir;
mod parsed;
mod paths;
pub mod python;
mod read;
mod resolve;
mod rules;
pub mod rust;
pub mod shell;
mod support;
mod symbols;
