//! A symbol's page: what it is, what it is related to, and what refers to it.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use concord_engine::{
    Description, Entity, Error, Kind, Relative, Sighting, Site, SymbolQuery, Tree, Version,
};

use super::choice::{self, Choice, Reason};
use super::filters;
use super::frame::{Frame, render};
use super::hierarchy::Picture;
use super::hits::SiteList;
use super::record::RecordPart;
use super::references::ReferenceList;
use crate::context::Context;
use crate::error::Result;

/// A page waits no longer than this for all that derives from its class.
const DESCENDING_TIME: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "symbol.html")]
struct SymbolPage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    entity: &'a Entity,
    description: Description,
    /// What its definitions are called.
    heading: &'static str,
    definitions: SiteList,
    declarations: SiteList,
    relations: Vec<(&'static str, Vec<RelativeRow>)>,
    hierarchy: Option<Picture>,
    /// If it stands for several.
    overloads: Vec<Entity>,
    /// Each with the number of lists that end before it. With none, it starts a list of its own.
    descendants: Vec<(Option<usize>, RelativeRow)>,
    /// How many of them derive directly, and how many lists are open after the last.
    direct: usize,
    last_depth: usize,
    has_all_descendants: bool,
    likely: Vec<RelativeRow>,
    versions: &'a [Version<'a>],
    /// The address of its diff against another tree, if there is one to compare with.
    changes: Option<String>,
    /// Where its name is defined, if this is only what is left of it.
    sightings: Vec<Sighting>,
    record: Option<RecordPart<'a>>,
    references: ReferenceList<'a>,
}

struct RelativeRow {
    qualified: String,
    address: String,
    site: Site,
}

/// The page of the one symbol that `id` or `name` means, or else a choice among several.
pub fn symbol(context: &Context) -> Result<Response> {
    let Context { engine, params, budget, .. } = context;
    let query = match params.get("id") {
        Some(id) => SymbolQuery::Id(id),
        None => SymbolQuery::Name(params.required("name")?),
    };
    let trees = context.trees()?;
    let entities = match engine.choices(&trees, query, budget) {
        Err(error @ Error::NotFound(_)) => {
            let sightings = engine.sightings(&trees, query, budget)?;
            return choice::missing(
                context,
                &sightings.first().ok_or(error)?.qualified,
                &sightings,
            );
        }
        entities => entities?,
    };
    match &entities[..] {
        [entity] => page(context, entity),
        entities => choice::page(
            context,
            Choice { name: params.required("name")?, entities, reason: Reason::Namesakes },
        ),
    }
}

fn page(context: &Context, entity: &Entity) -> Result<Response> {
    let Context { engine, links, budget, .. } = context;
    let versions = engine.versions(&entity.id, budget)?;
    let references = ReferenceList::new(context, entity, &versions)?;
    let mut overloads = engine.overloads(entity, budget)?;
    overloads.retain(|overload| overload.has_fellows && !entity.has_fellows);
    let below = engine.descendants(entity, &budget.within(DESCENDING_TIME))?;
    let direct = below.classes.iter().filter(|(depth, _)| *depth == 1).count();
    let mut last_depth: usize = 0;
    let nested = |(depth, class)| {
        (
            std::mem::replace(&mut last_depth, depth).checked_sub(depth),
            RelativeRow::new(context, class),
        )
    };
    let descendants = below.classes.into_iter().map(nested).collect();
    let related = engine.relations(entity, budget)?;
    let rows = |relatives: Vec<Relative>| {
        relatives.into_iter().map(|relative| RelativeRow::new(context, relative)).collect()
    };
    let heading = if entity.is_generated() { "Lines that generate it" } else { "Definitions" };
    let mut frame = Frame::new(context, &entity.qualified);
    frame.pick(&entity.location.tree);
    let tree = engine.tree(&entity.location.tree)?;
    let has_it =
        |other: &Tree| versions.iter().any(|it| it.entity.is_some() && it.tree.name == other.name);
    let pair = engine.usual_pair(tree, has_it);
    let changes = pair
        .filter(|_| entity.kind != Kind::Namespace)
        .map(|pair| links.changes(pair.map(|tree| &tree.name[..]), "id", &entity.id));
    render(&SymbolPage {
        frame,
        tree: &entity.location.tree,
        entity,
        description: engine.describe(entity)?,
        hierarchy: Picture::new(context, &engine.hierarchy(entity, budget)?),
        heading,
        definitions: SiteList::new(context, engine.definitions(entity, budget)?).without_scopes(),
        declarations: SiteList::new(context, engine.declarations(entity, budget)?).without_scopes(),
        relations: vec![
            ("Base classes", rows(related.bases)),
            ("Records that it generates", rows(related.made)),
            ("Base methods", rows(related.overridden)),
            ("Overridden by", rows(related.overrides)),
        ],
        versions: &versions,
        changes,
        sightings: engine.sightings_of(entity, budget)?,
        record: RecordPart::new(context, entity)?,
        overloads,
        descendants,
        direct,
        last_depth,
        has_all_descendants: below.complete,
        likely: rows(below.likely),
        references,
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
