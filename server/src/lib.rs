//! Concord over HTTP: pages at OpenGrok's addresses, and the JSON API.
//!
//! Nothing here decides what matches or how it ranks. Handlers are plain functions that run off
//! the async threads.

mod access;
mod api;
mod app;
mod assets;
mod caching;
mod context;
mod error;
mod gate;
mod host;
mod limits;
mod links;
mod listener;
mod live;
mod metrics;
mod opengrok;
mod pages;
mod params;
mod routes;

use std::sync::Arc;
use std::time::Duration;

pub use access::Access;
pub use listener::serve;
pub use live::Start;

#[derive(Clone)]
pub struct Settings {
    /// How long one request may search before it answers with what it has.
    pub search_time: Duration,
    /// How many slow requests may run at once.
    pub slow_searches: usize,
    /// The prefix of every address, such as `/code`. It is empty or starts with a slash.
    pub base_path: String,
    /// The host names to answer to, beside those of loopback. `None` means any.
    pub hosts: Option<Vec<String>>,
    /// `None` means that anyone sees every tree.
    pub access: Option<Arc<Access>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search_time: limits::SEARCH_TIME,
            slow_searches: limits::SLOW_SEATS_PER_CORE * gate::cores(),
            base_path: String::new(),
            hosts: Some(Vec::new()),
            access: None,
        }
    }
}

/// All routes, on the index at `start` and on whatever later takes its place in its folder.
pub fn router(start: Start, settings: Settings) -> axum::Router {
    routes::router(Arc::new(app::App::new(start, settings)))
}

/// The pattern of each route that can read the index.
pub fn route_patterns() -> impl Iterator<Item = &'static str> {
    routes::ROUTES.iter().map(|&(pattern, _)| pattern)
}
