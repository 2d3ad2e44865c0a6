//! MLIR. Each dialect has a syntax of its own, so only what they all share is read.

mod locals;
mod names;
mod resolve;

use std::ops::Range;

use concord_model::{Analysis, Budget, Place, Result};

use super::lines::{Body, ByLines};
use crate::profile::{Linkage, Profile};
use crate::resolve::{Codebase, Error, Meaning, SourceFile};
use crate::support::LanguageSupport;
use crate::vocabulary::Vocabulary;
pub use names::SYNTAX;

/// An operation that defines a symbol is known by its name, such as `gpu.func` or `memref.global`.
const DEFINITION: &str = concat!(
    r"^[ \t]*(?:\w+\.)*(?:",
    r"func[ \t]+(?:\w+[ \t]+)*@(?<function>[\w.$]+)|",
    r#"(?:[gG]lobal\w*|module|named_sequence)[ \t]+(?:[\w"]+[ \t]+)*@(?<variable>[\w.$]+))"#
);

static LINES: ByLines = ByLines::new(
    Profile {
        vocabularies: &[Vocabulary::Operation, Vocabulary::Type, Vocabulary::Attribute],
        linkage: Linkage::File,
        ..Profile::new(&["mlir"], &[".mlir", ".fir"], &SYNTAX)
    },
    DEFINITION,
    Body::Brace,
);

/// MLIR, as text.
pub struct Mlir;

impl LanguageSupport for Mlir {
    fn profile(&self) -> &Profile {
        LINES.profile()
    }

    fn analyse(&self, text: &str) -> Analysis {
        LINES.analyse(text)
    }

    fn names(&self, text: &str) -> Vec<Range<usize>> {
        names::names(text)
    }

    fn resolve(
        &self,
        codebase: &dyn Codebase,
        file: SourceFile,
        places: &[Place],
        budget: &Budget,
    ) -> Result<Vec<Meaning>, Error> {
        resolve::meanings(codebase, file, places, budget)
    }
}
