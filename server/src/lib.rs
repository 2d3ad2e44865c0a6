//! Concord over HTTP: pages at OpenGrok's addresses, and the JSON API.
//!
//! Nothing here decides what matches or how it ranks. Handlers are plain functions that run off
//! the async threads.

mod api;
mod assets;
mod caching;
mod context;
mod error;
mod links;
mod live;
mod opengrok;
mod pages;
mod params;
mod routes;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use concord_search::Engine;

use live::LiveIndex;

#[derive(Clone, Debug)]
pub struct Settings {
    /// How long one request may search before it answers with what it has.
    pub search_time: Duration,
    /// The prefix of every address, such as `/code`. It is empty or starts with a slash.
    pub base_path: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { search_time: Duration::from_secs(20), base_path: String::new() }
    }
}

/// All routes, on `engine` and on whatever index later takes its place in its folder.
pub fn router(engine: Engine, settings: Settings) -> axum::Router {
    routes::router(Arc::new(context::App { index: LiveIndex::watch(engine), settings }))
}

/// Answers on `listener` until the process ends.
pub fn serve(listener: TcpListener, engine: Engine, settings: Settings) -> io::Result<()> {
    use axum::serve::ListenerExt;

    listener.set_nonblocking(true)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?
            .tap_io(|stream| _ = stream.set_nodelay(true));
        axum::serve(listener, router(engine, settings)).await
    })
}
