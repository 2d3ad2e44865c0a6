//! Maps addresses to handlers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_request_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use itertools::Itertools;
use tower_http::compression::{CompressionLayer, CompressionLevel};

use crate::app::{App, Handler, refusal};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::links::Links;
use crate::live::Opening;
use crate::settings::Settings;
use crate::{api, assets, caching, host, opengrok, pages, questions};

/// OpenGrok usually sits under this prefix, so every route also does.
const OPENGROK_BASE: &str = "/source";

const MCP: &str = "/mcp";

const ROUTES: &[(&str, Handler)] = &[
    ("/", pages::home),
    ("/index.jsp", pages::home),
    ("/search", pages::search),
    ("/s", pages::search),
    ("/symbol", pages::symbol),
    ("/calls", pages::calls),
    ("/changes", pages::changes),
    ("/more/{*place}", pages::lines_matching),
    ("/xref", pages::home),
    ("/xref/", pages::home),
    ("/xref/{*place}", pages::xref),
    ("/callers/{*place}", pages::callers),
    ("/history/{*place}", pages::history),
    ("/rss/{*place}", pages::feed),
    ("/diff/{*place}", pages::diff),
    ("/commit/{*place}", pages::commit),
    ("/raw/{*place}", pages::raw),
    ("/download/{*place}", pages::download),
    ("/sign-in", pages::sign_in),
    ("/help", pages::help),
    ("/help.jsp", pages::help),
    ("/api", pages::api),
    ("/api/v2/search", api::search),
    ("/api/v2/hits", api::hits),
    ("/api/v2/leads", api::leads),
    ("/api/v2/outline", api::outline),
    ("/api/v2/resolve", api::resolve),
    ("/api/v2/symbol", api::symbol),
    ("/api/v2/references", api::references),
    ("/api/v2/record", api::record),
    ("/api/v2/callers", api::callers),
    ("/api/v2/callees", api::callees),
    ("/api/v2/call-path", api::call_path),
    ("/api/v2/hierarchy", api::hierarchy),
    ("/api/v2/diff/symbol", api::symbol_diff),
    ("/api/v2/diff/file", api::file_diff),
    ("/api/v2/diff/folder", api::folder_diff),
    ("/api/v2/complete", api::complete),
    ("/api/v2/files", api::files),
    ("/api/v2/trees", api::trees),
    ("/api/v2/openapi.json", api::openapi),
    ("/api/ask", questions::ask),
    ("/api/v1/{*call}", opengrok::rest),
    ("/opensearch", opengrok::web::open_search),
    ("/metrics", metrics),
];

/// The pattern of each route that can read the index.
pub fn route_patterns() -> impl Iterator<Item = &'static str> {
    ROUTES.iter().map(|&(pattern, _)| pattern).chain([MCP])
}

/// All routes, on the `opening` index and on whatever later takes its place in its folder.
pub fn router(opening: Opening, settings: Settings, heap_bytes: Option<usize>) -> Router {
    let app = Arc::new(App::new(opening, settings, heap_bytes));
    let answer = |handler| {
        move |State(app): State<Arc<App>>, request| async move { app.answer(request, handler).await }
    };
    let routes = ROUTES
        .iter()
        .fold(Router::new(), |router, &(path, handler)| router.route(path, get(answer(handler))))
        .route("/static/{version}/{name}", get(assets::asset))
        .route(MCP, any(mcp))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(async |State(app): State<Arc<App>>| app.readiness()))
        .fallback(answer(unknown_route))
        .method_not_allowed_fallback(answer(wrong_method))
        .with_state(app.clone());
    // The path must be rewritten before the inner router sees it.
    Router::new()
        .fallback_service(routes)
        .layer(from_fn_with_state(app.clone(), check_host))
        .layer(map_request_with_state(app, normalise_path))
        .layer(map_response(add_safety_headers))
        .layer(from_fn(caching::validate))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
}

async fn mcp(State(app): State<Arc<App>>, request: Request) -> Response {
    app.admit(request, |visitor, request| questions::mcp(app.clone(), visitor, request)).await
}

async fn check_host(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    // A probe comes by any address, and learns nothing of the code.
    let is_probe = matches!(request.uri().path(), "/healthz" | "/readyz");
    match app
        .settings
        .hosts
        .as_ref()
        .filter(|_| !is_probe)
        .map(|names| host::check(&request, names))
    {
        Some(Err(error)) => refusal(request.uri().path(), &error),
        _ => next.run(request).await,
    }
}

fn metrics(context: &Context) -> Result<Response> {
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    let report = context.metrics.report(context.engine.trees())?;
    Ok(([(header::CONTENT_TYPE, format)], report).into_response())
}

fn unknown_route(context: &Context) -> Result<Response> {
    Err(Error::not_found(format!("there is nothing at {}; check the address", context.route)))
}

fn wrong_method(_: &Context) -> Result<Response> {
    let message = format!("Concord only reads; use GET, or {}", opengrok::INSTEAD);
    Err(Error::new(StatusCode::METHOD_NOT_ALLOWED, message))
}

/// Drops the base, and the doubled slashes that OpenGrok's clients send.
async fn normalise_path(State(app): State<Arc<App>>, mut request: Request) -> Request {
    let path: String =
        request.uri().path().chars().dedup_by(|a, b| (*a, *b) == ('/', '/')).collect();
    let under = |base: &str| {
        path.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    // A proxy may or may not strip the base path, and links need it either way.
    let base = match &app.settings.base_path[..] {
        "" if under(OPENGROK_BASE).is_some() => OPENGROK_BASE,
        base => base,
    };
    let route = under(base).unwrap_or(&path).trim_start_matches('/');
    if let Ok(uri) =
        Uri::try_from(format!("/{route}?{}", request.uri().query().unwrap_or_default()))
    {
        *request.uri_mut() = uri;
    }
    request.extensions_mut().insert(Links { base: base.into() });
    request
}

async fn add_safety_headers(mut response: Response) -> Response {
    let policy = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'; frame-ancestors 'self'";
    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
