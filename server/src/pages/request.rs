//! Reads a search from a page's parameters, which are OpenGrok's and our own `q`.

use concord_search::Query;

use crate::context::Context;
use crate::error::Result;

pub const QUERY_PARAMS: [&str; 7] = ["q", "full", "defs", "refs", "path", "hist", "type"];

/// `None` if no parameter holds a query.
pub fn query(context: &Context) -> Result<Option<Query>> {
    let mut parts = Vec::new();
    for name in QUERY_PARAMS {
        for text in context.params.all(name) {
            parts.push(Query::parse_in(Some(name).filter(|&name| name != "q"), text)?);
        }
    }
    Ok((!parts.is_empty()).then(|| Query::all(parts)))
}

/// The query for the search box: as it was typed, unless it came in several fields.
pub fn query_text(context: &Context) -> String {
    let has_fields = QUERY_PARAMS[1..].iter().any(|name| context.params.get(name).is_some());
    let understood = has_fields.then(|| query(context).ok()?).flatten();
    understood.map_or_else(
        || context.params.get("q").unwrap_or_default().into(),
        |query| query.to_string(),
    )
}

/// The address of a search for the text of `q` as it stands, unless that is what was searched.
pub fn literal_search(context: &Context) -> Option<String> {
    use concord_search::query::{Pattern, Term};

    let typed = context.params.get("q")?.trim();
    if let Ok(Query::Term(Term { pattern: Pattern::Substring(_), .. })) = Query::parse(typed) {
        return None;
    }
    Some(
        context
            .links
            .search(&context.params.without("start").with("q", Pattern::Substring(typed.into()))),
    )
}

/// As in OpenGrok, names may be joined by commas, and unknown ones are dropped.
pub fn picked_trees(context: &Context) -> Vec<String> {
    if context.params.get("searchall") == Some("true") {
        return Vec::new();
    }
    let values = context.params.all("project").chain(context.params.all("tree"));
    let names = values.flat_map(|value| std::iter::once(value).chain(value.split(',')));
    names.filter(|name| context.engine.tree(name).is_ok()).map(String::from).collect()
}
