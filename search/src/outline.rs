//! A file's symbols, in the order of its lines.

use concord_indexer::File;
use concord_indexer::analysis::{Kind, Name, Role};
use serde::Serialize;

use crate::{Engine, Result};

#[derive(Debug, Serialize)]
pub struct OutlineSymbol {
    pub name: Name,
    pub qualified: String,
    pub kind: Kind,
    pub role: Role,
    pub line: u32,
    pub column: u32,
}

impl Engine {
    pub fn outline(&self, file: File) -> Result<Vec<OutlineSymbol>> {
        let analysis = self.analysis(file)?;
        let symbols = analysis.outline().map(|symbol| OutlineSymbol {
            name: symbol.name.clone(),
            qualified: analysis.qualified_name(symbol),
            kind: symbol.kind,
            role: symbol.role,
            line: symbol.line,
            column: symbol.column,
        });
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by_key(|symbol| (symbol.line, symbol.column));
        Ok(symbols)
    }
}
