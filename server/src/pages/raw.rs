//! A file's own bytes.

use std::time::SystemTime;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use headers::{ContentLength, HeaderMapExt, LastModified};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::caching::tag;
use crate::content::Content;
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
        return Ok(content(path, disposition, bytes.contains(&0), bytes.into()));
    }
    let file = context.file()?;
    let mut response =
        content(file.path, disposition, file.is_binary(), Content::of(context, file)?);
    let headers = response.headers_mut();
    headers.typed_insert(ContentLength(file.size()));
    headers.typed_insert(tag(&file.digest()));
    // An edit may keep the file's own date, so the date given is that of the index run.
    headers.typed_insert(LastModified::from(SystemTime::from(file.tree.indexed_at)));
    Ok(response)
}

fn content(path: &str, disposition: &str, is_binary: bool, content: Content) -> Response {
    let content_type = match content.is_utf8 {
        _ if is_binary => "application/octet-stream",
        true => "text/plain; charset=utf-8",
        false => "text/plain",
    };
    let name = utf8_percent_encode(path.rsplit('/').next().unwrap_or(path), NON_ALPHANUMERIC);
    let disposition = format!("{disposition}; filename*=UTF-8''{name}");
    (
        [(header::CONTENT_TYPE, content_type.into()), (header::CONTENT_DISPOSITION, disposition)],
        content.body,
    )
        .into_response()
}
