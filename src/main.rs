//! The `concord` command: arguments, progress and printing.

mod args;
mod calls;
mod check;
mod diff;
mod index;
mod manual;
mod output;
mod record;
mod search;
mod serve;
mod status;
mod symbols;
mod sync;

use std::process::ExitCode;

use clap::Parser;
use concord_engine::Direction;
use concord_engine::heap::Metered;
use mimalloc::MiMalloc;

use args::{Arguments, Command};
use status::report;

#[global_allocator]
static ALLOCATOR: Metered<MiMalloc> = Metered(MiMalloc);

fn main() -> ExitCode {
    let Arguments { index, opensearch, command } = Arguments::parse();
    opensearch.inspect(|url| concord_store::use_opensearch(url));
    let outcome = match command {
        Command::Index { paths, sources } => index::run(&index, &paths, &sources),
        Command::Serve(arguments) => serve::run(&index, &arguments),
        Command::Search(arguments) => search::run(&index, &arguments),
        Command::Def(lookup) => symbols::definitions(&index, &lookup),
        Command::Record(lookup) => record::run(&index, &lookup),
        Command::Refs(arguments) => symbols::references(&index, &arguments),
        Command::Callers { lookup, files } => {
            calls::run(&index, &lookup, &files, Direction::Callers)
        }
        Command::Callees { lookup, files } => {
            calls::run(&index, &lookup, &files, Direction::Callees)
        }
        Command::Diff(arguments) => diff::run(&index, &arguments),
        Command::Sync(arguments) => sync::run(&index, &arguments),
        Command::Check { repair } => check::run(&index, repair),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual { folder } => manual::pages(folder.as_deref()),
        Command::Copy { to } => index::copy(&index, &to),
        Command::Remove { tree } => index::remove(&index, &tree),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| report(&error)) as u8)
}
