//! Reads a search from a page's parameters, which are OpenGrok's and our own `q`.

use concord_engine::Query;

use crate::context::Context;
use crate::error::Result;
use crate::opengrok::web;

/// The parameters that hold a part of a query.
pub const QUERY_PARAMS: [&str; 7] = ["q", "full", "defs", "refs", "path", "hist", "type"];

/// `None` if no parameter holds a query.
pub fn query(context: &Context) -> Result<Option<Query>> {
    let own = context.params.all("q").map(|text| Ok(Query::parse(text)?));
    let parts: Vec<_> = own.chain(web::query(context).transpose()).collect::<Result<_>>()?;
    Ok((!parts.is_empty()).then(|| Query::all(parts)))
}

/// The address of a search for the text of `q` as it stands, unless that is what was searched.
pub fn literal_search(context: &Context) -> Option<String> {
    use concord_engine::query::{Pattern, Term};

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
