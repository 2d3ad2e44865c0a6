//! Gives each reply a validator, and answers conditional requests as RFC 9110, section 13, says.

use std::hash::BuildHasher;

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use headers::{
    ETag, HeaderMapExt, IfMatch, IfModifiedSince, IfNoneMatch, IfUnmodifiedSince, LastModified,
};

/// The tag of a content with `digest`. It is weak, since a reply may go out compressed or not.
pub fn tag(digest: &str) -> ETag {
    format!("W/\"{digest}\"").parse().expect("a digest is hexadecimal")
}

/// A handler that knows what its reply depends on sets a [`tag`] itself. Any other is tagged by
/// its body.
pub async fn validate(mut request: Request, next: Next) -> Response {
    // The tag is that of the body which a GET gets. The connection leaves the body out again.
    if request.method() == Method::HEAD {
        *request.method_mut() = Method::GET;
    }
    let conditions = request.headers().clone();
    let response = next.run(request).await;
    if response.status() != StatusCode::OK {
        return response;
    }
    let (mut parts, mut body) = response.into_parts();
    if !parts.headers.contains_key(header::ETAG) {
        let Ok(bytes) = to_bytes(body, usize::MAX).await else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let hash = rustc_hash::FxBuildHasher.hash_one(&bytes);
        parts.headers.typed_insert(tag(&format!("{:x}-{hash:x}", bytes.len())));
        body = Body::from(bytes);
    }
    let headers = &mut parts.headers;
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("private, no-cache"));
    headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    if has_changed_unexpectedly(&conditions, headers) {
        StatusCode::PRECONDITION_FAILED.into_response()
    } else if is_held_already(&conditions, headers) {
        headers.remove(header::CONTENT_LENGTH);
        (StatusCode::NOT_MODIFIED, parts.headers).into_response()
    } else {
        Response::from_parts(parts, body)
    }
}

/// A condition on the tag takes the place of one on the date.
fn has_changed_unexpectedly(conditions: &HeaderMap, reply: &HeaderMap) -> bool {
    if let Some((wanted, tag)) = conditions.typed_get::<IfMatch>().zip(reply.typed_get()) {
        return !wanted.precondition_passes(&tag);
    }
    let dates = conditions.typed_get::<IfUnmodifiedSince>().zip(reply.typed_get::<LastModified>());
    dates.is_some_and(|(since, modified)| !since.precondition_passes(modified.into()))
}

fn is_held_already(conditions: &HeaderMap, reply: &HeaderMap) -> bool {
    if let Some((held, tag)) = conditions.typed_get::<IfNoneMatch>().zip(reply.typed_get()) {
        return !held.precondition_passes(&tag);
    }
    let dates = conditions.typed_get::<IfModifiedSince>().zip(reply.typed_get::<LastModified>());
    dates.is_some_and(|(since, modified)| !since.is_modified(modified.into()))
}
