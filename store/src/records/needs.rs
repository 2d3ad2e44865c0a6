//! A file's includes and macros as they are stored.

use concord_model::{Include, IncludePlace, MacroUse, Name, Needs, Place};
use serde::{Deserialize, Serialize};

use super::codes;

/// The stored form of [`Needs`].
#[derive(Default, Serialize, Deserialize)]
pub struct NeedsRecord {
    includes: Vec<IncludeRecord>,
    is_guarded: bool,
    macros: Vec<Name>,
    undefined: Vec<Name>,
    macro_digest: u64,
    macro_uses: Vec<MacroUseRecord>,
    opens_namespaces: bool,
}

#[derive(Serialize, Deserialize)]
struct IncludeRecord {
    target: Name,
    line: u32,
    is_system: bool,
    #[serde(with = "codes")]
    place: IncludePlace,
}

#[derive(Serialize, Deserialize)]
struct MacroUseRecord {
    name: Name,
    line: u32,
    column: u32,
}

impl From<Needs> for NeedsRecord {
    fn from(needs: Needs) -> Self {
        let include = |Include { target, line, is_system, place }| IncludeRecord {
            target,
            line,
            is_system,
            place,
        };
        let macro_use = |MacroUse { name, place }| MacroUseRecord {
            name,
            line: place.line,
            column: place.column,
        };
        Self {
            includes: needs.includes.into_iter().map(include).collect(),
            is_guarded: needs.is_guarded,
            macros: needs.macros,
            undefined: needs.undefined,
            macro_digest: needs.macro_digest,
            macro_uses: needs.macro_uses.into_iter().map(macro_use).collect(),
            opens_namespaces: needs.opens_namespaces,
        }
    }
}

impl From<NeedsRecord> for Needs {
    fn from(record: NeedsRecord) -> Self {
        let include = |IncludeRecord { target, line, is_system, place }| Include {
            target,
            line,
            is_system,
            place,
        };
        let macro_use = |MacroUseRecord { name, line, column }| MacroUse {
            name,
            place: Place { line, column },
        };
        Self {
            includes: record.includes.into_iter().map(include).collect(),
            is_guarded: record.is_guarded,
            macros: record.macros,
            undefined: record.undefined,
            macro_digest: record.macro_digest,
            macro_uses: record.macro_uses.into_iter().map(macro_use).collect(),
            opens_namespaces: record.opens_namespaces,
        }
    }
}
