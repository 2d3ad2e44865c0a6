//! What every page has: a title, the search form, and for a file or folder the way to it.

use crate::error::Result;
use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use concord_engine::query::opengrok::FIELDS;

use crate::context::Context;
use crate::links::Links;
use crate::opengrok::web;

/// A filled template, as a reply.
pub fn render(page: &impl Template) -> Result<Response> {
    Ok(Html(page.render()?).into_response())
}

/// What the base template shows around a page.
pub struct Frame<'a> {
    pub title: String,
    pub links: &'a Links,
    pub query: &'a str,
    /// OpenGrok's fields, each with its value.
    pub fields: [(&'static str, &'a str); 6],
    /// The tree and path that the page is about.
    pub place: Option<(&'a str, &'a str)>,
    /// Each tree's name, and whether it is picked.
    pub trees: Vec<(&'a str, bool)>,
    pub fold: String,
    /// The order that the search asks for, if it does.
    pub sort: Option<&'a str>,
    /// Where the form leads, if it searches only the file that the page is about.
    pub file_search: Option<String>,
    pub user: Option<&'a str>,
    /// Nobody is signed in, but a token would do it.
    pub offers_sign_in: bool,
    /// Each step's name and address.
    pub crumbs: Vec<(&'a str, String)>,
}

impl<'a> Frame<'a> {
    /// The frame of any page. Its form holds the request's own search.
    pub fn new(context: &'a Context, title: impl Into<String>) -> Self {
        let picked = web::picked_trees(context);
        let trees = context.engine.trees().iter();
        // These pages have a `path` of their own.
        let is_search = !matches!(&context.route[..], "/symbol" | "/calls" | "/changes");
        Self {
            title: title.into(),
            links: &context.links,
            query: context.params.get("q").unwrap_or_default(),
            fields: FIELDS.map(|name| {
                (name, context.params.get(name).filter(|_| is_search).unwrap_or_default())
            }),
            place: None,
            trees: trees.map(|tree| (&tree.name[..], picked.contains(&tree.name))).collect(),
            fold: context.fold().ok().flatten().unwrap_or_default().to_string(),
            sort: context.params.get("sort"),
            file_search: None,
            user: context.user.as_deref(),
            offers_sign_in: context.user.is_none() && context.ways_in.token,
            crumbs: Vec::new(),
        }
    }

    /// The frame of a page about `path`. Its form searches that tree.
    pub fn at(context: &'a Context, title: &str, tree: &'a str, path: &'a str) -> Self {
        let mut frame = Self::new(context, format!("{title} /{tree}/{path}"));
        frame.pick(tree);
        frame.place = Some((tree, path));
        frame.crumbs.push((tree, context.links.xref(tree, "")));
        let mut end = 0;
        for step in path.split_inclusive('/') {
            end += step.len();
            frame.crumbs.push((step.trim_end_matches('/'), context.links.xref(tree, &path[..end])));
        }
        frame
    }

    /// Makes the form search one tree.
    pub fn pick(&mut self, tree: &str) {
        self.trees.iter_mut().for_each(|(name, is_picked)| *is_picked = *name == tree);
    }

    /// Whether any of OpenGrok's fields is filled in.
    pub fn has_fields(&self) -> bool {
        self.fields.iter().any(|(_, value)| !value.is_empty())
    }

    /// The label of the tree picker.
    pub fn picked_trees(&self) -> String {
        match self.trees.iter().filter(|(_, is_picked)| *is_picked).collect::<Vec<_>>()[..] {
            [] => "All trees".into(),
            [(name, _)] => (*name).into(),
            ref several => format!("{} trees", several.len()),
        }
    }
}
