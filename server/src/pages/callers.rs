//! One level of the tree of callers, as a piece of a page.

use askama::Template;
use axum::response::Response;
use concord_engine::Callers;

use super::frame::render;
use crate::context::Context;
use crate::error::Result;

#[derive(Template)]
#[template(path = "callers.html")]
struct CallerList<'a> {
    context: &'a Context,
    found: Callers,
}

/// The callers of the function that the name at `at` means.
pub fn callers(context: &Context) -> Result<Response> {
    let (engine, budget) = (&context.engine, &context.budget);
    let resolution = engine.resolve(context.file()?, context.place()?, budget)?;
    let found = match resolution.entities.first() {
        Some(function) => engine.callers(function, budget)?,
        None => Callers::default(),
    };
    render(&CallerList { context, found })
}
