//! C and C++: [`analyse`] reads one file, `link` expands the macros that declare things, and
//! `resolve` works out what a name means.

pub mod analyse;
mod lexical;
mod link;
mod names;
mod parse;
mod registrations;
mod resolve;

use std::ops::Range;

use concord_model::{Analysis, Budget, FileId, Name, Place, Result};
use rustc_hash::FxHashSet;

use crate::link::{Graph, Linker};
use crate::profile::{Linkage, Profile};
use crate::resolve::{Codebase, Decl, Overload, Scopes, Session, Sought};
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
        let mut analysis = analyse::analyse(text);
        analysis.symbols.extend(registrations::registrations(text));
        analysis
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

    fn session<'a>(
        &self,
        codebase: &'a dyn Codebase,
        file: FileId,
        budget: &Budget,
    ) -> Option<Box<dyn Session + 'a>> {
        Some(Box::new(Resolver::new(codebase, file, budget)))
    }

    fn scopes(&self, codebase: &dyn Codebase, decl: &Decl) -> Result<Scopes> {
        if !decl.is_out_of_line() {
            return Ok(decl.written_scopes());
        }
        Resolver::new(codebase, decl.file(), &Budget::default()).scopes_of(decl)
    }

    fn class_home(&self, codebase: &dyn Codebase, class: &Decl) -> Result<Option<FileId>> {
        Resolver::new(codebase, class.file(), &Budget::default()).class_home(class)
    }

    fn overloads(
        &self,
        codebase: &dyn Codebase,
        functions: &[Decl],
        budget: &Budget,
    ) -> Result<Vec<Overload>> {
        let Some(first) = functions.first() else { return Ok(Vec::new()) };
        Resolver::new(codebase, first.file(), budget).overloads_among(functions)
    }

    fn with_same_parameters(&self, functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
        resolve::like_any(functions, models)
    }

    fn spelled_part<'a>(&self, name: &'a str) -> &'a str {
        if names::is_operator(name) { "operator" } else { name.trim_start_matches('~') }
    }

    fn unspelled_uses<'a>(&self, decl: &'a Decl) -> Option<Sought<'a>> {
        names::unspelled_uses(decl)
    }

    fn is_used_by_name(&self, decl: &Decl) -> bool {
        names::is_used_by_name(decl)
    }

    fn is_used_implicitly(&self, decl: &Decl) -> bool {
        decl.kind.is_function() && !names::is_used_by_name(decl)
    }

    fn may_paste(&self, text: &str) -> bool {
        memchr::memmem::find(text.as_bytes(), b"##").is_some()
    }

    fn pasted_parts(&self, text: &str, name: &str) -> Vec<Place> {
        names::pasted_parts(text, name)
    }

    fn unused_names(&self, text: &str, analysis: &Analysis) -> FxHashSet<Name> {
        names::unused(text, analysis)
    }
}
