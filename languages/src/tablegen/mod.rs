//! TableGen: `outline` reads what one file writes, and `link` evaluates the records that it makes.

pub mod lexer;
mod lexical;
mod link;
mod outline;

use concord_model::Analysis;

use crate::cpp;
use crate::link::{Graph, Linker};
use crate::profile::Profile;
use crate::support::LanguageSupport;
use lexical::{FAMILY, SYNTAX};
#[cfg(feature = "fuzzing")]
pub use link::evaluate_alone;

/// LLVM's language for tables.
pub struct TableGen;

static PROFILE: Profile = Profile {
    // Its strings and code blocks hold C++.
    refers_to: &[cpp::FAMILY],
    has_includes: true,
    ..Profile::new(&[FAMILY, "td"], &[".td"], &SYNTAX)
};

impl LanguageSupport for TableGen {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn analyse(&self, text: &str) -> Analysis {
        outline::analyse(text)
    }

    fn linker<'a>(&self, graph: &'a Graph<'a>) -> Option<Box<dyn Linker + 'a>> {
        Some(Box::new(link::Roots::new(graph)))
    }
}
