//! C and C++: [`analyse`] reads one file, and `link` expands the macros that declare things.

pub mod analyse;
mod lexical;
mod link;

use concord_model::Analysis;

use crate::link::{Graph, Linker};
use crate::profile::{Linkage, Profile};
use crate::support::LanguageSupport;
pub use lexical::FAMILY;
use lexical::SYNTAX;
#[cfg(feature = "fuzzing")]
pub use link::expand_alone;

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
    ".inl", ".ipp", ".tcc", ".tpp", ".cppm", ".ixx", ".txx", ".cu", ".cuh", ".hip", ".mm", ".m",
    ".cl", ".clcpp", ".hlsl",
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
}
