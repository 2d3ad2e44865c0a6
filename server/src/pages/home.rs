//! The home page.

use askama::Template;
use axum::response::Response;
use concord_engine::Tree;

use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: Frame<'a>,
    /// The trees of one mirror go together.
    groups: Vec<Vec<&'a Tree>>,
}

/// The search form, and the list of trees.
pub fn home(context: &Context) -> Result<Response> {
    let trees = context.engine.trees_named(&[])?;
    let mirror = |tree: &Tree| tree.name.split_once('@').map(|(mirror, _)| mirror.to_owned());
    let groups = trees.chunk_by(|a, b| mirror(a) == mirror(b)).map(<[_]>::to_vec).collect();
    render(&HomePage { frame: Frame::new(context, "Search"), groups })
}
