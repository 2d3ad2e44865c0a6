//! The home page, and the way in to it.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use concord_engine::Tree;

use super::examples::{Example, Examples};
use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    frame: Frame<'a>,
    /// The trees of one mirror go together.
    groups: Vec<Vec<&'a Tree>>,
    highlights: Vec<Example>,
}

/// The search form, and the list of trees.
pub fn home(context: &Context) -> Result<Response> {
    let trees = context.engine.trees_named(&[])?;
    let mirror = |tree: &Tree| tree.name.split_once('@').map(|(mirror, _)| mirror.to_owned());
    let groups = trees.chunk_by(|a, b| mirror(a) == mirror(b)).map(<[_]>::to_vec).collect();
    render(&HomePage {
        frame: Frame::new(context, "Search"),
        groups,
        highlights: Examples::highlights(context)?,
    })
}

/// Leads home, once the browser has asked for a token and sent it.
pub fn sign_in(context: &Context) -> Result<Response> {
    if context.user.is_none() && context.ways_in.token {
        return Err(Error::new(StatusCode::UNAUTHORIZED, "give your token as the password"));
    }
    Ok(Redirect::to(&format!("{}/", context.links.base)).into_response())
}
