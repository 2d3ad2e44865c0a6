//! C and C++: [`analyse`] reads one file, `link` expands the macros that declare things, and
//! `resolve` works out what a name means.

pub mod analyse;
mod lexical;
mod link;
mod names;
mod parse;
mod resolve;

use std::ops::Range;

use concord_model::{Analysis, Budget, FileId, Name, Place, Result};
use rustc_hash::FxHashSet;

use crate::link::{Graph, Linker};
use crate::profile::{Linkage, Profile};
use crate::resolve::{Codebase, Decl, Error, Meaning, Scopes, SourceFile};
use crate::support::LanguageSupport;
pub use lexical::{FAMILY, SYNTAX};
#[cfg(feature = "fuzzing")]
pub use link::expand_alone;
use resolve::Resolver;

/// C or C++. They differ only in their names and their files.
pub struct CFamily(Profile);

/// C.
pub static C: CFamily = CFamily(profile(&["c"], &[".c"]));

/// C++, and the languages that extend it.
pub static CPP: CFamily = CFamily(Profile {
    // The standard library's headers, such as `include/vector`, have no extension.
    folders: &["include"],
    ..profile(&["cxx", "cpp", "c++"], CPP_FILES)
});

const CPP_FILES: &[&str] = &[
    ".cpp", ".h", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".inc", ".def", ".gen",
    ".inl", ".ipp", ".tcc", ".tpp", ".cppm", ".ixx", ".ccm", ".cxxm", ".c++m", ".txx", ".cu",
    ".cuh", ".hip", ".mm", ".m", ".cl", ".clcpp", ".hlsl",
];

const fn profile(names: &'static [&'static str], files: &'static [&'static str]) -> Profile {
    Profile {
        translation_units: &["c", "cc", "cpp", "cxx", "c++", "cu", "m", "mm", "cl", "hip"],
        family: FAMILY,
        refers_to: &["tablegen"],
        prose_refers: false,
        has_includes: true,
        linkage: Linkage::Headers,
        ..Profile::new(names, files, &SYNTAX)
    }
}

impl LanguageSupport for CFamily {
    fn profile(&self) -> &Profile {
        &self.0
    }

    fn analyse(&self, text: &str) -> Analysis {
        analyse::analyse(text)
    }

    fn linker<'a>(&self, graph: &'a Graph<'a>) -> Option<Box<dyn Linker + 'a>> {
        Some(Box::new(link::Macros::new(graph)))
    }

    fn names(&self, text: &str) -> Vec<Range<usize>> {
        names::names(text)
    }

    fn is_keyword(&self, before: &str, word: &str) -> bool {
        let is_directive = before.trim_end_matches(' ').ends_with('#') && !before.ends_with("##");
        is_directive || SYNTAX.is_keyword(word)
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
        Resolver::new(codebase, class.file())?.bases_of(class)
    }

    fn bases_of_each(
        &self,
        codebase: &dyn Codebase,
        classes: &[Decl],
        budget: &Budget,
    ) -> Result<Vec<Vec<Decl>>, Error> {
        let Some(first) = classes.first() else { return Ok(Vec::new()) };
        let mut resolver = Resolver::new(codebase, first.file())?.until(budget);
        let bases = |class| {
            let bases = resolver.bases_of(class)?;
            budget.check()?;
            Ok(bases)
        };
        classes.iter().map(bases).collect()
    }

    fn scopes(&self, codebase: &dyn Codebase, decl: &Decl) -> Result<Scopes> {
        if !decl.is_out_of_line() {
            return Ok(decl.written_scopes());
        }
        Resolver::new(codebase, decl.file())?.scopes_of(decl)
    }

    fn class_home(&self, codebase: &dyn Codebase, class: &Decl) -> Result<Option<FileId>> {
        Resolver::new(codebase, class.file())?.class_home(class)
    }

    fn with_same_parameters(&self, functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
        resolve::like_any(functions, models)
    }

    fn is_used_by_name(&self, decl: &Decl) -> bool {
        names::is_used_by_name(decl)
    }

    fn unused_names(&self, text: &str, analysis: &Analysis) -> FxHashSet<Name> {
        names::unused(text, analysis)
    }
}
