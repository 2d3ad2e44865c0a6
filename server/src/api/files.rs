//! `outline`, `files` and `trees`.

use axum::Json;
use axum::response::{IntoResponse, Response};
use concord_engine::OutlineSymbol;
use concord_engine::Tree as IndexedTree;
use serde::Serialize;
use utoipa::ToSchema;

use super::failure::Failures;
use super::params::InFile;
use crate::context::Context;
use crate::error::Result;

const FOUND_FILES: usize = 30;

#[derive(Serialize, ToSchema)]
struct Outline {
    symbols: Vec<OutlineSymbol>,
}

/// A file's definitions and declarations.
#[utoipa::path(get, path = "/api/v2/outline", responses((status = 200, description = "In the order of their lines", body = Outline), Failures), params(InFile))]
pub fn outline(context: &Context) -> Result<Response> {
    Ok(Json(Outline { symbols: context.engine.outline(InFile::of(context)?, &context.budget)? })
        .into_response())
}

#[derive(Serialize, ToSchema)]
struct Files<'a> {
    files: Vec<File<'a>>,
}

#[derive(Serialize, ToSchema)]
struct File<'a> {
    tree: &'a str,
    path: &'a str,
}

/// The files whose paths hold some letters in order.
#[utoipa::path(get, path = "/api/v2/files", responses((status = 200, description = "The best 30", body = Files), Failures), params(
    ("q" = String, Query, description = "The letters"), ("tree" = Option<Vec<String>>, Query)
))]
pub fn files(context: &Context) -> Result<Response> {
    let found =
        context.engine.find_files(context.params.required("q")?, &context.trees()?, FOUND_FILES);
    Ok(Json(Files {
        files: found.iter().map(|file| File { tree: &file.tree.name, path: file.path }).collect(),
    })
    .into_response())
}

#[derive(Serialize, ToSchema)]
struct Trees {
    trees: Vec<Tree>,
}

#[derive(Serialize, ToSchema)]
struct Tree {
    name: String,
    files: usize,
    bytes: u64,
    commit: Option<String>,
    indexed_at: String,
    /// Why its last update failed, if it did.
    stale: Option<String>,
}

/// The trees of the index.
#[utoipa::path(get, path = "/api/v2/trees", responses((status = 200, description = "By name", body = Trees), Failures))]
pub fn trees(context: &Context) -> Result<Response> {
    let tree = |tree: &IndexedTree| Tree {
        name: tree.name.clone(),
        files: tree.file_ids().len(),
        bytes: tree.bytes,
        commit: tree.origin.commit.clone(),
        indexed_at: format!("{:.0}", tree.indexed_at),
        stale: tree.origin.stale.clone(),
    };
    Ok(Json(Trees { trees: context.engine.trees().iter().map(tree).collect() }).into_response())
}
