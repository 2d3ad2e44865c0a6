//! `resolve`, `symbol` and `references`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_indexer::analysis::{Kind, Name};
use concord_search::xref::{Description, Entity, Site};
use serde::Serialize;
use serde_json::json;

use super::paging;
use crate::context::Context;
use crate::error::Result;

const USUAL_REFERENCES: usize = 100;
const USUAL_SYMBOLS: usize = 1000;

#[derive(Serialize)]
struct Symbol {
    id: String,
    name: Name,
    qualified: String,
    kind: Kind,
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
    makes: Vec<Name>,
}

fn symbols(context: &Context, entities: &[Entity]) -> Result<Vec<Symbol>> {
    let engine = &context.engine;
    let symbol = |entity: &Entity| {
        let relations = engine.relations(entity, &context.deadline)?;
        Ok(Symbol {
            id: entity.id.clone(),
            name: entity.name.clone(),
            qualified: entity.qualified.clone(),
            kind: entity.kind,
            aliases: entity.aliases.clone(),
            description: engine.describe(entity)?,
            definitions: engine.sites(entity.definitions())?,
            declarations: engine.sites(entity.declarations())?,
            omitted_files: entity.omitted_files,
            bases: engine.sites(&relations.bases)?,
            derived: engine.sites(&relations.derived)?,
            overridden: engine.sites(&relations.overridden)?,
            makes: relations.made.iter().map(|record| record.name.clone()).collect(),
            overrides: engine.sites(&relations.overrides)?,
        })
    };
    entities.iter().map(symbol).collect()
}

pub fn resolve(context: &Context) -> Result<Response> {
    let params = &context.params;
    let file = context.engine.file(params.required("tree")?, params.required("path")?)?;
    let resolution = context.engine.resolve(file, context.line_and_column()?, &context.deadline)?;
    let symbols = symbols(context, &resolution.entities)?;
    Ok(Json(json!({ "symbols": symbols, "certain": resolution.is_certain })).into_response())
}

pub fn symbol(context: &Context) -> Result<Response> {
    let name = context.params.required("name")?;
    let paging = paging(context, USUAL_SYMBOLS)?;
    let entities = context.engine.entities_named_in(&context.trees()?, name, &context.deadline)?;
    let rest = entities.get(paging.offset..).unwrap_or_default();
    let next_offset = (rest.len() > paging.limit).then(|| paging.offset + paging.limit);
    let symbols = symbols(context, &rest[..rest.len().min(paging.limit)])?;
    Ok(Json(json!({ "symbols": symbols, "next_offset": next_offset })).into_response())
}

pub fn references(context: &Context) -> Result<Response> {
    let (params, engine) = (&context.params, &context.engine);
    let paging = paging(context, USUAL_REFERENCES)?;
    let entities =
        engine.entity_in(&context.trees()?, params.required("symbol")?, &context.deadline)?;
    let prefix = params.get("path").unwrap_or_default();
    Ok(Json(engine.references(
        &entities,
        prefix,
        paging.offset,
        paging.limit,
        &context.deadline,
    )?)
    .into_response())
}
