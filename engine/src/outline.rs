//! A file's symbols, in the order of its lines.

use concord_model::{Flags, Kind, Name, Role, Symbol};
use concord_store::File;
use itertools::Itertools;
use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;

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

impl Engine {
    pub fn outline(&self, file: File) -> Result<Vec<OutlineSymbol>> {
        let all = self.symbols(file.id)?;
        let decls = all
            .matching(|symbol| symbol.role != Role::Lookup && !symbol.flags.contains(Flags::PASTED))
            .collect_vec();
        let mut symbols = Vec::new();
        for (decl, qualified) in decls.iter().zip(self.qualified_names(&decls)?) {
            let Symbol { kind, role, line, column, first_line, last_line, .. } = **decl;
            symbols.push(OutlineSymbol {
                name: decl.name.clone(),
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
}
