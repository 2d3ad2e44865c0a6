//! Internal to Concord: all that depends on which language a file is in.
//!
//! A language implements [`LanguageSupport`] in a folder of its own, and has one line in the table
//! that makes [`Language`]. It does no I/O: it reads other files only through what it is handed.

pub mod cpp;
pub mod evaluate;
mod includes;
pub mod limits;
pub mod link;
pub mod lit;
pub mod llvm_ir;
pub mod plain;
mod profile;
pub mod quota;
pub mod resolve;
pub mod scoped;
mod stack;
mod support;
pub mod syntax;
mod table;
pub mod tablegen;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use includes::included;
pub use profile::{Content, Linkage, Profile};
pub use support::LanguageSupport;
pub use table::{ANALYSER_VERSION, Language};
pub use vocabulary::Vocabulary;
