//! What a view of a file's source marks in it.

use std::ops::Range;

use concord_model::{Budget, Flags, Kind, Name, Place, Symbol};
use concord_store::File;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::xref::unreferenced::unreferenced;

/// The definitions among some lines of a file, and all its includes.
pub struct Annotations<'a> {
    /// One use of a macro may put several at one place.
    pub definitions: Vec<Definition>,
    pub includes: Vec<IncludeLink<'a>>,
}

/// A definition whose name is written at its place.
pub struct Definition {
    pub place: Place,
    pub name: Name,
    pub kind: Kind,
    /// Nothing refers to it. False also where that would cost too much to settle.
    pub is_unreferenced: bool,
    /// No earlier definition in the file has its name.
    pub is_first_of_name: bool,
}

/// An include, and where it leads.
pub struct IncludeLink<'a> {
    pub line: u32,
    /// As it is written.
    pub target: Name,
    /// `None` if the tree has no such file.
    pub file: Option<File<'a>>,
}

/// The annotations of `lines` of `file`.
pub fn annotations<'a>(
    index: &'a Index,
    file: File,
    lines: Range<u32>,
    budget: &Budget,
) -> Result<Annotations<'a>> {
    let (table, unreferenced) =
        (index.table(file)?, unreferenced(index, file, lines.clone(), budget)?);
    let is_written =
        |symbol: &&Symbol| symbol.is_definition() && !symbol.flags.contains(Flags::PASTED);
    let (mut definitions, mut names) = (Vec::new(), FxHashSet::default());
    let mut pace = budget.pace();
    for symbol in table.outline().filter(is_written) {
        pace.step()?;
        let is_first_of_name = names.insert(&symbol.name);
        if lines.contains(&symbol.line) {
            definitions.push(Definition {
                place: symbol.place(),
                name: symbol.name.clone(),
                kind: symbol.kind,
                is_unreferenced: unreferenced.contains(&symbol.place()),
                is_first_of_name,
            });
        }
    }
    let includes = file.open()?.needs()?.includes.into_iter().map(|include| IncludeLink {
        file: file.included(&include).map(|id| index.snapshot().file(id)),
        line: include.line,
        target: include.target,
    });
    Ok(Annotations { definitions, includes: includes.collect() })
}
