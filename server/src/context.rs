//! What a handler gets.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::request::Parts;
use concord_indexer::git::{Repository, Revision};
use concord_indexer::{File, History, Tree};
use concord_search::{Deadline, Engine, Fold, Options};
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};
use crate::links::Links;
use crate::metrics::Metrics;
use crate::params::Params;

pub struct Context {
    /// It holds only the trees that the visitor may see.
    pub engine: Arc<Engine>,
    pub params: Params,
    pub headers: HeaderMap,
    pub links: Links,
    pub deadline: Deadline,
    pub metrics: Metrics,
    /// The decoded path, without the base.
    pub route: String,
}

impl Context {
    pub fn new(
        engine: Arc<Engine>,
        mut parts: Parts,
        deadline: Deadline,
        metrics: Metrics,
    ) -> Self {
        Self {
            engine,
            metrics,
            params: Params::parse(parts.uri.query().unwrap_or_default()),
            links: parts.extensions.remove().unwrap_or_default(),
            deadline,
            route: percent_decode_str(parts.uri.path()).decode_utf8_lossy().into(),
            headers: parts.headers,
        }
    }

    /// The tree and the path of `/page/TREE/PATH`.
    pub fn place(&self) -> (&str, &str) {
        let mut parts = self.route.splitn(4, '/').skip(2);
        (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
    }

    pub fn file(&self) -> Result<File<'_>> {
        let (tree, path) = self.place();
        Ok(self.engine.file(tree, path)?)
    }

    /// The trees that `tree` parameters name, or all.
    pub fn trees(&self) -> Result<Vec<&Tree>> {
        Ok(self
            .engine
            .trees_named(&self.params.all("tree").map(String::from).collect::<Vec<_>>())?)
    }

    pub fn line_and_column(&self) -> Result<(u32, u32)> {
        let number = |name| {
            self.params.required(name)?;
            Ok::<_, Error>(
                self.params.parsed::<NonZeroU32>(name, "a number from 1")?.map_or(1, u32::from),
            )
        };
        Ok((number("line")?, number("column")?))
    }

    /// The repository of the tree in the address.
    pub fn repository(&self) -> Result<Repository> {
        self.repository_of(self.place().0)
    }

    pub fn repository_of(&self, tree: &str) -> Result<Repository> {
        Ok(self.engine.repository(self.engine.tree(tree)?, &self.deadline)?)
    }

    /// The revision asked for, unless it is the one that the index holds.
    pub fn revision(&self) -> Result<Option<Revision>> {
        let origin = &self.engine.tree(self.place().0)?.origin;
        let is_indexed = matches!(origin.history, Some(History::Mirror(_)))
            && self.params.get("r") == origin.commit.as_deref();
        Ok(self.params.parsed("r", "a commit's hash")?.filter(|_| !is_indexed))
    }

    /// The scheme and host that the request came to, for addresses that must be whole.
    pub fn site(&self) -> String {
        let sent = |name| self.header(name);
        let scheme = if sent("x-forwarded-proto") == Some("https") { "https" } else { "http" };
        format!("{scheme}://{}", sent("x-forwarded-host").or(sent("host")).unwrap_or("localhost"))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }

    pub fn flag(&self, name: &str) -> bool {
        matches!(self.params.get(name), Some("true" | "1" | "on"))
    }

    pub fn fold(&self) -> Result<Option<Fold>> {
        self.params.parsed("fold", "similar, identical or off")
    }

    pub fn search_options(&self) -> Options {
        Options { deadline: self.deadline.clone(), ..Options::default() }
    }
}
