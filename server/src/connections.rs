//! Keeps a bounded number of connections, so that idle or stalled clients never lock others out.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_io_timeout::TimeoutStream;

use crate::limits::{CONNECTIONS, HEAD_BYTES, IDLE_TIME, STALL_TIME};

/// How long to wait after a connection could not be accepted.
const PAUSE: Duration = Duration::from_millis(100);

/// All connections of one server.
pub struct Connections {
    router: Router,
    open: Vec<Connection>,
    most: usize,
    /// Each connection has a receiver, and is told through it to end.
    stop: watch::Sender<()>,
}

struct Connection {
    task: JoinHandle<()>,
    activity: Arc<Mutex<Activity>>,
}

/// The least is the first to be closed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    /// Since then, the server has only waited for the client to read or to ask.
    Waiting(Instant),
    Working,
}

impl Connections {
    /// Leaves half of the process's descriptors for the index and for git.
    pub fn new(router: Router) -> io::Result<Self> {
        let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
        let most = CONNECTIONS.min(descriptors / 2) as usize;
        Ok(Self { router, open: Vec::new(), most, stop: watch::Sender::new(()) })
    }

    /// Serves each client that comes, without end.
    pub async fn accept_all(&mut self, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => {
                    self.make_room().await;
                    let activity = Arc::new(Mutex::new(Activity::Waiting(Instant::now())));
                    let (router, stop) = (self.router.clone(), self.stop.subscribe());
                    let task = tokio::spawn(serve(stream, peer, router, activity.clone(), stop));
                    self.open.push(Connection { task, activity });
                }
                Err(cause) => {
                    tracing::warn!(%cause, "cannot accept a connection");
                    tokio::time::sleep(PAUSE).await;
                }
            }
        }
    }

    /// If there is no room for one more, closes the connection that has waited longest.
    async fn make_room(&mut self) {
        self.open.retain(|connection| !connection.task.is_finished());
        if self.open.len() < self.most {
            return;
        }
        let activity = |&at: &usize| *self.open[at].activity.lock().expect("no holder panics");
        if let Some(idlest) = (0..self.open.len()).min_by_key(activity) {
            let task = self.open.swap_remove(idlest).task;
            task.abort();
            // Only now is its descriptor free.
            _ = task.await;
        }
    }

    /// Waits until the requests under way are answered.
    pub async fn finish(self) {
        self.stop.send_replace(());
        self.stop.closed().await;
    }
}

async fn serve(
    stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    activity: Arc<Mutex<Activity>>,
    mut stop: watch::Receiver<()>,
) {
    _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(STALL_TIME));
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        let (answer, activity) = (router.call(request), activity.clone());
        async move {
            *activity.lock().expect("no holder panics") = Activity::Working;
            let response = answer.await;
            *activity.lock().expect("no holder panics") = Activity::Waiting(Instant::now());
            response
        }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME).max_buf_size(HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
    // A connection that fails is its client's concern alone.
    tokio::select! {
        _ = connection.as_mut() => return,
        _ = stop.changed() => connection.as_mut().graceful_shutdown(),
    }
    _ = connection.await;
}
