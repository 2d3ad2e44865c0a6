//! LLVM IR, and the machine IR that embeds it.

mod analyse;
mod lexical;

use concord_model::Analysis;

use crate::profile::{Linkage, Profile};
use crate::support::LanguageSupport;
use lexical::SYNTAX;

/// LLVM's intermediate representation, as text.
pub struct LlvmIr;

static PROFILE: Profile = Profile {
    // An intrinsic is a TableGen record.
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
}
