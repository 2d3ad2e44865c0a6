//! LLVM IR, and the machine IR that embeds it.

mod analyse;
mod lexical;
mod names;
mod opcodes;
mod resolve;

use std::ops::Range;

use concord_model::{Analysis, Budget, Place, Result};

use crate::profile::{Linkage, Profile};
use crate::resolve::{Codebase, Error, Meaning, SourceFile};
use crate::support::LanguageSupport;
pub use lexical::SYNTAX;
pub use resolve::overloaded_names;

/// LLVM's intermediate representation, as text.
pub struct LlvmIr;

static PROFILE: Profile = Profile {
    // Intrinsics and opcodes are TableGen records.
    refers_to: &["tablegen"],
    linkage: Linkage::File,
    ..Profile::new(&["llvm", "ll", "ir"], &[".ll", ".mir"], &SYNTAX)
};

impl LanguageSupport for LlvmIr {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn analyse(&self, text: &str) -> Analysis {
        analyse::analyse(text)
    }

    fn names(&self, text: &str) -> Vec<Range<usize>> {
        names::names_and_opcodes(text)
    }

    fn is_keyword(&self, before: &str, word: &str) -> bool {
        lexical::is_keyword(before, word)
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

    fn is_intrinsic(&self, name: &str) -> bool {
        name.starts_with(resolve::INTRINSIC_PREFIX)
    }
}
