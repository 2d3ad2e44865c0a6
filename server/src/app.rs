//! Takes a request from the door to its handler and back.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::body::HttpBody;
use axum::extract::{ConnectInfo, MatchedPath, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use concord_engine::{Budget, Engine, MemoryLimits, Shortage, heap};

use crate::access::{Visitor, WaysIn};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::gate::Gate;
use crate::limits::{
    ANSWER_BYTES, ANSWERS_IN_HEAP, HEAP_BYTES, HEAP_BYTES_PER_FILE, SMALL_ANSWER_BYTES,
};
use crate::links::Links;
use crate::live::{IndexState, LiveIndex, Opening};
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::{api, opengrok, pages};

const RETRY_SECONDS: &str = "2";

/// Answers one route. It runs off the async threads, and may block.
pub type Handler = fn(&Context) -> Result<Response>;

/// What all requests share.
pub struct App {
    pub settings: Settings,
    /// The limit that the operator chose, if any.
    heap_bytes: Option<usize>,
    index: Arc<LiveIndex>,
    gate: Gate,
    metrics: Metrics,
}

impl App {
    /// Starts to follow the index.
    pub fn new(opening: Opening, settings: Settings, heap_bytes: Option<usize>) -> Self {
        let metrics = Metrics::default();
        let index =
            LiveIndex::watch(opening, settings.access.clone(), metrics.load_failures.clone());
        Self { index, gate: Gate::new(settings.slow_searches), metrics, settings, heap_bytes }
    }

    /// The answer of `/readyz`: whether an index is open, and the servers that hold it answer.
    pub fn readiness(&self) -> Response {
        // Anyone may ask, so only the log and those who are let in learn where those servers are.
        if let Some(outage) = self.index.outage() {
            let server = if outage.contains("OpenSearch at") { "OpenSearch" } else { "S3" };
            return refusal(
                "",
                &Error::new(StatusCode::SERVICE_UNAVAILABLE, format!("{server} has failed")),
            );
        }
        self.state().map_or_else(|error| refusal("", &error), |_| "ok\n".into_response())
    }

    fn state(&self) -> Result<Arc<IndexState>> {
        let cause = || self.index.outage().unwrap_or("there is no index yet".into());
        self.index.state().ok_or_else(|| Error::new(StatusCode::SERVICE_UNAVAILABLE, cause()))
    }

    /// Runs `handler` for a visitor who is let in, and counts and logs the outcome.
    pub async fn answer(&self, request: Request, handler: Handler) -> Response {
        self.admit(request, |visitor, request| self.handle(visitor, request, handler)).await
    }

    /// The same, for a route that must read the request's body.
    pub async fn admit<Reply: Future<Output = Result<Response>>>(
        &self,
        request: Request,
        handle: impl FnOnce(Visitor, Request) -> Reply,
    ) -> Response {
        let (started, address) = (Instant::now(), request.uri().clone());
        let route = request.extensions().get::<MatchedPath>().cloned();
        let visitor = self.identify(&request);
        let user = visitor.as_ref().ok().and_then(|visitor| visitor.user.clone());
        let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
        let is_browser = accepted.is_some_and(|types| types.contains("text/html"));
        let links = request.extensions().get::<Links>().cloned().filter(|_| is_browser);
        let outcome = async { handle(visitor?, request).await };
        let response = outcome.await.unwrap_or_else(|error| match links {
            Some(links) => {
                failure(address.path(), &error, || pages::refusal(&links, self.ways_in(), &error))
            }
            None => refusal(address.path(), &error),
        });
        let (status, time) = (response.status(), started.elapsed());
        self.metrics.record(route.as_ref().map_or("other", MatchedPath::as_str), status, time);
        tracing::debug!(%address, user, status = status.as_u16(), seconds = time.as_secs_f64(), "answered");
        response
    }

    fn ways_in(&self) -> WaysIn {
        self.settings.access.as_ref().map(|access| access.ways_in()).unwrap_or_default()
    }

    fn identify(&self, request: &Request) -> Result<Visitor> {
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        match &self.settings.access {
            Some(access) => access.identify(peer, request.headers()),
            None => Ok(Visitor::default()),
        }
    }

    async fn handle(
        &self,
        visitor: Visitor,
        request: Request,
        handler: Handler,
    ) -> Result<Response> {
        let (metrics, ways_in, user) = (self.metrics.clone(), self.ways_in(), visitor.user.clone());
        let (parts, _) = request.into_parts();
        let work = self.work(visitor, move |engine, budget| {
            let context = Context { user, ways_in, ..Context::new(engine, parts, budget, metrics) };
            within_budget(handler, &context).unwrap_or_else(|error| {
                failure(&context.route, &error, || pages::error(&context, &error))
            })
        });
        work.await
    }

    /// Does `work` when its turn comes, on a thread of its own, with the trees that `visitor` may see.
    pub async fn work<T: Send + 'static>(
        &self,
        visitor: Visitor,
        work: impl FnOnce(Arc<Engine>, Budget) -> T + Send + 'static,
    ) -> Result<T> {
        let state = self.state()?;
        let budget = self.budget(&state);
        let work = self.gate.run(budget.clone(), move || {
            let engine = state.engine_for(&visitor);
            heap::start_job();
            work(engine, budget)
        });
        work.await
    }

    fn budget(&self, state: &IndexState) -> Budget {
        let usual = HEAP_BYTES + HEAP_BYTES_PER_FILE * state.file_count;
        let heap_bytes = self.heap_bytes.unwrap_or(usual);
        let answer_bytes = ANSWER_BYTES.min(heap_bytes / ANSWERS_IN_HEAP);
        Budget::after(self.settings.search_time)
            .with_memory(MemoryLimits { heap_bytes, answer_bytes })
    }
}

/// Runs `handler`, and refuses the request if memory is lacking for its work or for its answer.
fn within_budget(handler: Handler, context: &Context) -> Result<Response> {
    let outcome = handler(context);
    let was_stopped = context.budget.shortage() == Some(Shortage::Memory);
    let is_refused = match &outcome {
        Ok(response) => {
            response.body().size_hint().lower() > SMALL_ANSWER_BYTES
                && context.budget.is_memory_scarce()
        }
        Err(error) => was_stopped && error.status == StatusCode::SERVICE_UNAVAILABLE,
    };
    if was_stopped || is_refused {
        // Otherwise full caches could keep memory scarce for good.
        context.engine.clear_caches();
    }
    if is_refused {
        let message = "the server is short of memory; try again in a moment, or raise --memory";
        return Err(Error::new(StatusCode::SERVICE_UNAVAILABLE, message));
    }
    outcome
}

/// An error for a request that reached no handler, and so has no page around it.
pub fn refusal(path: &str, error: &Error) -> Response {
    failure(path, error, || (error.status, format!("{}\n", error.message)).into_response())
}

fn failure(path: &str, error: &Error, page: impl FnOnce() -> Response) -> Response {
    let mut response = if path.starts_with("/api/v1/") {
        opengrok::error(error)
    } else if path.starts_with("/api/") {
        api::error(error)
    } else {
        page()
    };
    let mut add =
        |name, value| _ = response.headers_mut().insert(name, HeaderValue::from_static(value));
    match error.status {
        StatusCode::SERVICE_UNAVAILABLE => add(header::RETRY_AFTER, RETRY_SECONDS),
        // This has a browser ask for a name and a password.
        StatusCode::UNAUTHORIZED if path == "/sign-in" => {
            add(header::WWW_AUTHENTICATE, "Basic realm=\"Concord\"")
        }
        StatusCode::UNAUTHORIZED => add(header::WWW_AUTHENTICATE, "Bearer realm=\"Concord\""),
        StatusCode::INTERNAL_SERVER_ERROR => {
            tracing::error!(path, cause = error.message, "a request failed")
        }
        _ => {}
    }
    response
}
