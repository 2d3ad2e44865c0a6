//! `concord completions` and `concord manual`, both made from the definitions in `args`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Arguments;
use crate::status::Status;

/// Prints the script that completes commands in `shell`.
pub fn completions(shell: Shell) -> Result<Status> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "concord", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Done)
}

/// Prints the manual page, or writes one for each command into `folder`.
pub fn pages(folder: Option<&Path>) -> Result<Status> {
    match folder {
        None => clap_mangen::Man::new(Arguments::command()).render(&mut io::stdout())?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
            .map_err(|cause| anyhow!("cannot write to {}: {cause}", folder.display()))?,
    }
    Ok(Status::Done)
}
