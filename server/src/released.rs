//! The names that this crate released on the types of `concord-search` and `concord-indexer`.
//!
//! They are thin wrappers, kept so that programs keep working. Concord itself does not use them.

use std::io;
use std::net::TcpListener;
use std::path::PathBuf;

use crate::access::Access;
use crate::listener::listen;
use crate::live::Opening;
use crate::routes;
use crate::settings::Settings;

/// Where a server starts from.
pub enum Start {
    Open(Box<concord_search::Engine>),
    /// A folder that has no index yet.
    Await(PathBuf),
}

impl From<Start> for Opening {
    fn from(start: Start) -> Self {
        match start {
            Start::Open(engine) => Self::Open(Box::new((*engine).into())),
            Start::Await(folder) => Self::Await(folder),
        }
    }
}

/// All routes, on the index at `start` and on whatever later takes its place in its folder.
pub fn router(start: Start, settings: Settings) -> axum::Router {
    routes::router(start.into(), settings, None)
}

/// Calls `on_ready` once it answers. After SIGTERM or SIGINT it ends the requests under way.
pub fn serve(
    listener: TcpListener,
    start: Start,
    settings: Settings,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    listen(listener, start.into(), settings, None, on_ready)
}

impl Access {
    /// The patterns that limit none of `trees`, as one that is misspelled would not.
    pub fn idle_patterns(&self, trees: &[concord_indexer::Tree]) -> Vec<&str> {
        self.unmatched_patterns(&Vec::from_iter(trees.iter().map(|tree| tree.inner.clone())))
    }
}
