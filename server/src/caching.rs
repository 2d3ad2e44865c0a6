//! Lets a browser keep a reply for as long as it stays the same.

use std::hash::BuildHasher;

use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The tag is weak, since the same reply may go out compressed or not.
pub async fn validate(request: Request, next: Next) -> Response {
    let held = request.headers().get(header::IF_NONE_MATCH).cloned();
    let response = next.run(request).await;
    if response.status() != StatusCode::OK || response.headers().contains_key(header::CACHE_CONTROL)
    {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let Ok(bytes) = to_bytes(body, usize::MAX).await else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let tag = format!("W/\"{:x}-{:x}\"", bytes.len(), rustc_hash::FxBuildHasher.hash_one(&bytes));
    let is_held = held.is_some_and(|held| held.to_str().is_ok_and(|tags| tags.contains(&tag)));
    parts.headers.extend(HeaderValue::try_from(tag).map(|tag| (header::ETAG, tag)));
    parts.headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("private, no-cache"));
    if is_held {
        (StatusCode::NOT_MODIFIED, parts.headers).into_response()
    } else {
        (parts, bytes).into_response()
    }
}
