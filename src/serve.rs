//! `concord serve`.

use std::net::TcpListener;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use concord_search::Engine;
use concord_server::Settings;

use crate::args::Serve;
use crate::{Status, index};

pub fn run(index: &Path, arguments: &Serve) -> Result<Status> {
    // A taken port should be told now, and not after the indexing.
    let listener = TcpListener::bind(&arguments.listen).map_err(|cause| {
        anyhow!(
            "cannot listen on {}: {cause}; name a free address and port with --listen",
            arguments.listen
        )
    })?;
    if !arguments.paths.is_empty() {
        index::run(index, &arguments.paths, &arguments.sources)?;
    }
    let engine = loop {
        match Engine::open(index) {
            Err(concord_search::Error::Index(concord_indexer::Error::NoIndex(_)))
                if arguments.wait =>
            {
                std::thread::sleep(Duration::from_millis(200))
            }
            opened => break opened?,
        }
    };
    println!("Serving on http://{}/", listener.local_addr()?);
    concord_server::serve(
        listener,
        engine,
        Settings {
            search_time: Duration::from_secs(arguments.search_time),
            base_path: arguments.base_path.clone(),
        },
    )?;
    Ok(Status::Done)
}
