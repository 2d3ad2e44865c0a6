//! A symbol's page: what it is, what it is related to, and what refers to it.

use askama::Template;
use axum::response::Response;
use concord_search::xref::{Change, Decl, Description, Entity, Site};
use itertools::Itertools;

use super::choice::{self, Choice};
use super::hierarchy::Hierarchy;
use super::hits::SiteList;
use super::{Frame, filters, render};
use crate::context::Context;
use crate::error::Result;

const PAGE_REFERENCES: usize = 200;

#[derive(Template)]
#[template(path = "symbol.html")]
struct SymbolPage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    entity: &'a Entity,
    description: Description,
    /// Each heading, with its sites.
    places: Vec<(&'static str, SiteList)>,
    relations: Vec<(&'static str, Vec<Relative>)>,
    hierarchy: Option<Hierarchy>,
    /// Where its callers come from, if it is a function.
    callers: Option<String>,
    versions: Vec<VersionRow<'a>>,
    certain: SiteList,
    uncertain: SiteList,
    is_complete: bool,
    prefix: &'a str,
    spans_trees: bool,
    start: usize,
    previous: Option<String>,
    next: Option<String>,
}

struct Relative {
    qualified: String,
    address: String,
    site: Site,
}

struct VersionRow<'a> {
    tree: &'a str,
    change: Change,
    address: Option<String>,
}

pub fn symbol(context: &Context) -> Result<Response> {
    let (engine, params, trees) = (&context.engine, &context.params, context.trees()?);
    let entities = match params.get("id") {
        Some(id) => engine.entity_in(&trees, id, &context.deadline)?,
        None => engine.entities_named_in(&trees, params.required("name")?, &context.deadline)?,
    };
    // The same symbol in several trees is one choice, which the last of them stands for.
    let file_name = |entity: &Entity| engine.snapshot().file(entity.first().file()).name();
    let tree_of = |entity: &Entity| &engine.snapshot().file(entity.first().file()).tree.name;
    let latest = entities
        .iter()
        .map(|entity| ((entity.qualified.clone(), file_name(entity)), tree_of(entity)))
        .collect::<rustc_hash::FxHashMap<_, _>>();
    let mut entities = entities
        .into_iter()
        .filter(|entity| latest[&(entity.qualified.clone(), file_name(entity))] == tree_of(entity))
        .collect_vec();
    // A class stands for its constructors, which its page leads to.
    if let [class, constructors] = &entities[..]
        && constructors.qualified == format!("{}::{}", class.qualified, class.name)
    {
        entities.pop();
    }
    match &entities[..] {
        [entity] => page(context, entity),
        [.., entity] if params.get("id").is_some() => page(context, entity),
        entities => choice::page(
            context,
            Choice { name: params.required("name")?, entities, is_guess: false },
        ),
    }
}

fn page(context: &Context, entity: &Entity) -> Result<Response> {
    let (engine, params, links, deadline) =
        (&context.engine, &context.params, &context.links, &context.deadline);
    let tree = &engine.snapshot().file(entity.first().file()).tree.name;
    let versions = engine.versions(&entity.id, deadline)?;
    let spans_trees = params.get("all").is_some();
    let everywhere = versions.iter().filter_map(|version| version.entity.clone()).collect_vec();
    let (prefix, start) =
        (params.get("path").unwrap_or_default(), params.number("start")?.unwrap_or(0));
    let sought = if spans_trees { &everywhere[..] } else { std::slice::from_ref(entity) };
    let found = engine.references(sought, prefix, start, PAGE_REFERENCES, deadline)?;
    let (certain, uncertain): (Vec<_>, Vec<_>) =
        found.references.into_iter().partition(|reference| reference.certain);

    let related = engine.relations(entity, deadline)?;
    let relatives = |decls: &[Decl]| -> Result<Vec<Relative>> {
        let sites = engine.sites_of_each(decls)?;
        let relative = |(decl, site): (&Decl, Site)| {
            let qualified = engine.qualified_name(decl)?;
            // A pasted name is not written where a click could land.
            let address = if decl.step.is_some() {
                links.symbol_named(tree, &qualified)
            } else {
                links.page_of(engine.snapshot().file(decl.file()), decl)
            };
            Ok(Relative { qualified, address, site })
        };
        decls.iter().zip(sites).map(relative).collect()
    };
    let from = |start: usize| format!("?{}#references", params.with("start", start).encode());
    let mut frame = Frame::new(context, &entity.qualified);
    frame.pick(tree);
    render(&SymbolPage {
        frame,
        tree,
        entity,
        description: engine.describe(entity)?,
        hierarchy: Hierarchy::new(context, entity.first(), &related.derived)?,
        callers: entity
            .kind
            .is_function()
            .then(|| links.callers(engine.snapshot().file(entity.first().file()), entity.first())),
        places: vec![
            (
                if entity.first().step.is_some() { "Made by" } else { "Definitions" },
                SiteList::new(links, engine.sites(entity.definitions())?).without_scopes(),
            ),
            (
                "Declarations",
                SiteList::new(links, engine.sites(entity.declarations())?).without_scopes(),
            ),
        ],
        relations: vec![
            ("Bases", relatives(&related.bases)?),
            ("Makes", relatives(&related.made)?),
            ("Derived", relatives(&related.derived)?),
            ("Overrides", relatives(&related.overridden)?),
            ("Overridden by", relatives(&related.overrides)?),
        ],
        versions: versions
            .iter()
            .map(|version| VersionRow {
                tree: &version.tree.name,
                change: version.change,
                address: version
                    .entity
                    .as_ref()
                    .map(|entity| links.symbol(&version.tree.name, entity)),
            })
            .collect(),
        certain: SiteList::new(
            links,
            certain.into_iter().map(|reference| reference.site).collect(),
        ),
        uncertain: SiteList::new(
            links,
            uncertain.into_iter().map(|reference| reference.site).collect(),
        ),
        is_complete: found.complete,
        prefix,
        spans_trees,
        start,
        previous: (start > 0).then(|| from(start.saturating_sub(PAGE_REFERENCES))),
        next: found.next_offset.map(from),
    })
}
