//! The functions whose bodies refer to a symbol.

use concord_languages::resolve::{Codebase, Decl};
use concord_model::{Budget, FileId};
use itertools::Itertools;

use super::entity::Entity;
use super::identity::qualified_name;
use super::references::{ReferenceQuery, references};
use super::sites::{Location, Site};
use crate::error::Result;
use crate::index::Index;
use crate::limits;

/// The callers of a function, in the order of its references.
#[derive(Default)]
pub struct Callers {
    pub callers: Vec<Caller>,
    /// The symbol has more references than were looked at.
    pub has_more: bool,
}

/// A function that calls another.
pub struct Caller {
    pub qualified: String,
    /// Where its own name is.
    pub location: Location,
    /// Its calls. Never empty.
    pub sites: Vec<Site>,
}

/// The functions around the certain ones among the first references to `entity`.
pub fn callers(index: &Index, entity: &Entity, budget: &Budget) -> Result<Callers> {
    let query = ReferenceQuery { prefix: "", offset: 0, limit: limits::CALLER_REFERENCES };
    let found = references(index, std::slice::from_ref(entity), query, budget)?;
    let certain = found.references.into_iter().filter(|reference| reference.basis.is_certain());
    let sites = certain.map(|reference| reference.site).collect_vec();
    let tree = index.snapshot().file(entity.first().file()).tree;
    let mut callers = Vec::new();
    for calls in
        sites.chunk_by(|a, b| (&a.path, a.shown.scope_line) == (&b.path, b.shown.scope_line))
    {
        let file = tree.find(&calls[0].path).expect("a symbol's references are in its tree");
        if let Some(function) = function_around(index, file, calls[0].line)? {
            callers.push(Caller {
                qualified: qualified_name(index, &function)?,
                location: Location::of(index, &function),
                sites: calls.into(),
            });
        }
    }
    Ok(Callers { callers, has_more: found.next_offset.is_some() })
}

/// The innermost function that spans `line`.
pub fn function_around(index: &Index, file: FileId, line: u32) -> Result<Option<Decl>> {
    let symbols = index.symbols(file)?;
    let Some(function) = symbols.table.functions().around(line) else { return Ok(None) };
    Ok(symbols.matching(|symbol| std::ptr::eq(symbol, function)).next())
}
