//! A symbol's page: what it is, what it is related to, and what refers to it.

use askama::Template;
use axum::response::Response;
use concord_engine::{
    Description, Entity, Reference, ReferenceQuery, Relative, Shortage, Site, SymbolQuery, Version,
};

use super::choice::{self, Choice};
use super::filters;
use super::frame::{Frame, render};
use super::hierarchy::Picture;
use super::hits::SiteList;
use super::record::RecordPart;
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
    relations: Vec<(&'static str, Vec<RelativeRow>)>,
    hierarchy: Option<Picture>,
    /// Where its callers come from, if it is a function.
    callers: Option<String>,
    versions: &'a [Version<'a>],
    certain: SiteList,
    uncertain: SiteList,
    is_complete: bool,
    shortage: Shortage,
    prefix: &'a str,
    spans_trees: bool,
    start: usize,
    previous: Option<String>,
    next: Option<String>,
    record: Option<RecordPart<'a>>,
}

struct RelativeRow {
    qualified: String,
    address: String,
    site: Site,
}

/// The page of the one symbol that `id` or `name` means, or else a choice among several.
pub fn symbol(context: &Context) -> Result<Response> {
    let params = &context.params;
    let query = match params.get("id") {
        Some(id) => SymbolQuery::Id(id),
        None => SymbolQuery::Name(params.required("name")?),
    };
    match &context.engine.choices(&context.trees()?, query, &context.budget)?[..] {
        [entity] => page(context, entity),
        entities => choice::page(
            context,
            Choice { name: params.required("name")?, entities, is_guess: false },
        ),
    }
}

fn page(context: &Context, entity: &Entity) -> Result<Response> {
    let Context { engine, params, links, budget, .. } = context;
    let versions = engine.versions(&entity.id, budget)?;
    let spans_trees = params.get("all").is_some();
    let sought = if spans_trees {
        versions.iter().filter_map(|version| version.entity.clone()).collect()
    } else {
        vec![entity.clone()]
    };
    let (prefix, start) =
        (params.get("path").unwrap_or_default(), params.number("start")?.unwrap_or(0));
    let query = ReferenceQuery { prefix, offset: start, limit: PAGE_REFERENCES };
    let found = engine.references(&sought, query, budget)?;
    let (certain, uncertain): (Vec<_>, Vec<_>) =
        found.references.into_iter().partition(|reference| reference.basis.is_certain());
    let listed = |references: Vec<Reference>| {
        SiteList::new(links, references.into_iter().map(|reference| reference.site).collect())
    };

    let related = engine.relations(entity, budget)?;
    let rows = |relatives: Vec<Relative>| {
        relatives.into_iter().map(|relative| RelativeRow::new(context, relative)).collect()
    };
    let heading = if entity.is_generated() { "Made by" } else { "Definitions" };
    let from = |start: usize| format!("?{}#references", params.with("start", start).encode());
    let mut frame = Frame::new(context, &entity.qualified);
    frame.pick(&entity.location.tree);
    render(&SymbolPage {
        frame,
        tree: &entity.location.tree,
        entity,
        description: engine.describe(entity)?,
        hierarchy: Picture::new(context, &engine.hierarchy(entity, budget)?),
        callers: entity.kind.is_function().then(|| context.callers(&entity.location)),
        places: vec![
            (heading, SiteList::new(links, engine.definitions(entity, budget)?).without_scopes()),
            (
                "Declarations",
                SiteList::new(links, engine.declarations(entity, budget)?).without_scopes(),
            ),
        ],
        relations: vec![
            ("Bases", rows(related.bases)),
            ("Makes", rows(related.made)),
            ("Derived", rows(related.derived)),
            ("Overrides", rows(related.overridden)),
            ("Overridden by", rows(related.overrides)),
        ],
        versions: &versions,
        certain: listed(certain),
        uncertain: listed(uncertain),
        is_complete: found.complete,
        shortage: context.shortage(),
        prefix,
        spans_trees,
        start,
        previous: (start > 0).then(|| from(start.saturating_sub(PAGE_REFERENCES))),
        next: found.next_offset.map(from),
        record: RecordPart::new(context, entity)?,
    })
}

impl RelativeRow {
    fn new(context: &Context, Relative { qualified, site, is_generated, .. }: Relative) -> Self {
        // A pasted name is not written where a click could land.
        let address = if is_generated {
            context.links.symbol_named(&site.tree, &qualified)
        } else {
            context.click(&site.location())
        };
        Self { qualified, address, site }
    }
}
