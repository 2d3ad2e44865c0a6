//! The pages. Each handler fills one template.

mod callers;
mod choice;
mod clip;
mod diff;
mod filters;
mod folder;
mod frame;
mod help;
mod hierarchy;
mod highlight;
mod history;
mod hits;
mod home;
mod jump;
mod more;
mod raw;
mod readme;
mod request;
mod search;
mod source;
mod symbol;

use askama::Template;
use axum::response::{Html, IntoResponse, Redirect, Response};

use crate::context::Context;
use crate::error::{Error, Result};
pub use callers::callers;
pub use diff::{commit, diff};
use frame::Frame;
pub use help::{api, help};
pub use history::{feed, history, logged_path};
pub use home::home;
pub use more::lines_matching;
pub use raw::{download, raw};
pub use search::search;
pub use symbol::symbol;

fn render(page: &impl Template) -> Result<Response> {
    Ok(Html(page.render()?).into_response())
}

/// A file's source, or a folder's listing.
pub fn xref(context: &Context) -> Result<Response> {
    let (name, path) = context.place();
    let tree = context.engine.tree(name)?;
    let folder =
        if path.is_empty() { String::new() } else { format!("{}/", path.trim_end_matches('/')) };
    if let Some(at) = context.params.get("at") {
        jump::jump(context, at)
    } else if let Some(offset) = context.params.number("mo")? {
        crate::opengrok::web::match_offset(context, offset)
    } else if tree.find(path).is_some()
        || (!path.is_empty() && tree.files_starting_with(&folder).is_empty())
    {
        source::source(context)
    } else if context.route.ends_with('/') {
        folder::listing(context, tree, &folder)
    } else {
        Ok(Redirect::to(&context.links.xref(name, &folder)).into_response())
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    frame: Frame<'a>,
    message: &'a str,
    /// A search for the query's very text.
    literal: Option<String>,
}

pub fn error(context: &Context, error: &Error) -> Response {
    let is_search =
        error.status.is_client_error() && matches!(&context.route[..], "/search" | "/s");
    let title =
        if is_search { "Search Error" } else { error.status.canonical_reason().unwrap_or("Error") };
    let literal = request::literal_search(context).filter(|_| is_search);
    let page = ErrorPage { frame: Frame::new(context, title), message: &error.message, literal };
    (error.status, render(&page).unwrap_or_else(|_| error.message.clone().into_response()))
        .into_response()
}
