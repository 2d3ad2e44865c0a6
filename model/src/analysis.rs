//! The symbols of one file.

use crate::needs::Needs;
use crate::symbol::{Flags, Role, Symbol};

/// What an analyser found in one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// A symbol comes after its parent.
    pub symbols: Vec<Symbol>,
    /// Why symbols may be missing.
    pub problems: Vec<String>,
    /// Empty in an analysis read from an index, where it is stored apart.
    pub needs: Needs,
}

impl Analysis {
    /// The analysis of a file whose symbols could not be read.
    pub fn without_symbols(cause: String) -> Self {
        Self { problems: vec![cause], ..Self::default() }
    }

    /// Adds a symbol, and returns its index.
    pub fn push(&mut self, symbol: Symbol) -> u32 {
        self.symbols.push(symbol);
        self.symbols.len() as u32 - 1
    }

    /// Notes, once, that scopes nest deeper than `limit`.
    pub fn met_depth_limit(&mut self, limit: usize, line: u32) {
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

    /// The symbol that encloses `symbol`.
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

    /// Its scopes and its name, joined by `::`.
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

/// A file's function definitions, to be found by line.
pub struct Functions<'a>(Vec<&'a Symbol>);

impl<'a> Functions<'a> {
    /// The innermost function that spans `line`.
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
