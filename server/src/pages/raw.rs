//! A file's own bytes.

use std::time::SystemTime;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::context::Context;
use crate::error::Result;

pub fn raw(context: &Context) -> Result<Response> {
    send(context, "inline")
}

pub fn download(context: &Context) -> Result<Response> {
    send(context, "attachment")
}

fn send(context: &Context, disposition: &str) -> Result<Response> {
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
        (header::CACHE_CONTROL, "no-cache".into()),
    ];
    if is_unchanged {
        return Ok((StatusCode::NOT_MODIFIED, validators).into_response());
    }
    let bytes = file.open()?.bytes()?;
    let content_type = match str::from_utf8(&bytes) {
        _ if file.is_binary() => "application/octet-stream",
        Ok(_) => "text/plain; charset=utf-8",
        Err(_) => "text/plain",
    };
    let disposition = format!(
        "{disposition}; filename*=UTF-8''{}",
        utf8_percent_encode(file.name(), NON_ALPHANUMERIC)
    );
    let description =
        [(header::CONTENT_TYPE, content_type.into()), (header::CONTENT_DISPOSITION, disposition)];
    Ok((validators, description, bytes).into_response())
}
