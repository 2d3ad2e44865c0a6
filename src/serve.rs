//! `concord serve`.

use std::io::{self, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use concord_engine::{Engine, Error};
use concord_indexer::Error::NoIndex;
use concord_server::{Access, Opening, Settings};

use crate::args::{LogFormat, Serve};
use crate::index;
use crate::status::Status;

/// Indexes any folders that are given, and serves until it is told to stop.
pub fn run(index: &Path, arguments: &Serve) -> Result<Status> {
    // A mistake or a taken port should be told now, and not after the indexing.
    let access = arguments.access.as_deref().map(Access::read).transpose()?;
    let listener = TcpListener::bind(&arguments.listen).map_err(|cause| {
        anyhow!(
            "cannot listen on {}: {cause}; name a free address and port with --listen",
            arguments.listen
        )
    })?;
    let address = listener.local_addr()?;
    if !arguments.paths.is_empty() {
        index::run(index, &arguments.paths, &arguments.sources)?;
    }
    let opening = match Engine::open(index) {
        Err(Error::Index(NoIndex(_))) if arguments.wait => Opening::Await(index.into()),
        Err(Error::Index(error)) if error.is_unavailable() => Opening::Await(index.into()),
        opened => Opening::Open(Box::new(opened?)),
    };
    start_logging(arguments);
    let is_loopback = address.ip().to_canonical().is_loopback();
    if !is_loopback && access.as_ref().is_none_or(Access::admits_anyone) {
        tracing::warn!(%address, "anyone who reaches this address can read the code; --access limits that");
    }
    let settings = Settings {
        search_time: Duration::from_secs(arguments.search_time),
        slow_searches: arguments.slow_searches.unwrap_or(Settings::default().slow_searches),
        base_path: arguments.base_path.clone(),
        hosts: (is_loopback || !arguments.host.is_empty()).then(|| arguments.host.clone()),
        access: access.map(Arc::new),
    };
    let base = &arguments.base_path;
    let announce = || _ = writeln!(io::stdout(), "Serving on http://{address}{base}/");
    concord_server::listen(listener, opening, settings, arguments.memory, announce)?;
    Ok(Status::Done)
}

fn start_logging(arguments: &Serve) {
    let logs = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
    let logs = logs.with_max_level(arguments.log_level);
    match arguments.log_format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(fault = panic.to_string(), "panicked")));
}
