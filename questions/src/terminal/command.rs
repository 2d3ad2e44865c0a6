//! Each command that reads, and what runs it.

use anyhow::Result;
use clap::Subcommand;
use concord_engine::limits::LINE_BYTES;
use concord_engine::{Budget, Direction, Engine, Error};
use serde::{Deserialize, Serialize};

use super::arguments::{Diff, Look, Lookup, RecordLookup, Refs, Search};
use super::{calls, diff, record, search, symbols};
use crate::output::Output;
use crate::place::WrittenPlace;

/// A command that reads.
#[derive(Subcommand, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    /// Print every hit as tree/path:line:text.
    Search(Search),
    /// Print where a symbol is defined.
    Def(Lookup),
    /// Print the references to a symbol.
    Refs(Refs),
    /// Print the functions that call a symbol, each after the place of its call.
    Callers(Lookup),
    /// Print the functions that a symbol calls, each after the place of the call.
    Callees(Lookup),
    /// Print the methods that override a virtual one.
    Overrides(Lookup),
    /// Print all that derives from a class, each after its base.
    Derived(Lookup),
    /// Print a TableGen record's final fields, its encoding and the patterns that select it.
    Record(RecordLookup),
    /// Print what changed between two trees, in a symbol, a file or a folder.
    Diff(Diff),
}

impl Command {
    /// Prints the answer, and says whether anything was found.
    pub fn run(&self, engine: &Engine, budget: &Budget, output: &mut Output) -> Result<bool> {
        let is_found = match self {
            Self::Search(arguments) => search::run(engine, arguments, budget, output),
            Self::Def(lookup) => symbols::definitions(engine, lookup, budget, output),
            Self::Refs(arguments) => symbols::references(engine, arguments, budget, output),
            Self::Callers(it) => calls::run(engine, it, Direction::Callers, budget, output),
            Self::Callees(it) => calls::run(engine, it, Direction::Callees, budget, output),
            Self::Overrides(lookup) => symbols::overrides(engine, lookup, budget, output),
            Self::Derived(lookup) => symbols::derived(engine, lookup, budget, output),
            Self::Record(lookup) => record::run(engine, lookup, budget, output),
            Self::Diff(arguments) => diff::run(engine, arguments, budget, output),
        }?;
        // A listing that a server cut short must not pass for a whole one.
        budget.check().map_err(Error::from)?;
        Ok(is_found)
    }

    /// How its output is to look.
    pub fn look(&self) -> Look {
        match self {
            Self::Search(Search { look, .. })
            | Self::Refs(Refs { lookup: Lookup { look, .. }, .. })
            | Self::Def(Lookup { look, .. })
            | Self::Callers(Lookup { look, .. })
            | Self::Callees(Lookup { look, .. })
            | Self::Overrides(Lookup { look, .. })
            | Self::Derived(Lookup { look, .. })
            | Self::Record(RecordLookup { look, .. })
            | Self::Diff(Diff { look, .. }) => *look,
        }
    }

    /// If it names a place in a file of this machine, makes that path whole, so that it tells the tree,
    /// and adds the line's text, since the indexed file may differ.
    pub fn anchor_place(&mut self) {
        let name = match self {
            Self::Record(lookup) => Some(&mut lookup.name),
            _ => self.lookup().map(|lookup| &mut lookup.name),
        };
        if let Some(name) = name
            && let Some(WrittenPlace { path, line, column: Some(column), .. }) =
                WrittenPlace::parse(name)
            && let Some(path) = std::fs::canonicalize(path).ok().filter(|path| path.is_file())
        {
            let text = std::fs::read_to_string(&path).unwrap_or_default();
            let text =
                text.trim_start_matches('\u{feff}').lines().nth(line.saturating_sub(1) as usize);
            let text = text.filter(|text| text.len() <= LINE_BYTES).unwrap_or_default();
            *name = format!("{}:{line}:{column}:{text}", path.display());
        }
    }

    /// The arguments that name its symbol, if it lists the places of one.
    pub fn lookup(&mut self) -> Option<&mut Lookup> {
        match self {
            Self::Refs(Refs { lookup, .. })
            | Self::Def(lookup)
            | Self::Callers(lookup)
            | Self::Callees(lookup)
            | Self::Overrides(lookup)
            | Self::Derived(lookup) => Some(lookup),
            Self::Search(_) | Self::Record(_) | Self::Diff(_) => None,
        }
    }
}
