//! The page that says why a request failed.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::frame::{Frame, render};
use super::request;
use crate::context::Context;
use crate::error::Error;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame<'a>,
    message: &'a str,
    /// A search for the query's very text.
    literal: Option<String>,
    /// The file as it is now, if the request was about an earlier content.
    current: Option<String>,
}

/// `error` as a page. A search that was refused offers to look for its very text.
pub fn error(context: &Context, error: &Error) -> Response {
    let is_search =
        error.status.is_client_error() && matches!(&context.route[..], "/search" | "/s");
    let title =
        if is_search { "Search Error" } else { error.status.canonical_reason().unwrap_or("Error") };
    let literal = if is_search { request::literal_search(context) } else { None };
    let (tree, path) = context.tree_and_path();
    let current = (error.status == StatusCode::CONFLICT).then(|| context.links.xref(tree, path));
    let frame = Frame::new(context, if current.is_some() { "The file has changed" } else { title });
    let page = ErrorPage { frame, message: &error.message, literal, current };
    (error.status, render(&page).unwrap_or_else(|_| error.message.clone().into_response()))
        .into_response()
}
