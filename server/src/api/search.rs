//! `search`, `hits` and `complete`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{Completion, Options, Page, Paging, Query, Row};
use serde::Serialize;

use super::{Failures, Paged, paging};
use crate::context::Context;
use crate::error::{Error, Result};

/// The files that match a query.
#[utoipa::path(get, path = "/api/v2/search", responses((status = 200, description = "One page", body = Page), Failures), params(
    ("q" = String, Query, description = "The query"), Paged,
    ("lines" = Option<String>, Query, pattern = "^([0-9]+|all)$", description = "Lines for each file, or all"),
    ("fold" = Option<String>, Query, pattern = "^(similar|identical|off)$", description = "similar, identical or off"),
    ("count" = Option<String>, Query, pattern = "^exact$", description = "exact counts every row")
))]
pub fn search(context: &Context) -> Result<Response> {
    let params = &context.params;
    let query = Query::parse(params.required("q")?)?;
    let defaults = context.search_options();
    let lines = match params.get("lines") {
        Some("all") => usize::MAX,
        _ => params.parsed("lines", "a whole number, or all")?.unwrap_or(defaults.lines),
    };
    let trees = params.all("tree").map(String::from).collect();
    let options = Options { trees, lines, fold: context.fold()?.unwrap_or_default(), ..defaults };
    let exact_count = match params.get("count") {
        None => false,
        Some("exact") => true,
        Some(other) => {
            return Err(Error::bad_request(format!(
                "count={other} is not valid; give exact, or leave it out"
            )));
        }
    };
    let paging = Paging { exact_count, ..paging(context, Paging::default().limit)? };
    Ok(Json(context.engine.search(&query, &options, paging)?).into_response())
}

/// All the lines of one file that a query's terms hit.
#[utoipa::path(get, path = "/api/v2/hits", responses((status = 200, description = "The file's row", body = Row), Failures), params(
    ("q" = String, Query, description = "The query"), ("tree" = String, Query), ("path" = String, Query)
))]
pub fn hits(context: &Context) -> Result<Response> {
    let (params, options) =
        (&context.params, Options { lines: usize::MAX, ..context.search_options() });
    let file = context.engine.file(params.required("tree")?, params.required("path")?)?;
    Ok(Json(context.engine.lines_matching(
        &Query::parse(params.required("q")?)?,
        file,
        &options,
    )?)
    .into_response())
}

#[derive(Serialize, utoipa::ToSchema)]
struct Completions {
    completions: Vec<Completion>,
}

/// Ways to finish the last term of a query.
#[utoipa::path(get, path = "/api/v2/complete", responses((status = 200, description = "Best first", body = Completions), Failures), params(
    ("q" = String, Query, description = "The query so far"), ("tree" = Option<Vec<String>>, Query)
))]
pub fn complete(context: &Context) -> Result<Response> {
    let completions = context.engine.complete(context.params.required("q")?, &context.trees()?)?;
    Ok(Json(Completions { completions }).into_response())
}
