//! `search`, `hits` and `complete`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_indexer::Language;
use concord_indexer::analysis::Kind;
use concord_indexer::words::word_start;
use concord_search::query::Field;
use concord_search::{Options, Page, Paging, Query, Row};
use serde::Serialize;
use strum::IntoEnumIterator;

use super::{Failures, Paged, paging};
use crate::context::Context;
use crate::error::{Error, Result};

const COMPLETIONS: usize = 8;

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

#[derive(Serialize, utoipa::ToSchema)]
struct Completion {
    /// What takes the place of the query's last term.
    term: String,
    /// What it is: a field, a value, a path, a symbol or a word.
    kind: &'static str,
}

/// Ways to finish the last term of a query.
#[utoipa::path(get, path = "/api/v2/complete", responses((status = 200, description = "Best first", body = Completions), Failures), params(
    ("q" = String, Query, description = "The query so far"), ("tree" = Option<Vec<String>>, Query)
))]
pub fn complete(context: &Context) -> Result<Response> {
    let (engine, trees) = (&context.engine, context.trees()?);
    let term = context.params.required("q")?.rsplit(' ').next().unwrap_or_default();
    let (field, value) = term
        .trim_start_matches(['-', '('])
        .split_once(':')
        .filter(|(_, value)| !value.starts_with(':'))
        .unwrap_or(("", term));
    let list = |words: &str| words.split(' ').map(String::from).collect();
    let (kind, choices): (_, Vec<String>) = match field {
        "" => ("field", list("defs: refs: path: tree: type: kind: hist: in: is: case:")),
        "tree" => {
            ("value", engine.trees_named(&[])?.iter().map(|tree| tree.name.clone()).collect())
        }
        "type" => ("value", Language::names().into_iter().map(String::from).collect()),
        "kind" => ("value", Kind::iter().map(|kind| kind.to_string()).collect()),
        "in" => ("value", list("code comment string")),
        "is" => ("value", list("test generated vendored")),
        "case" => ("value", list("yes no")),
        _ => ("", Vec::new()),
    };
    let completed = |typed: &str, choice: &str, kind| Completion {
        term: format!("{}{choice}", &term[..term.len() - typed.len()]),
        kind,
    };
    let mut completions: Vec<_> = choices
        .iter()
        .filter(|choice| !term.is_empty() && choice.starts_with(value))
        .map(|choice| completed(value, choice, kind))
        .collect();
    let word = &value[word_start(value, value.len())..];
    if field == "path" && !value.is_empty() {
        completions.extend(
            engine
                .find_files(value, &trees, COMPLETIONS)
                .iter()
                .map(|file| completed(value, file.path, "path")),
        );
    } else if let Some(field) =
        field.parse().ok().or(field.is_empty().then_some(Field::Full)).filter(|_| word.len() > 1)
    {
        let found = engine.completions(field, word, &trees, COMPLETIONS)?;
        completions.extend(found.iter().map(|found| {
            completed(word, &found.word, if found.is_defined { "symbol" } else { "word" })
        }));
    }
    completions.retain(|completion| completion.term != term);
    completions.dedup_by(|a, b| a.term == b.term);
    completions.truncate(COMPLETIONS);
    Ok(Json(Completions { completions }).into_response())
}
