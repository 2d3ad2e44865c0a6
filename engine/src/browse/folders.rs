//! Finds trees and files by name, and lists folders.

use concord_model::History;
use concord_store::{File, ListEntry, Tree};
use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::index::Index;
use crate::matching::glob;
use crate::query::{Filter, Query};

/// One row of a folder's listing.
pub enum FolderEntry<'a> {
    /// A folder, with the date of the newest file under it.
    Folder {
        name: &'a str,
        modified: Timestamp,
    },
    File(File<'a>),
}

/// The tree called `name`.
pub fn tree<'a>(index: &'a Index, name: &str) -> Result<&'a Tree> {
    let named = index.snapshot().tree(name);
    named.or_else(|error| default_tree(index, name).ok_or(Error::NotFound(error.to_string())))
}

/// The tree that stands for the configuration's `entry`, if that has a tree for each ref: the one
/// that it names, the remote's default branch, or else the newest.
///
/// Addresses from before it had `refs` name the entry.
fn default_tree<'a>(index: &'a Index, entry: &str) -> Option<&'a Tree> {
    let trees = index.snapshot().trees().iter().filter(|tree| {
        tree.origin.entry.as_deref() == Some(entry)
            && matches!(tree.origin.history, Some(History::Mirror(_)))
    });
    trees.max_by_key(|tree| {
        (tree.origin.leads_family, tree.origin.is_default_branch, tree.origin.committed_at)
    })
}

/// The trees that have `names`. No names mean all trees, with each family's leader first.
pub fn trees_named<'a>(index: &'a Index, names: &[String]) -> Result<Vec<&'a Tree>> {
    if names.is_empty() {
        return Ok(index.snapshot().ranked_trees());
    }
    names.iter().map(|name| tree(index, name)).collect()
}

/// Those of the trees with `names` that the `tree:` filters of `query` let through.
pub fn trees_searched<'a>(
    index: &'a Index,
    query: &Query,
    names: &[String],
) -> Result<Vec<&'a Tree>> {
    let mut trees = trees_named(index, names)?;
    for part in query.parts() {
        if let Query::Filter(Filter::Tree(pattern)) = part {
            let glob = glob(pattern, true)?;
            trees.retain(|tree| glob.is_match(&tree.name));
        }
    }
    Ok(trees)
}

/// The file at `path` in the tree called `tree_name`.
pub fn file<'a>(index: &'a Index, tree_name: &str, path: &str) -> Result<File<'a>> {
    let id = tree(index, tree_name)?.find(path).ok_or_else(|| {
        Error::NotFound(format!(
            "the tree {tree_name} has no file {path:?}; a search with path: may find it"
        ))
    })?;
    Ok(index.snapshot().file(id))
}

/// What is directly in `folder`, which is empty or ends with a slash.
pub fn list<'a>(index: &'a Index, tree: &'a Tree, folder: &str) -> Vec<FolderEntry<'a>> {
    let snapshot = index.snapshot();
    let entry = |entry| match entry {
        ListEntry::File(file) => FolderEntry::File(file),
        ListEntry::Folder { name, files } => {
            let dates = files.iter().map(|id| snapshot.file(id).modified());
            FolderEntry::Folder { name, modified: dates.max().unwrap_or_default() }
        }
    };
    snapshot.list(tree, folder).into_iter().map(entry).collect()
}
