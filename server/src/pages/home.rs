use askama::Template;
use axum::response::Response;
use concord_indexer::Tree;

use super::{Frame, filters, render};
use crate::context::Context;
use crate::error::Result;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: Frame<'a>,
    trees: &'a [Tree],
}

pub fn home(context: &Context) -> Result<Response> {
    render(&HomePage {
        frame: Frame::new(context, "Search"),
        trees: context.engine.snapshot().trees(),
    })
}
