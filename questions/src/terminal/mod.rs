//! The commands that read an index.

mod arguments;
mod calls;
mod command;
mod diff;
mod record;
mod search;
mod symbols;

pub use arguments::{Diff, Files, Look, Lookup, RecordLookup};
pub use command::Command;
