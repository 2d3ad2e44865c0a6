//! `/api/v2`.

mod symbols;

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_search::{Options, Paging, Query, limits};
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, Result};
pub use symbols::{references, resolve, symbol};

pub fn error(error: &Error) -> Response {
    (error.status, Json(json!({ "error": error.message }))).into_response()
}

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

fn paging(context: &Context, usual_limit: usize) -> Result<Paging> {
    let limit = context.params.number("limit")?.unwrap_or(usual_limit);
    if !(1..=limits::PAGE_ROWS).contains(&limit) {
        let most = limits::PAGE_ROWS;
        return Err(Error::bad_request(format!(
            "limit={limit} is not valid; give 1 to {most}, and page with offset"
        )));
    }
    Ok(Paging { offset: context.params.number("offset")?.unwrap_or(0), limit, exact_count: false })
}

pub fn outline(context: &Context) -> Result<Response> {
    let file =
        context.engine.file(context.params.required("tree")?, context.params.required("path")?)?;
    Ok(Json(json!({ "symbols": context.engine.outline(file)? })).into_response())
}

pub fn trees(context: &Context) -> Result<Response> {
    let trees = context.engine.snapshot().trees().iter().map(|tree| {
        let indexed_at = format!("{:.0}", tree.indexed_at);
        json!({ "name": tree.name, "files": tree.file_ids().len(), "bytes": tree.bytes, "commit": tree.origin.commit, "stale": tree.origin.stale, "indexed_at": indexed_at })
    });
    Ok(Json(json!({ "trees": trees.collect::<Vec<_>>() })).into_response())
}
