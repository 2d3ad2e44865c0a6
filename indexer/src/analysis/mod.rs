//! Reads the symbols of one file.
//!
//! Analysis is a pure function of text and language. It does no I/O and never fails: broken code
//! gives fewer symbols. Names stay as written; nothing here looks at another file.

pub mod cpp;
mod ir;
mod lines;
mod needs;
mod symbol;
pub mod tablegen;
mod tags;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::{Language, limits};
pub use needs::{Include, IncludePlace, MacroUse, Needs};
pub use symbol::{Arity, Flags, Kind, Name, Role, Step, Symbol};

/// Raise this when an analyser or a syntax table changes, so that stored results are redone.
pub(crate) const VERSION: u16 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// A symbol comes after its parent.
    pub symbols: Vec<Symbol>,
    /// Why symbols may be missing.
    pub problems: Vec<String>,
    /// Empty in an analysis read from an index: see [`crate::Blob::needs`].
    #[serde(skip)]
    pub needs: Needs,
}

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

impl Analysis {
    fn without_symbols(cause: String) -> Self {
        Self { problems: vec![cause], ..Self::default() }
    }

    pub(crate) fn push(&mut self, symbol: Symbol) -> u32 {
        self.symbols.push(symbol);
        self.symbols.len() as u32 - 1
    }

    fn met_depth_limit(&mut self, line: u32) {
        let limit = limits::SCOPE_DEPTH;
        if self.problems.is_empty() {
            self.problems.push(format!("scopes nest more than {limit} deep at line {line}"));
        }
    }

    /// The definitions and declarations, without what only serves name lookup.
    pub fn outline(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.role != Role::Lookup && !symbol.flags.contains(Flags::ALIAS))
    }

    pub fn parent(&self, symbol: &Symbol) -> Option<&Symbol> {
        symbol.parent.map(|parent| &self.symbols[parent as usize])
    }

    /// The names of the scopes around `symbol`, outermost first, as far as its file tells.
    pub fn scope_path<'a>(&'a self, symbol: &'a Symbol) -> Vec<&'a str> {
        let mut path = Vec::new();
        let mut current = symbol;
        loop {
            path.extend(current.qualifier.rsplit("::").filter(|part| !part.is_empty()));
            match self.parent(current) {
                Some(parent) if !current.qualifier.starts_with("::") => current = parent,
                _ => break,
            }
            if current.qualifies_members() {
                path.push(&current.name);
            }
        }
        path.reverse();
        path
    }

    pub fn qualified_name(&self, symbol: &Symbol) -> String {
        let mut path = self.scope_path(symbol);
        path.push(&symbol.name);
        path.join("::")
    }

    /// The function definitions, by first line.
    pub fn functions(&self) -> Functions<'_> {
        let mut functions: Vec<_> =
            self.symbols.iter().filter(|symbol| symbol.flags.contains(Flags::HAS_CODE)).collect();
        functions.sort_by_key(|function| function.first_line);
        Functions(functions)
    }
}

pub struct Functions<'a>(Vec<&'a Symbol>);

impl<'a> Functions<'a> {
    pub fn around(&self, line: u32) -> Option<&'a Symbol> {
        let started = self.0.partition_point(|function| function.first_line <= line);
        // Functions may nest, so the last to start may have ended while an outer one goes on.
        const MOST_NESTED: usize = 200;
        self.0[..started]
            .iter()
            .rev()
            .take(MOST_NESTED)
            .copied()
            .find(|function| line <= function.last_line)
    }
}
