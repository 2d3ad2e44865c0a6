//! `callers`, `callees`, `call-path` and `hierarchy`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{CallQuery, CallSummary, Direction, Relative, Site, SymbolQuery};
use serde::Serialize;

use super::failure::Failures;
use super::params::{InFiles, OfSymbol, Paged};
use crate::context::Context;
use crate::error::{Error, Result};

const USUAL_CALLS: usize = 100;

#[derive(Serialize, utoipa::ToSchema)]
struct Calls {
    calls: Vec<CallSummary>,
    next_offset: Option<usize>,
    /// False if the budget cut the listing short.
    complete: bool,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Step {
    id: String,
    qualified: String,
    /// Where the function before calls it. The first has its own definition.
    site: Site,
}

#[derive(Serialize, utoipa::ToSchema)]
struct CallPath {
    /// Both ends are included. It is empty if none was found.
    path: Vec<Step>,
    /// False if the search gave up, so that there may be a chain though none was found.
    complete: bool,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Descendant {
    qualified: String,
    site: Site,
    /// 1 for a class that derives directly. The likely ones have none.
    depth: Option<usize>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Hierarchy {
    /// Each follows its base.
    derived: Vec<Descendant>,
    /// Classes with a base that the tree does not declare, which override one of the symbol's methods.
    likely: Vec<Descendant>,
    /// False if the budget cut the listing short.
    complete: bool,
}

fn calls(context: &Context, direction: Direction) -> Result<Response> {
    let (entities, paging) = (OfSymbol::of(context)?, Paged::of(context, USUAL_CALLS)?);
    let query = CallQuery {
        direction,
        files: context.file_filter()?,
        offset: paging.offset,
        limit: paging.limit,
    };
    let found = context.engine.calls(&entities, query, &context.budget)?;
    let calls = found.calls.iter().map(CallSummary::from).collect();
    Ok(Json(Calls { calls, next_offset: found.next_offset, complete: found.complete })
        .into_response())
}

/// The functions that call a symbol.
#[utoipa::path(get, path = "/api/v2/callers", responses((status = 200, description = "One page", body = Calls), Failures), params(
    OfSymbol, ("tree" = Option<Vec<String>>, Query), InFiles, Paged
))]
pub fn callers(context: &Context) -> Result<Response> {
    calls(context, Direction::Callers)
}

/// The functions that a symbol calls.
#[utoipa::path(get, path = "/api/v2/callees", responses((status = 200, description = "One page", body = Calls), Failures), params(
    OfSymbol, ("tree" = Option<Vec<String>>, Query), InFiles, Paged
))]
pub fn callees(context: &Context) -> Result<Response> {
    calls(context, Direction::Callees)
}

/// A shortest chain of calls from one symbol to another.
#[utoipa::path(get, path = "/api/v2/call-path", responses((status = 200, description = "The chain in the first tree that has both", body = CallPath), Failures), params(
    ("from" = String, Query, description = "An id from resolve or symbol"), ("to" = String, Query, description = "Another"), ("tree" = Option<Vec<String>>, Query)
))]
pub fn call_path(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    let named = |name| {
        Ok::<_, Error>(engine.symbols(
            &context.trees()?,
            SymbolQuery::Id(params.required(name)?),
            budget,
        )?)
    };
    let (starts, ends) = (named("from")?, named("to")?);
    let mut pairs = itertools::iproduct!(&starts, &ends);
    let (from, to) = pairs
        .find(|(from, to)| from.location.tree == to.location.tree)
        .ok_or_else(|| Error::not_found("no tree has both symbols; look them up in one tree"))?;
    let found = engine.call_path(from, to, budget)?;
    let step = |step: concord_engine::Step| Step {
        id: step.function.id,
        qualified: step.function.qualified,
        site: step.site,
    };
    Ok(Json(CallPath {
        path: found.steps.into_iter().map(step).collect(),
        complete: found.complete,
    })
    .into_response())
}

/// All that derives from a class.
#[utoipa::path(get, path = "/api/v2/hierarchy", responses((status = 200, description = "A tree, depth first", body = Hierarchy), Failures), params(
    OfSymbol, ("tree" = Option<Vec<String>>, Query)
))]
pub fn hierarchy(context: &Context) -> Result<Response> {
    let mut all = Hierarchy { derived: Vec::new(), likely: Vec::new(), complete: true };
    let row = |depth, Relative { qualified, site, .. }| Descendant { qualified, site, depth };
    for entity in OfSymbol::of(context)? {
        let found = context.engine.descendants(&entity, &context.budget)?;
        all.derived.extend(found.classes.into_iter().map(|(depth, class)| row(Some(depth), class)));
        all.likely.extend(found.likely.into_iter().map(|class| row(None, class)));
        all.complete &= found.complete;
    }
    Ok(Json(all).into_response())
}
