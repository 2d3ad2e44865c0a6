//! Reads a search from a page's parameters, which are OpenGrok's and our own `q`.

use concord_engine::{Options, Query, Reading, Typed};

use crate::context::Context;
use crate::error::Result;
use crate::opengrok::web;
use crate::params::Params;

/// The parameters that hold a part of a query.
pub const QUERY_PARAMS: [&str; 8] = ["q", "read", "full", "defs", "refs", "path", "hist", "type"];

/// What a page was asked to find.
pub struct Request<'a> {
    context: &'a Context,
    /// The text of the search box, which may be empty.
    pub typed: Typed<'a>,
    pub reading: Reading,
    /// The request's own, with the reading if there was a choice, so that links keep to it.
    pub params: Params,
}

impl<'a> Request<'a> {
    /// Where `read` does not say how to read the text, the engine chooses by trying it with `options`.
    /// With none, it is read as terms.
    pub fn new(context: &'a Context, options: Option<&Options>) -> Result<Self> {
        let typed = Typed::new(context.params.get("q").unwrap_or_default());
        let reading = match context.params.parsed("read", "text or terms")? {
            Some(reading) => reading,
            None => options.map_or(Reading::Terms, |it| context.engine.likely_reading(&typed, it)),
        };
        let mut params = context.params.without("count");
        if typed.is_ambiguous() {
            params = params.with("read", reading);
        }
        Ok(Self { context, typed, reading, params })
    }

    /// `None` if no parameter holds a query.
    pub fn query(&self) -> Result<Option<Query>> {
        let mut texts = self.context.params.all("q");
        let first = texts.next().map(|_| self.typed.query(self.reading));
        let own = first.into_iter().chain(texts.map(Query::parse)).map(|query| Ok(query?));
        let parts = own.chain(web::query(self.context).transpose()).collect::<Result<Vec<_>>>()?;
        Ok((!parts.is_empty()).then(|| Query::all(parts)))
    }

    /// The first page of the same search, with `value` for the parameter `name`.
    pub fn with(&self, name: &str, value: impl ToString) -> String {
        self.context.links.search(&self.params.without("start").with(name, value))
    }
}

/// The address of a search for `query`, in the same trees as the request's.
pub fn instead(context: &Context, query: &str) -> String {
    let kept = context.params.only(&["project", "tree", "fold", "sort"]);
    context.links.search(&kept.with("q", query))
}
