//! The names that this crate released and Concord has outgrown, so that programs keep working.
//!
//! Each is a re-export, or a thin wrapper where the inside has changed shape. Concord itself uses
//! none of the wrappers. Before you change a type that is re-exported here, wrap it.

pub mod analysis;
mod origin;
mod store;

pub use concord_languages::Language;
#[cfg(feature = "fuzzing")]
pub use concord_languages::{cpp::expand_alone, link::STACK_BYTES, tablegen::evaluate_alone};
pub use concord_model::{
    Categories as Traits, Error, History, Note, NoteKind, Occurrence, Result, shared_folders, words,
};
pub use concord_store::{Block, Fragment, Placement, Postings, SymbolTerm, Word};
pub use origin::Origin;
pub use store::{
    Blob, BlobId, BlobSet, File, FileId, FileSet, ListEntry, Snapshot, Terms, Tree, Verdict, verify,
};

/// Finds comments and strings, by a table for each language.
pub mod syntax {
    pub use concord_languages::cpp::SYNTAX as CPP;
    pub use concord_languages::llvm_ir::SYNTAX as LLVM;
    pub use concord_languages::plain::{
        JSON_SYNTAX as JSON, NO_SYNTAX as PLAIN, XML_SYNTAX as XML, YAML_SYNTAX as YAML,
    };
    pub use concord_languages::scoped::{
        assembly::SYNTAX as ASSEMBLY, cmake::SYNTAX as CMAKE, go::SYNTAX as GO,
        java::SYNTAX as JAVA, javascript::SYNTAX as JAVASCRIPT, mlir::SYNTAX as MLIR,
        python::SYNTAX as PYTHON, rust::SYNTAX as RUST, shell::SYNTAX as SHELL,
    };
    pub use concord_languages::syntax::{Region, RegionKind, Syntax};
    pub use concord_languages::tablegen::SYNTAX as TABLEGEN;
}

/// Maps any byte offset of a text to a line and a column, both counted from 1.
pub struct LineStarts(Vec<u32>);

impl LineStarts {
    /// Finds where the lines of `text` start.
    pub fn new(text: &str) -> Self {
        let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1);
        Self(std::iter::once(0).chain(starts).collect())
    }

    /// The place of the byte at `offset`.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start as usize <= offset);
        (line as u32, offset as u32 - self.0[line - 1] + 1)
    }
}
