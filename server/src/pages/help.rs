//! The help page, and the page on which to try the API.

use askama::Template;
use axum::response::Response;
use utoipa::openapi::path::Operation;
use utoipa::openapi::{RefOr, Required};

use super::examples::Examples;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;

#[derive(Template)]
#[template(path = "help.html")]
struct HelpPage<'a> {
    frame: Frame<'a>,
    examples: Examples,
}

/// The query language, with examples from the index.
pub fn help(context: &Context) -> Result<Response> {
    render(&HelpPage { frame: Frame::new(context, "Help"), examples: Examples::all(context)? })
}

#[derive(Template)]
#[template(path = "api.html")]
struct ApiPage<'a> {
    frame: Frame<'a>,
    operations: Vec<(String, Operation)>,
}

impl ApiPage<'_> {
    /// Each parameter's name, whether it is required, and what it means.
    fn parameters(operation: &Operation) -> Vec<(&str, bool, &str)> {
        let all = operation
            .parameters
            .iter()
            .flatten()
            .filter_map(|one| if let RefOr::T(one) = one { Some(one) } else { None });
        all.map(|one| {
            (
                &one.name[..],
                one.required == Required::True,
                one.description.as_deref().unwrap_or_default(),
            )
        })
        .collect()
    }
}

/// A form for each route of the API.
pub fn api(context: &Context) -> Result<Response> {
    let paths = crate::api::document(context).paths.paths.into_iter();
    render(&ApiPage {
        frame: Frame::new(context, "API"),
        operations: paths.filter_map(|(path, item)| Some((path, item.get?))).collect(),
    })
}
