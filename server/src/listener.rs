//! Answers on a socket until the process is told to stop.

use std::io;
use std::net::TcpListener;
use std::time::Duration;

use crate::connections::Connections;
use crate::live::Opening;
use crate::routes::router;
use crate::settings::Settings;

/// What a stop allows for sending, beyond the time of a search.
const SENDING_TIME: Duration = Duration::from_secs(5);

/// Calls `on_ready` once it answers. After SIGTERM or SIGINT it ends the requests under way.
///
/// `heap_bytes` replaces the usual limit on memory. Either takes a [`concord_engine::heap::Metered`]
/// allocator.
pub fn listen(
    listener: TcpListener,
    opening: Opening,
    settings: Settings,
    heap_bytes: Option<usize>,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    let grace = settings.search_time.saturating_add(SENDING_TIME);
    let mut connections = Connections::new(router(opening, settings, heap_bytes))?;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        let (listener, signal) = (tokio::net::TcpListener::from_std(listener)?, stop_signal()?);
        on_ready();
        tokio::select! {
            () = connections.accept_all(listener) => {}
            () = signal => tracing::info!("stopping"),
        }
        if tokio::time::timeout(grace, connections.finish()).await.is_err() {
            tracing::warn!("closed the connections that were still open");
        }
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
