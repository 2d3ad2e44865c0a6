//! `resolve`, `symbol` and `references`.

use std::collections::HashMap;
use std::num::NonZeroU32;

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{
    Basis, Description, Entity, Kind, Name, Place, ReferenceQuery, References, Relative, Sighting,
    Site, SymbolQuery, Total, Usage,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::failure::Failures;
use super::params::{InFile, InFiles, OfSymbol, Paged, read};
use crate::context::Context;
use crate::error::Result;

const USUAL_REFERENCES: usize = 100;
const USUAL_SYMBOLS: usize = 1000;
/// A page of symbols ends once they have this many sites. Namesakes may all list each other.
const PAGE_SITES: usize = 20_000;

#[derive(Serialize, utoipa::ToSchema)]
struct Symbol {
    id: String,
    #[schema(value_type = String)]
    name: Name,
    qualified: String,
    #[schema(value_type = String)]
    kind: Kind,
    #[schema(value_type = Vec<String>)]
    aliases: Vec<Name>,
    #[serde(flatten)]
    description: Description,
    definitions: Vec<Site>,
    declarations: Vec<Site>,
    /// One for each function. Other kinds have none.
    overloads: Vec<Overload>,
    omitted_files: usize,
    bases: Vec<Site>,
    derived: Vec<Site>,
    overridden: Vec<Site>,
    overrides: Vec<Site>,
    #[schema(value_type = Vec<String>)]
    makes: Vec<Name>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Resolved {
    /// Likeliest first.
    symbols: Vec<Symbol>,
    /// Whether the language's rules or a compiler's index give the first.
    certain: bool,
    /// `imported`, `resolved`, `inferred` or `name`.
    #[schema(value_type = String)]
    basis: Basis,
    /// The role of this use, as in a reference.
    #[serde(rename = "use")]
    #[schema(value_type = String)]
    usage: Usage,
    /// The overload that is meant, if that is settled.
    overload: Option<Overload>,
    /// The ids of the overloads that can be meant, likeliest first.
    fitting: Vec<String>,
    /// Where other versions have the name, if it is not certain and this tree lacks it.
    elsewhere: Vec<Sighting>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Overload {
    id: String,
    signature: String,
    /// Only the overload of a place has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    definitions: Vec<Site>,
    declarations: Vec<Site>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Listing {
    #[serde(flatten)]
    page: References,
    /// It is there if it is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<Total>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Symbols {
    symbols: Vec<Symbol>,
    next_offset: Option<usize>,
    /// Where other versions have the name, for the trees that lack it.
    elsewhere: Vec<Sighting>,
}

/// Relatives that a macro makes at one place, under one name, share a site.
fn sites(relatives: Vec<Relative>) -> Vec<Site> {
    let distinct = relatives
        .into_iter()
        .dedup_by(|a, b| a.name == b.name && a.site.location() == b.site.location());
    distinct.map(|relative| relative.site).collect()
}

impl Overload {
    /// `sites` are those of the whole symbol.
    fn new(entity: &Entity, sites: &HashMap<(&str, Place), &Site>, context: &Context) -> Self {
        let [definitions, declarations] = context.engine.locations(entity).map(|locations| {
            let found = locations.iter().filter_map(|at| sites.get(&(&at.path[..], at.place)));
            found.map(|&site| site.clone()).collect()
        });
        Self {
            id: entity.id.clone(),
            signature: entity.signature(),
            comment: None,
            definitions,
            declarations,
        }
    }
}

fn by_place<'a>(sites: impl Iterator<Item = &'a Site>) -> HashMap<(&'a str, Place), &'a Site> {
    sites.map(|site| ((&site.path[..], Place::new(site.line, site.column)), site)).collect()
}

impl Symbol {
    fn new(context: &Context, entity: &Entity) -> Result<Self> {
        let Context { engine, budget, .. } = context;
        budget.check()?;
        // A hover card needs no relatives, which can take long to find.
        let is_brief = context.flag("brief");
        let relations =
            if is_brief { Default::default() } else { engine.relations(entity, budget)? };
        let (definitions, declarations) =
            (engine.definitions(entity, budget)?, engine.declarations(entity, budget)?);
        let own_sites = by_place(definitions.iter().chain(&declarations));
        let overloads = engine.overloads(entity, budget)?;
        Ok(Self {
            overloads: overloads
                .iter()
                .map(|one| Overload::new(one, &own_sites, context))
                .collect(),
            id: entity.id.clone(),
            name: entity.name.clone(),
            qualified: entity.qualified.clone(),
            kind: entity.kind,
            aliases: entity.aliases.clone(),
            description: engine.describe(entity)?,
            definitions,
            declarations,
            omitted_files: entity.omitted_files,
            bases: sites(relations.bases),
            derived: sites(relations.derived),
            overridden: sites(relations.overridden),
            makes: relations.made.iter().map(|record| record.name.clone()).collect(),
            overrides: sites(relations.overrides),
        })
    }

    fn site_count(&self) -> usize {
        let Self { definitions, declarations, bases, derived, overridden, overrides, .. } = self;
        [definitions, declarations, bases, derived, overridden, overrides]
            .map(Vec::len)
            .iter()
            .sum()
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct At {
    #[param(value_type = u32, minimum = 1)]
    line: NonZeroU32,
    /// In UTF-8 bytes
    #[param(value_type = u32, minimum = 1)]
    column: NonZeroU32,
}

/// What the name at a place means.
#[utoipa::path(get, path = "/api/v2/resolve", responses((status = 200, description = "Its symbols", body = Resolved), Failures), params(
    InFile, At, ("brief" = Option<bool>, Query, description = "Leave the relatives out")
))]
pub fn resolve(context: &Context) -> Result<Response> {
    let (file, At { line, column }) = (InFile::of(context)?, read(context)?);
    let place = Place::new(line.get(), column.get());
    let resolution = context.engine.resolve(file, place, &context.budget)?;
    let symbols: Vec<Symbol> =
        resolution.entities.iter().map(|entity| Symbol::new(context, entity)).try_collect()?;
    let overload = resolution.overload().map(|entity| {
        let comment = context.engine.describe(entity)?.comment;
        let sites = by_place(symbols[0].definitions.iter().chain(&symbols[0].declarations));
        Result::<_>::Ok(Overload {
            comment: Some(comment),
            ..Overload::new(entity, &sites, context)
        })
    });
    let resolved = Resolved {
        overload: overload.transpose()?,
        fitting: resolution.overloads.iter().map(|overload| overload.id.clone()).collect(),
        certain: resolution.basis.is_certain(),
        basis: resolution.basis,
        usage: resolution.usage,
        elsewhere: if resolution.basis.is_certain() && !symbols.is_empty() {
            Vec::new()
        } else {
            context.engine.sightings_at(file, place, &context.budget)?
        },
        symbols,
    };
    Ok(Json(resolved).into_response())
}

/// The symbols that have a name.
#[utoipa::path(get, path = "/api/v2/symbol", responses((status = 200, description = "Best first", body = Symbols), Failures), params(
    ("name" = String, Query, description = "A bare name, or any tail of a qualified one"), ("tree" = Option<Vec<String>>, Query), Paged
))]
pub fn symbol(context: &Context) -> Result<Response> {
    let name = context.params.required("name")?;
    let paging = Paged::of(context, USUAL_SYMBOLS)?;
    let (trees, query) = (context.trees()?, SymbolQuery::Name(name));
    let entities = context.engine.symbols(&trees, query, &context.budget)?;
    let elsewhere = context.engine.sightings(&trees, query, &context.budget)?;
    let rest = entities.get(paging.offset..).unwrap_or_default();
    let (mut symbols, mut site_count) = (Vec::new(), 0);
    for entity in rest.iter().take(paging.limit) {
        let symbol = Symbol::new(context, entity)?;
        site_count += symbol.site_count();
        symbols.push(symbol);
        if site_count >= PAGE_SITES {
            break;
        }
    }
    let next_offset = (rest.len() > symbols.len()).then(|| paging.offset + symbols.len());
    Ok(Json(Symbols { symbols, next_offset, elsewhere }).into_response())
}

/// The references to a symbol.
#[utoipa::path(get, path = "/api/v2/references", responses((status = 200, description = "One page", body = Listing), Failures), params(
    OfSymbol, ("tree" = Option<Vec<String>>, Query), InFiles,
    ("use" = Option<Vec<String>>, Query, description = "Only these roles: write, call, address, read, base, type, scope, macro or other"),
    ("total" = Option<bool>, Query, description = "Count them all too"), Paged
))]
pub fn references(context: &Context) -> Result<Response> {
    let Context { engine, budget, .. } = context;
    let (paging, usages) = (Paged::of(context, USUAL_REFERENCES)?, context.usages()?);
    let query = ReferenceQuery {
        files: context.file_filter()?,
        usages: &usages,
        offset: paging.offset,
        limit: paging.limit,
    };
    let entities = OfSymbol::of(context)?;
    let page = engine.references(&entities, query, budget)?;
    let total =
        context.flag("total").then(|| engine.total(&entities, query, budget)).transpose()?;
    Ok(Json(Listing { page, total }).into_response())
}
