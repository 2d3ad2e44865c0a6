//! A project is a tree, and a group is the trees of one mirror.

use concord_engine::Tree;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::Result;

/// The entry of the configuration that gave `tree`, if it gave several.
pub fn group_of(tree: &Tree) -> Option<&str> {
    tree.origin.entry.as_deref().filter(|&entry| entry != tree.name)
}

/// `/projects`: the names of all trees.
pub fn names(context: &Context) -> Result<Value> {
    Ok(context.engine.trees().iter().map(|tree| &tree.name[..]).collect())
}

/// `/groups`: the names of all groups.
pub fn groups(context: &Context) -> Result<Value> {
    Ok(context.engine.trees().iter().filter_map(group_of).unique().collect())
}

/// `/projects/NAME/files`: every path of a tree.
pub fn files(context: &Context, name: &str) -> Result<Value> {
    Ok(context
        .engine
        .tree(name)?
        .file_ids()
        .iter()
        .map(|id| format!("/{name}/{}", context.engine.file_by_id(id).path))
        .collect())
}

/// `/projects/NAME/repositories`: the tree itself, if it has history.
pub fn repositories(context: &Context, name: &str) -> Result<Value> {
    Ok(context.engine.tree(name)?.origin.history.iter().map(|_| format!("/{name}")).collect())
}

/// `/system/indextime`: when the newest tree was indexed.
pub fn index_time(context: &Context) -> Result<Value> {
    let latest =
        context.engine.trees().iter().map(|tree| tree.indexed_at).max().unwrap_or_default();
    Ok(json!(format!("{latest:.3}").replace('Z', "+00:00")))
}
