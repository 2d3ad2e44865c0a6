//! `search`, `hits`, `leads` and `complete`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::query::Pattern;
use concord_engine::{
    Completion, Leads, Options, Order, Page, Paging, Query, Row, Sighting, Typed,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::failure::Failures;
use super::params::{InFile, Paged, read};
use crate::context::Context;
use crate::error::Result;
use crate::params::invalid;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Lines for each file, or all
    #[param(pattern = "^([0-9]+|all)$")]
    lines: Option<String>,
    /// exact counts every row
    #[param(pattern = "^exact$")]
    count: Option<String>,
    /// best, path or newest
    #[param(pattern = "^(best|path|newest)$")]
    order: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Sought {
    /// The query
    q: String,
    /// Take all of q as text to find, as grep -F does
    #[expect(dead_code, reason = "the context reads it, as it does all switches")]
    #[param(value_type = Option<bool>)]
    literal: Option<String>,
    /// A query that must hold too, such as path:lib/
    filter: Option<String>,
}

impl Sought {
    fn query(context: &Context) -> Result<Query> {
        let Self { q, filter, .. } = read(context)?;
        let filter = filter.unwrap_or_default();
        Ok(match context.flag("literal") {
            true => Query::with_filters(Pattern::Substring(q), &filter)?,
            false if filter.is_empty() => Query::parse(&q)?,
            false => Query::parse(&Typed::new(&q).with(&filter))?,
        })
    }
}

#[derive(Serialize, ToSchema)]
struct Found {
    #[serde(flatten)]
    page: Page,
    /// It is there if the query seeks a name that only other versions have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    elsewhere: Vec<Sighting>,
    /// It is there if the query seems to be pasted code, which was read as several terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
}

/// The files that match a query.
#[utoipa::path(get, path = "/api/v2/search", responses((status = 200, description = "One page", body = Found), Failures), params(
    Sought, Search, ("tree" = Option<Vec<String>>, Query), Paged,
    ("fold" = Option<String>, Query, pattern = "^(similar|identical|off)$", description = "similar, identical or off")
))]
pub fn search(context: &Context) -> Result<Response> {
    let (query, mut options) = (Sought::query(context)?, context.search_options());
    let Search { lines, count, order } = read(context)?;
    if let Some(word) = order {
        options.order = Order::named(&word).ok_or_else(|| invalid("order", &word, Order::NAMES))?;
    }
    options.trees = context.params.all("tree").map(String::from).collect();
    options.fold = context.fold()?.unwrap_or_default();
    options.lines = match lines.as_deref() {
        None => options.lines,
        Some("all") => usize::MAX,
        Some(lines) => {
            lines.parse().map_err(|_| invalid("lines", lines, "a whole number, or all"))?
        }
    };
    if let Some(other) = count.as_deref().filter(|&count| count != "exact") {
        return Err(invalid("count", other, "exact, or leave it out"));
    }
    let paging =
        Paging { exact_count: count.is_some(), ..Paged::of(context, Paging::default().limit)? };
    let page = context.engine.search(&query, &options, paging)?;
    let elsewhere = context.engine.sightings_of_search(&query, &options, page.total_files)?;
    let may_be_code = paging.offset == 0 && !context.flag("literal");
    let typed = Typed::new(context.params.required("q")?);
    let hint = (may_be_code && context.engine.is_likely_code(&typed, &options))
        .then(|| format!("this was read as {query}; literal=true finds the text as it is"));
    Ok(Json(Found { page, elsewhere, hint }).into_response())
}

/// All the lines of one file that a query's terms hit.
#[utoipa::path(get, path = "/api/v2/hits", responses((status = 200, description = "The file's row", body = Row), Failures), params(
    Sought, InFile
))]
pub fn hits(context: &Context) -> Result<Response> {
    let (file, query) = (InFile::of(context)?, Sought::query(context)?);
    let options = Options { lines: usize::MAX, ..context.search_options() };
    Ok(Json(context.engine.lines_matching(&query, file, &options)?).into_response())
}

/// The places that a pasted trace, path, flag or message points at.
#[utoipa::path(get, path = "/api/v2/leads", responses((status = 200, description = "One for each line or frame", body = Leads), Failures), params(
    ("text" = String, Query, description = "What was pasted"), ("tree" = Option<Vec<String>>, Query)
))]
pub fn leads(context: &Context) -> Result<Response> {
    let text = context.params.required("text")?.trim();
    Ok(Json(context.engine.leads(text, &context.trees()?, &context.budget)?).into_response())
}

#[derive(Serialize, ToSchema)]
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
