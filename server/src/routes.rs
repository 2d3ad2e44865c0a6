//! Maps addresses to handlers.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::{from_fn, map_request_with_state, map_response};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use itertools::Itertools;
use tower_http::compression::{CompressionLayer, CompressionLevel};

use crate::context::{App, Context};
use crate::error::{Error, Result};
use crate::links::Links;
use crate::{api, assets, caching, opengrok, pages};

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
        .route("/api/v2/complete", blocking(api::complete))
        .route("/api/v2/files", blocking(api::files))
        .route("/api/v2/openapi.json", blocking(api::openapi))
        .route("/api/v1/{*call}", blocking(opengrok::rest))
        .route("/api/v2/hits", blocking(api::hits))
        .route("/api", blocking(pages::api))
        .route("/help", blocking(pages::help))
        .route("/help.jsp", blocking(pages::help))
        .route("/callers/{*place}", blocking(pages::callers))
        .route("/opensearch", blocking(opengrok::web::open_search))
        .route("/api/v2/trees", blocking(api::trees))
        .route("/static/{version}/{name}", blocking(assets::asset))
        .route("/healthz", get("ok\n"))
        .fallback(|State(app), request| run(app, request, unknown_route))
        .method_not_allowed_fallback(|State(app), request| run(app, request, wrong_method))
        .with_state(app.clone());
    // The path must be rewritten before the inner router sees it.
    Router::new()
        .fallback_service(routes)
        .layer(map_request_with_state(app, normalise_path))
        .layer(map_response(add_safety_headers))
        .layer(from_fn(caching::validate))
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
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
        if context.route.starts_with("/api/v1/") {
            opengrok::error(&error)
        } else if context.route.starts_with("/api/") {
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
        message: format!("Concord only reads; use GET, or {}", opengrok::INSTEAD),
    })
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
    let policy = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'";
    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
