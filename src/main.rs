//! The `concord` command: arguments, progress and printing, and the fronts on standard input.

mod args;
mod check;
mod checkouts;
mod index;
mod latest;
mod lsp;
mod manual;
mod mcp;
mod read;
mod remote;
mod screen;
mod serve;
mod status;
mod sync;

use std::process::ExitCode;

use concord_engine::heap::Metered;
use mimalloc::MiMalloc;

use args::{Arguments, Command};
use remote::Remote;
use status::{Status, report};

#[global_allocator]
static ALLOCATOR: Metered<MiMalloc> = Metered(MiMalloc);

fn main() -> ExitCode {
    ExitCode::from(run(Arguments::read()).unwrap_or_else(|error| report(&error)) as u8)
}

fn run(
    Arguments { index, opensearch, server, names_index, command }: Arguments,
) -> anyhow::Result<Status> {
    opensearch.inspect(|url| concord_store::use_opensearch(url));
    let server = || server.as_deref().map(Remote::new).transpose();
    match command {
        Command::Index { paths, sources } => index::run(&index, &paths, &sources),
        Command::Serve(arguments) => serve::run(&index, &arguments),
        Command::Read(command) => read::run(&index, server()?, command),
        Command::Lsp { tree, .. } => lsp::run(names_index.then_some(index), server()?, tree),
        Command::Mcp => mcp::run(&index, server()?),
        Command::Sync(arguments) => sync::run(&index, &arguments),
        Command::Check { repair } => check::run(&index, repair),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual { folder } => manual::pages(folder.as_deref()),
        Command::Copy { to } => index::copy(&index, &to),
        Command::Remove { tree } => index::remove(&index, &tree),
    }
}
