//! Maps addresses to handlers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{map_request, map_response};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use itertools::Itertools;

use crate::context::{App, Context};
use crate::error::{Error, Result};
use crate::links::Links;
use crate::{api, assets, pages};

/// OpenGrok usually sits under this prefix, so every route also does.
const OPENGROK_BASE: &str = "/source";

type Handler = fn(&Context) -> Result<Response>;

pub fn router(app: Arc<App>) -> Router {
    let routes = Router::new()
        .route("/", blocking(pages::home))
        .route("/search", blocking(pages::search))
        .route("/s", blocking(pages::search))
        .route("/symbol", blocking(pages::symbol))
        .route("/more/{*place}", blocking(pages::lines_matching))
        .route("/xref", blocking(pages::home))
        .route("/xref/", blocking(pages::home))
        .route("/xref/{*place}", blocking(pages::xref))
        .route("/history/{*place}", blocking(pages::history))
        .route("/rss/{*place}", blocking(pages::feed))
        .route("/diff/{*place}", blocking(pages::diff))
        .route("/commit/{*place}", blocking(pages::commit))
        .route("/raw/{*place}", blocking(pages::raw))
        .route("/download/{*place}", blocking(pages::download))
        .route("/api/v2/search", blocking(api::search))
        .route("/api/v2/outline", blocking(api::outline))
        .route("/api/v2/resolve", blocking(api::resolve))
        .route("/api/v2/symbol", blocking(api::symbol))
        .route("/api/v2/references", blocking(api::references))
        .route("/api/v2/trees", blocking(api::trees))
        .route("/static/{name}", blocking(assets::asset))
        .route("/healthz", get("ok\n"))
        .fallback(|State(app), request| run(app, request, unknown_route))
        .method_not_allowed_fallback(|State(app), request| run(app, request, wrong_method))
        .with_state(app);
    // The path must be rewritten before the inner router sees it.
    Router::new()
        .fallback_service(routes)
        .layer(map_request(normalise_path))
        .layer(map_response(add_safety_headers))
}

fn blocking(handler: Handler) -> MethodRouter<Arc<App>> {
    get(move |State(app), request| run(app, request, handler))
}

async fn run(app: Arc<App>, request: Request, handler: Handler) -> Response {
    let context = Arc::new(Context::new(&app, request));
    let shared = context.clone();
    let outcome = tokio::task::spawn_blocking(move || handler(&shared)).await;
    let outcome = outcome.unwrap_or_else(|_| {
        Err(Error::internal("the request hit a fault in Concord; please report it"))
    });
    outcome.unwrap_or_else(|error| {
        if context.route.starts_with("/api/") {
            api::error(&error)
        } else {
            pages::error(&context, &error)
        }
    })
}

fn unknown_route(context: &Context) -> Result<Response> {
    Err(Error::not_found(format!("there is nothing at {}; check the address", context.route)))
}

fn wrong_method(_: &Context) -> Result<Response> {
    Err(Error {
        status: StatusCode::METHOD_NOT_ALLOWED,
        message: "Concord only reads; use GET".into(),
    })
}

/// Drops the base, and the doubled slashes that OpenGrok's clients send.
async fn normalise_path(mut request: Request) -> Request {
    let path: String =
        request.uri().path().chars().dedup_by(|a, b| (*a, *b) == ('/', '/')).collect();
    let under_base =
        path.strip_prefix(OPENGROK_BASE).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    let base = if under_base.is_some() { OPENGROK_BASE } else { "" };
    let route = under_base.unwrap_or(&path).trim_start_matches('/');
    if let Ok(uri) =
        Uri::try_from(format!("/{route}?{}", request.uri().query().unwrap_or_default()))
    {
        *request.uri_mut() = uri;
    }
    request.extensions_mut().insert(Links { base: base.into() });
    request
}

async fn add_safety_headers(mut response: Response) -> Response {
    let policy = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'";
    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
