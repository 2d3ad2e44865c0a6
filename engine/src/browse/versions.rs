//! The same file in other trees and in vendored copies.

use concord_model::{FileId, shared_tail};
use concord_store::{File, Tree};
use itertools::Itertools;

use crate::index::Index;

/// Paths that end in this many equal steps are the same file, whatever else is near.
const TELLING_STEPS: usize = 3;

/// `file` and its other versions, in groups of equal content, oldest first.
pub fn versions_of_file<'a>(index: &'a Index, file: File<'a>) -> Vec<Vec<File<'a>>> {
    let steps = |path: &str| path.split('/').count();
    let shared = |other: &File| shared_tail(other.path, file.path);
    let namesakes = index
        .snapshot()
        .namesakes(file.id)
        .chain([file.id])
        .map(|id| index.snapshot().file(id))
        .sorted_by_key(order)
        .collect_vec();
    let mut versions = Vec::new();
    for in_tree in namesakes.chunk_by(|a, b| std::ptr::eq(a.tree, b.tree)) {
        let best = in_tree.iter().map(shared).max().unwrap_or(0);
        versions.extend(in_tree.iter().filter(|other| {
            let is_whole = shared(other) == steps(other.path).min(steps(file.path));
            other.path == file.path
                || (shared(other) >= TELLING_STEPS && (is_whole || shared(other) == best))
                || (shared(other) == best && best > 1 && is_whole)
        }));
    }
    by_content(versions.into_iter().copied().collect())
}

/// `files` in groups of equal content, oldest first.
pub fn by_content(files: Vec<File>) -> Vec<Vec<File>> {
    let groups = files.into_iter().sorted_by_key(order).into_group_map_by(File::blob_id);
    groups.into_values().sorted_by_key(|group| order(&group[0])).collect()
}

fn order(file: &File) -> (usize, FileId) {
    (file.tree.standing.position, file.id)
}

/// Names `trees` in few words, as `llvm 13–16, 19; zlib`.
pub fn version_ranges<'a>(trees: impl IntoIterator<Item = &'a Tree>) -> String {
    let standings = trees.into_iter().map(|tree| &tree.standing);
    let standings = standings.sorted_by_key(|standing| standing.position).dedup().collect_vec();
    let mut families = standings.chunk_by(|a, b| a.family == b.family).map(|versions| {
        let mut ranges = versions.chunk_by(|a, b| b.follows(a)).map(|range| match range {
            [first, .., last] => format!("{}–{}", first.version, last.version),
            _ => range[0].version.clone(),
        });
        match (&versions[0].family[..], ranges.join(", ")) {
            (family, ranges) if family.is_empty() || family == ranges => ranges,
            (family, ranges) => format!("{family} {ranges}"),
        }
    });
    families.join("; ")
}
