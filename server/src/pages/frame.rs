//! What every page has: a title, the search form, and for a file or folder the way to it.

use super::request;
use crate::assets;
use crate::context::Context;
use crate::links::Links;

pub struct Frame<'a> {
    pub title: String,
    pub links: &'a Links,
    pub query: String,
    /// Each tree's name, and whether it is picked.
    pub trees: Vec<(&'a str, bool)>,
    pub fold: String,
    /// Each step's name and address.
    pub crumbs: Vec<(&'a str, String)>,
}

impl<'a> Frame<'a> {
    pub fn new(context: &'a Context, title: impl Into<String>) -> Self {
        let picked = request::picked_trees(context);
        let trees = context.engine.snapshot().trees().iter();
        Self {
            title: title.into(),
            links: &context.links,
            query: request::query_text(context),
            trees: trees.map(|tree| (&tree.name[..], picked.contains(&tree.name))).collect(),
            fold: context.fold().ok().flatten().unwrap_or_default().to_string(),
            crumbs: Vec::new(),
        }
    }

    /// The frame of a page about `path`. Its form searches that tree.
    pub fn at(context: &'a Context, title: &str, tree: &'a str, path: &'a str) -> Self {
        let mut frame = Self::new(context, format!("{title} /{tree}/{path}"));
        frame.pick(tree);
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

    pub fn asset(&self, name: &str) -> String {
        format!("{}/static/{name}?v={}", self.links.base, *assets::VERSION)
    }

    pub fn picked_trees(&self) -> String {
        match self.trees.iter().filter(|(_, is_picked)| *is_picked).collect::<Vec<_>>()[..] {
            [] => "All trees".into(),
            [(name, _)] => (*name).into(),
            ref several => format!("{} trees", several.len()),
        }
    }
}
