//! A file's symbols as they are stored.

use std::io;

use concord_model::{Analysis, Arity, Flags, Kind, Name, Needs, Role, Step, Symbol};
use serde::{Deserialize, Serialize};

use super::codes;
use crate::codec::{from_bytes, to_bytes};

/// Starts an analysis whose places are relative. In format 1 it would be an empty one, which is
/// never stored.
const RELATIVE: [u8; 2] = [0, 0];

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

impl AnalysisRecord {
    /// Its bytes in a pack. Each place is counted from the symbol before, so that lines which are
    /// added to a file leave the bytes of the later symbols as they were.
    pub fn into_stored(mut self) -> io::Result<Vec<u8>> {
        self.renumber(|number, origin| {
            let plain = *number;
            let distance = plain.wrapping_sub(origin) as i32;
            *number = ((distance << 1) ^ (distance >> 31)) as u32;
            plain
        });
        to_bytes(&(RELATIVE, self))
    }

    /// Reads what [`Self::into_stored`] gave, or what format 1 has.
    pub fn from_stored(bytes: &[u8]) -> io::Result<Self> {
        let Some(bytes) = bytes.strip_prefix(&RELATIVE) else { return from_bytes(bytes) };
        let mut record: Self = from_bytes(bytes)?;
        record.renumber(|number, origin| {
            *number = origin.wrapping_add((*number >> 1) ^ (*number & 1).wrapping_neg());
            *number
        });
        Ok(record)
    }

    /// `convert` takes a number and what it is counted from, and returns its plain value.
    fn renumber(&mut self, convert: impl Fn(&mut u32, u32) -> u32) {
        let (mut line, mut parent, mut origin) = (0, 0, 0);
        for symbol in &mut self.symbols {
            line = convert(&mut symbol.line, line);
            convert(&mut symbol.first_line, line);
            convert(&mut symbol.last_line, line);
            if let Some(own) = &mut symbol.parent {
                parent = convert(own, parent);
            }
            if let Some(step) = &mut symbol.step {
                origin = convert(&mut step.origin, origin);
            }
        }
    }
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
