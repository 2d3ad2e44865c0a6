//! TableGen: `outline` reads what one file writes, `link` evaluates the records that it makes,
//! and `resolve` looks names up.

pub mod lexer;
mod lexical;
mod link;
mod names;
mod outline;
mod parse;
mod resolve;
mod rules;

use std::ops::Range;

use concord_model::{Analysis, Budget, Place, Result};

use crate::cpp;
use crate::evaluate::Evaluate;
use crate::link::{Graph, Linker};
use crate::profile::Profile;
use crate::resolve::{Codebase, Decl, Error, Meaning, SourceFile};
use crate::support::LanguageSupport;
use lexical::FAMILY;
pub use lexical::SYNTAX;
#[cfg(feature = "fuzzing")]
pub use link::evaluate_alone;
pub use rules::{Rule, WrittenRule};

/// LLVM's language for tables.
pub struct TableGen;

static PROFILE: Profile = Profile {
    // Its strings and code blocks hold C++.
    refers_to: &[cpp::FAMILY],
    has_includes: true,
    has_rules: true,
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

    fn evaluator(&self) -> Option<Evaluate> {
        Some(link::evaluate)
    }

    fn names(&self, text: &str) -> Vec<Range<usize>> {
        names::names(text)
    }

    fn is_keyword(&self, before: &str, word: &str) -> bool {
        before.ends_with('!') || SYNTAX.is_keyword(word)
    }

    fn has_lookup_rules(&self) -> bool {
        true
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

    fn bases(&self, codebase: &dyn Codebase, class: &Decl) -> Result<Vec<Decl>> {
        resolve::Globals::new(codebase).bases(class)
    }
}
