//! What a handler gets.

use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use concord_engine::git::{Repository, Revision};
use concord_engine::{Budget, Engine, FileFilter, Fold, Location, Options, Place, Shortage, Usage};
use concord_engine::{File, History, Outcome, Tree};
use percent_encoding::percent_decode_str;

use crate::access::WaysIn;
use crate::error::{Error, Result};
use crate::links::Links;
use crate::metrics::Metrics;
use crate::params::{Params, invalid};
use crate::site::site;

/// One request, with the engine that may answer it.
pub struct Context {
    /// It holds only the trees that the visitor may see.
    pub engine: Arc<Engine>,
    pub params: Params,
    pub headers: HeaderMap,
    pub links: Links,
    pub budget: Budget,
    pub metrics: Metrics,
    /// The decoded path, without the base.
    pub route: String,
    /// Who is signed in, and how anyone else could.
    pub user: Option<String>,
    pub ways_in: WaysIn,
}

impl Context {
    /// Takes the request apart.
    pub fn new(engine: Arc<Engine>, mut parts: Parts, budget: Budget, metrics: Metrics) -> Self {
        Self {
            engine,
            metrics,
            params: Params::parse(parts.uri.query().unwrap_or_default()),
            links: parts.extensions.remove().unwrap_or_default(),
            budget,
            route: percent_decode_str(parts.uri.path()).decode_utf8_lossy().into(),
            headers: parts.headers,
            user: None,
            ways_in: WaysIn::default(),
        }
    }

    /// The tree and the path of `/page/TREE/PATH`. The tree has its own name, whatever stood for it.
    pub fn tree_and_path(&self) -> (&str, &str) {
        let mut parts = self.route.splitn(4, '/').skip(2);
        let name = parts.next().unwrap_or_default();
        (self.engine.tree(name).map_or(name, |tree| &tree.name), parts.next().unwrap_or_default())
    }

    /// The file in the address.
    pub fn file(&self) -> Result<File<'_>> {
        let (tree, path) = self.tree_and_path();
        Ok(self.engine.file(tree, path)?)
    }

    /// Fails if the parameter `v` says that the request is about another content of `file`.
    pub fn check_version(&self, file: File) -> Result<()> {
        if self.params.get("v").is_none_or(|version| file.digest().starts_with(version)) {
            return Ok(());
        }
        let message = "the file has changed since the page was loaded; load the page again";
        Err(Error::new(StatusCode::CONFLICT, message))
    }

    /// The address that a click on the name at `location` has.
    pub fn click(&self, location: &Location) -> String {
        self.links.at("xref", &self.engine, location)
    }

    /// The files that `path` and `tests` let through.
    pub fn file_filter(&self) -> Result<FileFilter<'_>> {
        let with_tests = self.params.parsed("tests", "true or false")?.unwrap_or(true);
        Ok(FileFilter {
            prefix: self.params.get("path").unwrap_or_default(),
            without_tests: !with_tests,
        })
    }

    /// The roles that `use` parameters name.
    pub fn usages(&self) -> Result<Vec<Usage>> {
        let parse =
            |word: &str| word.parse().map_err(|_| invalid("use", word, &Usage::all_words()));
        self.params.all("use").flat_map(|words| words.split(',')).map(parse).collect()
    }

    /// The trees that `tree` parameters name, or all.
    pub fn trees(&self) -> Result<Vec<&Tree>> {
        Ok(self
            .engine
            .trees_named(&self.params.all("tree").map(String::from).collect::<Vec<_>>())?)
    }

    /// The trees that `from` and `to` name.
    pub fn compared_trees(&self) -> Result<[&Tree; 2]> {
        let (from, to) = (self.params.required("from")?, self.params.required("to")?);
        Ok([self.engine.tree(from)?, self.engine.tree(to)?])
    }

    /// The sort of change that `change` narrows a list of files to.
    pub fn outcome(&self) -> Result<Option<Outcome>> {
        let parse =
            |word| Outcome::filter(word).ok_or_else(|| invalid("change", word, Outcome::FILTERS));
        self.params.get("change").map(parse).transpose()
    }

    /// The place that the parameter `at` gives, in the file of the address.
    pub fn place(&self) -> Result<Place> {
        self.check_version(self.file()?)?;
        self.params.required("at")?;
        Ok(self.params.parsed("at", "LINE.COLUMN")?.unwrap_or_default())
    }

    /// The path whose log is wanted. A folder's ends with a slash, whether or not `path` does.
    pub fn logged_path(&self, tree: &str, path: &str) -> Result<String> {
        let folder = format!("{}/", path.trim_end_matches('/'));
        let is_folder = !self.engine.tree(tree)?.files_starting_with(&folder).is_empty();
        Ok(if is_folder { folder } else { path.into() })
    }

    /// The repository of the tree in the address.
    pub fn repository(&self) -> Result<Repository> {
        self.repository_of(self.tree_and_path().0)
    }

    /// The repository of any tree, which gives up when the request's budget is spent.
    pub fn repository_of(&self, tree: &str) -> Result<Repository> {
        Ok(self.engine.repository(self.engine.tree(tree)?, &self.budget)?)
    }

    /// The revision asked for, unless it is the one that the index holds.
    pub fn revision(&self) -> Result<Option<Revision>> {
        let origin = &self.engine.tree(self.tree_and_path().0)?.origin;
        let is_indexed = matches!(origin.history, Some(History::Mirror(_)))
            && self.params.get("r") == origin.commit.as_deref();
        Ok(self.revision_in("r")?.filter(|_| !is_indexed))
    }

    /// The commit that the parameter `name` gives, if it is there.
    pub fn revision_in(&self, name: &str) -> Result<Option<Revision>> {
        let parse = |text| {
            Revision::hash_or_tag(text)
                .ok_or_else(|| invalid(name, text, "a commit's hash or a tag"))
        };
        self.params.get(name).map(parse).transpose()
    }

    /// The scheme and host that the request came to, for addresses that must be whole.
    pub fn site(&self) -> String {
        site(&self.headers)
    }

    /// The first value of a header, if it is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(|value| value.to_str().ok())
    }

    /// Whether a parameter is switched on. Any other value is off.
    pub fn flag(&self, name: &str) -> bool {
        matches!(self.params.get(name), Some("true" | "1" | "on"))
    }

    /// The folding that is asked for, if any is.
    pub fn fold(&self) -> Result<Option<Fold>> {
        self.params.parsed("fold", "similar, identical or off")
    }

    /// Why an answer is partial. If the budget is not spent, it was the answer's own size.
    pub fn shortage(&self) -> Shortage {
        self.budget.shortage().unwrap_or(Shortage::Memory)
    }

    /// The usual options, with the request's budget.
    pub fn search_options(&self) -> Options {
        Options { deadline: self.budget.clone(), ..Options::default() }
    }
}
