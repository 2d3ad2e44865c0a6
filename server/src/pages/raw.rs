//! A file's own bytes.

use std::time::SystemTime;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::context::Context;
use crate::error::Result;

/// For the browser to show.
pub fn raw(context: &Context) -> Result<Response> {
    send(context, "inline")
}

/// For the browser to save.
pub fn download(context: &Context) -> Result<Response> {
    send(context, "attachment")
}

fn send(context: &Context, disposition: &str) -> Result<Response> {
    if let Some(revision) = context.revision()? {
        let (_, path) = context.tree_and_path();
        let bytes = context.repository()?.bytes(&revision, path)?;
        return Ok(content(path, disposition, bytes.contains(&0), bytes));
    }
    let file = context.file()?;
    // An edit may keep the file's own date, so the date given is that of the index run.
    let modified = httpdate::fmt_http_date(SystemTime::from(file.tree.indexed_at));
    let tag = format!("\"{}\"", file.digest());
    let sent = |name| context.headers.get(name).and_then(|value| value.to_str().ok());
    let is_unchanged = match sent(header::IF_NONE_MATCH) {
        Some(tags) => tags.contains(&tag),
        None => sent(header::IF_MODIFIED_SINCE) == Some(&modified),
    };
    let validators = [
        (header::LAST_MODIFIED, modified),
        (header::ETAG, tag),
        (header::CACHE_CONTROL, "private, no-cache".into()),
    ];
    if is_unchanged {
        return Ok((StatusCode::NOT_MODIFIED, validators).into_response());
    }
    Ok((validators, content(file.path, disposition, file.is_binary(), file.open()?.bytes()?))
        .into_response())
}

fn content(path: &str, disposition: &str, is_binary: bool, bytes: Vec<u8>) -> Response {
    let content_type = match str::from_utf8(&bytes) {
        _ if is_binary => "application/octet-stream",
        Ok(_) => "text/plain; charset=utf-8",
        Err(_) => "text/plain",
    };
    let name = utf8_percent_encode(path.rsplit('/').next().unwrap_or(path), NON_ALPHANUMERIC);
    let disposition = format!("{disposition}; filename*=UTF-8''{name}");
    (
        [(header::CONTENT_TYPE, content_type.into()), (header::CONTENT_DISPOSITION, disposition)],
        bytes,
    )
        .into_response()
}
