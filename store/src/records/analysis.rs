//! A file's symbols as they are stored.

use concord_model::{Analysis, Arity, Flags, Kind, Name, Needs, Role, Step, Symbol};
use serde::{Deserialize, Serialize};

use super::codes;

/// An [`Analysis`] without its needs, which are stored apart.
#[derive(Default, Serialize, Deserialize)]
pub struct AnalysisRecord {
    symbols: Vec<SymbolRecord>,
    problems: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SymbolRecord {
    name: Name,
    #[serde(with = "codes")]
    kind: Kind,
    #[serde(with = "codes")]
    role: Role,
    flags: u16,
    line: u32,
    column: u32,
    first_line: u32,
    last_line: u32,
    parent: Option<u32>,
    qualifier: Name,
    ty: Name,
    bases: Vec<Name>,
    parameters: Vec<Name>,
    signature: Name,
    least_arguments: u8,
    most_arguments: u8,
    step: Option<Box<StepRecord>>,
}

#[derive(Serialize, Deserialize)]
struct StepRecord {
    origin: u32,
    depth: u8,
    spellings: Vec<Name>,
}

impl From<Analysis> for AnalysisRecord {
    fn from(Analysis { symbols, problems, .. }: Analysis) -> Self {
        Self { symbols: symbols.into_iter().map(SymbolRecord::from).collect(), problems }
    }
}

impl From<AnalysisRecord> for Analysis {
    fn from(AnalysisRecord { symbols, problems }: AnalysisRecord) -> Self {
        let symbols = symbols.into_iter().map(Symbol::from).collect();
        Self { symbols, problems, needs: Needs::default() }
    }
}

impl From<Symbol> for SymbolRecord {
    fn from(symbol: Symbol) -> Self {
        let step = |Step { origin, depth, spellings }| StepRecord { origin, depth, spellings };
        Self {
            name: symbol.name,
            kind: symbol.kind,
            role: symbol.role,
            flags: symbol.flags.bits(),
            line: symbol.line,
            column: symbol.column,
            first_line: symbol.first_line,
            last_line: symbol.last_line,
            parent: symbol.parent,
            qualifier: symbol.qualifier,
            ty: symbol.ty,
            bases: symbol.bases,
            parameters: symbol.parameters,
            signature: symbol.signature,
            least_arguments: symbol.arity.least,
            most_arguments: symbol.arity.most,
            step: symbol.step.map(|boxed| Box::new(step(*boxed))),
        }
    }
}

impl From<SymbolRecord> for Symbol {
    fn from(record: SymbolRecord) -> Self {
        let step = |StepRecord { origin, depth, spellings }| Step { origin, depth, spellings };
        Self {
            name: record.name,
            kind: record.kind,
            role: record.role,
            flags: Flags::from_bits_retain(record.flags),
            line: record.line,
            column: record.column,
            first_line: record.first_line,
            last_line: record.last_line,
            parent: record.parent,
            qualifier: record.qualifier,
            ty: record.ty,
            bases: record.bases,
            parameters: record.parameters,
            signature: record.signature,
            arity: Arity { least: record.least_arguments, most: record.most_arguments },
            step: record.step.map(|boxed| Box::new(step(*boxed))),
        }
    }
}
