//! A file's symbols, in the order of its lines.

use std::collections::hash_map::Entry;

use concord_languages::resolve::Codebase;
use concord_model::{Budget, Flags, Kind, Name, Role, Symbol};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::error::Result;
use crate::index::Index;
use crate::xref::identity::scopes;

/// A definition or a declaration.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct OutlineSymbol {
    #[schema(value_type = String)]
    pub name: Name,
    pub qualified: String,
    #[schema(value_type = String)]
    pub kind: Kind,
    #[schema(value_type = String)]
    pub role: Role,
    pub line: u32,
    pub column: u32,
    /// The whole declaration, with its body.
    pub first_line: u32,
    pub last_line: u32,
}

/// What `file` defines and declares, but for the records whose names it does not spell.
pub fn outline(index: &Index, file: File, budget: &Budget) -> Result<Vec<OutlineSymbol>> {
    let is_written =
        |symbol: &Symbol| symbol.role != Role::Lookup && !symbol.flags.contains(Flags::PASTED);
    // Finding a scope may take a resolver, and many symbols share one.
    let mut paths = FxHashMap::default();
    let mut symbols = Vec::new();
    for decl in index.symbols(file.id)?.matching(is_written) {
        budget.check()?;
        let path = match paths.entry((decl.parent, decl.qualifier.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(scopes(index, &decl)?.path),
        };
        let qualified = path.iter().chain([&decl.name]).join("::");
        let Symbol { kind, role, line, column, first_line, last_line, .. } = *decl;
        let name = decl.name.clone();
        symbols.push(OutlineSymbol {
            name,
            qualified,
            kind,
            role,
            line,
            column,
            first_line,
            last_line,
        });
    }
    symbols.sort_by_key(|symbol| (symbol.line, symbol.column));
    Ok(symbols)
}
