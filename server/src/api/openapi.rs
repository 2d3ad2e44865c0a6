//! The API's description of itself.

use axum::Json;
use axum::response::{IntoResponse, Response};
use utoipa::OpenApi;

use super::{calls, changes, files, record, search, symbols};
use crate::context::Context;
use crate::error::Result;

#[derive(OpenApi)]
#[openapi(
    info(title = "Concord", description = "Cross-reference code search"),
    paths(
        search::search,
        search::hits,
        search::leads,
        search::complete,
        symbols::resolve,
        symbols::symbol,
        symbols::references,
        record::record,
        calls::callers,
        calls::callees,
        calls::call_path,
        calls::hierarchy,
        changes::symbol_diff,
        changes::file_diff,
        changes::folder_diff,
        files::outline,
        files::files,
        files::trees
    )
)]
struct Document;

/// The OpenAPI document, for the address that the request came to.
pub fn document(context: &Context) -> utoipa::openapi::OpenApi {
    let mut document = Document::openapi();
    document.servers = Some(vec![utoipa::openapi::Server::new(format!("{}/", context.links.base))]);
    document
}

/// The document as JSON.
pub fn openapi(context: &Context) -> Result<Response> {
    Ok(Json(document(context)).into_response())
}
