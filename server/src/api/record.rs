//! `record`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{Record, SymbolQuery};

use super::failure::Failures;
use super::params::Paged;
use crate::context::Context;
use crate::error::{Error, Result};

const USUAL_PATTERNS: usize = 100;

/// The final fields of a TableGen record, with its encoding and one page of its patterns.
#[utoipa::path(get, path = "/api/v2/record", responses((status = 200, description = "The record", body = Record), Failures), params(
    ("symbol" = String, Query, description = "An id from resolve or symbol"), ("tree" = Option<Vec<String>>, Query, description = "Of several that have the record, the last counts"), Paged
))]
pub fn record(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    let (id, paging) = (params.required("symbol")?, Paged::of(context, USUAL_PATTERNS)?);
    let patterns = paging.offset..paging.offset.saturating_add(paging.limit);
    let record = match engine.choices(&context.trees()?, SymbolQuery::Id(id), budget)?.first() {
        Some(entity) => engine.record(entity, patterns, budget)?,
        None => None,
    };
    let refusal = || {
        format!("{id} is no record with fields; for a `defm` or its `def`, take one that it makes")
    };
    Ok(Json(record.ok_or_else(|| Error::bad_request(refusal()))?).into_response())
}
