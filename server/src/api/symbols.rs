//! `resolve`, `symbol` and `references`.

use std::num::NonZeroU32;

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::{
    Description, Entity, Place, ReferenceQuery, References, Relative, Site, SymbolQuery,
};
use concord_engine::{Kind, Name};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::failure::Failures;
use super::params::{InFile, Paged, read};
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
    /// False where only the name agrees.
    certain: bool,
}

#[derive(Serialize, utoipa::ToSchema)]
struct Symbols {
    symbols: Vec<Symbol>,
    next_offset: Option<usize>,
}

/// Relatives that a macro makes at one place, under one name, share a site.
fn sites(relatives: Vec<Relative>) -> Vec<Site> {
    let distinct = relatives
        .into_iter()
        .dedup_by(|a, b| a.name == b.name && a.site.location() == b.site.location());
    distinct.map(|relative| relative.site).collect()
}

impl Symbol {
    fn new(context: &Context, entity: &Entity) -> Result<Self> {
        let Context { engine, budget, .. } = context;
        budget.check()?;
        // A hover card needs no relatives, which can take long to find.
        let is_brief = context.flag("brief");
        let relations =
            if is_brief { Default::default() } else { engine.relations(entity, budget)? };
        Ok(Self {
            id: entity.id.clone(),
            name: entity.name.clone(),
            qualified: entity.qualified.clone(),
            kind: entity.kind,
            aliases: entity.aliases.clone(),
            description: engine.describe(entity)?,
            definitions: engine.definitions(entity, budget)?,
            declarations: engine.declarations(entity, budget)?,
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
    let symbols =
        resolution.entities.iter().map(|entity| Symbol::new(context, entity)).try_collect()?;
    Ok(Json(Resolved { symbols, certain: resolution.basis.is_certain() }).into_response())
}

/// The symbols that have a name.
#[utoipa::path(get, path = "/api/v2/symbol", responses((status = 200, description = "Best first", body = Symbols), Failures), params(
    ("name" = String, Query, description = "A bare name, or any tail of a qualified one"), ("tree" = Option<Vec<String>>, Query), Paged
))]
pub fn symbol(context: &Context) -> Result<Response> {
    let name = context.params.required("name")?;
    let paging = Paged::of(context, USUAL_SYMBOLS)?;
    let entities =
        context.engine.symbols(&context.trees()?, SymbolQuery::Name(name), &context.budget)?;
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
    Ok(Json(Symbols { symbols, next_offset }).into_response())
}

/// The references to a symbol.
#[utoipa::path(get, path = "/api/v2/references", responses((status = 200, description = "One page", body = References), Failures), params(
    ("symbol" = String, Query, description = "An id from resolve or symbol"), ("path" = Option<String>, Query, description = "A prefix of the paths"), ("tree" = Option<Vec<String>>, Query), Paged
))]
pub fn references(context: &Context) -> Result<Response> {
    let (params, engine) = (&context.params, &context.engine);
    let paging = Paged::of(context, USUAL_REFERENCES)?;
    let entities = engine.symbols(
        &context.trees()?,
        SymbolQuery::Id(params.required("symbol")?),
        &context.budget,
    )?;
    let prefix = params.get("path").unwrap_or_default();
    Ok(Json(engine.references(
        &entities,
        ReferenceQuery { prefix, offset: paging.offset, limit: paging.limit },
        &context.budget,
    )?)
    .into_response())
}
