//! Each command that reads, and what runs it.

use anyhow::Result;
use clap::Subcommand;
use concord_engine::{Budget, Direction, Engine, Error};
use serde::{Deserialize, Serialize};

use super::arguments::{Diff, Look, Lookup, RecordLookup, Refs, Search};
use super::{calls, diff, record, search, symbols};
use crate::named::split_place;
use crate::output::Output;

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

    /// If it names a place in a file of this machine, makes that path whole, so that it tells the tree.
    pub fn anchor_place(&mut self) {
        let (Self::Refs(Refs { lookup: Lookup { name, .. }, .. })
        | Self::Def(Lookup { name, .. })
        | Self::Callers(Lookup { name, .. })
        | Self::Callees(Lookup { name, .. })
        | Self::Overrides(Lookup { name, .. })
        | Self::Derived(Lookup { name, .. })
        | Self::Record(RecordLookup { name, .. })) = self
        else {
            return;
        };
        if let Some((path, place)) = split_place(name)
            && let Ok(path) = std::fs::canonicalize(path)
        {
            *name = format!("{}:{}:{}", path.display(), place.line, place.column);
        }
    }
}
