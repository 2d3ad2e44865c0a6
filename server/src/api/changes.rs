//! `diff/symbol`, `diff/file` and `diff/folder`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{FileDiff, FolderDiff, FolderQuery, SymbolDiff, SymbolQuery, limits};
use serde::Deserialize;
use utoipa::IntoParams;

use super::failure::Failures;
use super::params::{OfSymbol, Paged, read};
use crate::context::Context;
use crate::error::Result;

const USUAL_FILES: usize = 100;

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "the context reads them, as it does for pages")]
struct Between {
    /// The old tree
    from: String,
    /// The new tree
    to: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Around {
    /// Unchanged lines around each change
    context: Option<usize>,
}

impl Around {
    fn of(context: &Context) -> Result<usize> {
        Ok(read::<Self>(context)?.context.unwrap_or(limits::CONTEXT_LINES))
    }
}

/// What changed in one function, class or record between two trees.
#[utoipa::path(get, path = "/api/v2/diff/symbol", responses((status = 200, description = "Its parts, members and fields", body = SymbolDiff), Failures), params(OfSymbol, Between, Around))]
pub fn symbol_diff(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    let (query, around) = (SymbolQuery::Id(params.required("symbol")?), Around::of(context)?);
    let pairs = engine.symbol_pairs(context.compared_trees()?, query, "", budget)?;
    Ok(Json(engine.symbol_diff(&pairs[0], around, budget)?).into_response())
}

/// What changed in one file between two trees, even if it moved.
#[utoipa::path(get, path = "/api/v2/diff/file", responses((status = 200, description = "Its paths and its lines", body = FileDiff), Failures), params(
    ("path" = String, Query, description = "Its path in either tree"), Between, Around
))]
pub fn file_diff(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    let (path, around) = (params.required("path")?, Around::of(context)?);
    Ok(Json(engine.file_diff(context.compared_trees()?, path, around, budget)?).into_response())
}

/// The files under a folder that were added, removed, changed or moved between two trees.
#[utoipa::path(get, path = "/api/v2/diff/folder", responses((status = 200, description = "One page", body = FolderDiff), Failures), params(
    ("path" = Option<String>, Query, description = "The folder. Without it, the whole trees"), Between,
    ("change" = Option<String>, Query, pattern = "^(changed|added|removed|moved)$", description = "Only files that were changed, added, removed or moved"), Paged
))]
pub fn folder_diff(context: &Context) -> Result<Response> {
    let paging = Paged::of(context, USUAL_FILES)?;
    let query = FolderQuery {
        folder: context.params.get("path").unwrap_or_default(),
        only: context.outcome()?,
        offset: paging.offset,
        limit: paging.limit,
    };
    let diff = context.engine.folder_diff(context.compared_trees()?, query, &context.budget)?;
    Ok(Json(diff).into_response())
}
