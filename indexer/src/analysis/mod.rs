//! Reads the symbols of one file.
//!
//! Analysis is a pure function of text and language. It does no I/O and never fails: broken code
//! gives fewer symbols. Names stay as written; nothing here looks at another file.

pub mod cpp;
mod ir;
mod lines;
pub mod tablegen;
mod tags;
#[cfg(test)]
mod tests;

use crate::language::Language;
use crate::limits;
pub use concord_model::{
    Analysis, Arity, Flags, Functions, Include, IncludePlace, Kind, MacroUse, Name, Needs, Role,
    Step, Symbol,
};

/// Raise this when an analyser or a syntax table changes, so that stored results are redone.
pub(crate) const VERSION: u16 = 1;

pub fn analyse(text: &str, language: Language) -> Analysis {
    if !language.has_symbols() {
        return Analysis::default();
    }
    let analyser = |text| match language {
        Language::C | Language::Cpp => cpp::analyse(text),
        Language::TableGen => tablegen::analyse(text),
        Language::Llvm => ir::analyse(text),
        Language::Assembly | Language::CMake | Language::Mlir => lines::analyse(text, language),
        _ => tags::analyse(text, language),
    };
    if text.len() > limits::ANALYSIS_BYTES {
        let limit = limits::ANALYSIS_BYTES >> 20;
        return Analysis::without_symbols(format!(
            "symbols are not read in files over {limit} MiB"
        ));
    }
    // A fault in an analyser costs one file its symbols, and not the run.
    std::panic::catch_unwind(|| analyser(text)).unwrap_or_else(|_| {
        Analysis::without_symbols("the analyser failed; please report it".into())
    })
}
