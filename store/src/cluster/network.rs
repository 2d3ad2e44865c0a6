//! What both servers' clients need: a runtime to wait on, and errors that are safe to show.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::LazyLock;

use concord_model::Error;
use itertools::Itertools;
use tokio::runtime::{Builder, Runtime};

/// A server's own account of an error is cut to this many characters.
const CAUSE_LENGTH: usize = 300;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = Builder::new_multi_thread();
    builder
        .worker_threads(2)
        .thread_name("network")
        .enable_all()
        .build()
        .expect("threads can start")
});

/// Blocks this thread until `work` is done.
pub fn wait<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}

/// Must come before any client is made.
#[expect(deprecated, reason = "it lacks only post-quantum key exchange, and builds far faster")]
pub fn prepare_tls() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

/// `error` and what led to it, on one line.
pub fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    let mut all: Vec<String> = Vec::new();
    for cause in std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string)
    {
        all.extend((!all.iter().any(|earlier| earlier.contains(&cause))).then_some(cause));
    }
    all.join(": ")
}

/// The failure of a server that may do better later. `what` names the server and what it did.
pub fn unavailable(index: &Path, what: &str, cause: &str) -> Error {
    let cause: String = cause.split_whitespace().join(" ").chars().take(CAUSE_LENGTH).collect();
    Error::Io {
        path: index.into(),
        cause: io::Error::new(ErrorKind::NotConnected, format!("{what}: {cause}")),
    }
}
