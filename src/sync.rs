//! `concord sync`.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use concord_indexer::Config;
use serde_json::json;

use crate::args::Sync;
use crate::index;
use crate::status::{Status, report};

/// Brings the index up to a configuration, and reports on it.
pub fn run(index: &Path, arguments: &Sync) -> Result<Status> {
    let Some(interval) = arguments.every else { return round(index, arguments) };
    // A mistake at the start is told by the status. A later one leaves time to mend it.
    Config::read(&arguments.config)?;
    loop {
        round(index, arguments).unwrap_or_else(|error| report(&error));
        std::thread::sleep(interval);
    }
}

fn round(index: &Path, arguments: &Sync) -> Result<Status> {
    let deed = if arguments.mirrors_only { "Fetched the mirrors of" } else { "Indexed into" };
    let outcome = index::reported(deed, index, |progress| {
        let config = Config::read(&arguments.config)?;
        match arguments.mirrors_only {
            true => concord_indexer::fetch_mirrors(index, &config, progress),
            false => concord_indexer::sync_shard(index, &config, arguments.shard, progress),
        }
    });
    if let Some(path) = &arguments.report {
        let mut json = json!(outcome.as_ref().unwrap_or(&Default::default()));
        json["ok"] = outcome.as_ref().is_ok_and(|report| report.could_read_everything()).into();
        json["error"] = outcome.as_ref().err().map(ToString::to_string).into();
        fs::write(path, format!("{json:#}\n"))
            .map_err(|cause| anyhow!("cannot write {}: {cause}", path.display()))?;
    }
    Ok(Status::done_if(outcome?.could_read_everything()))
}
