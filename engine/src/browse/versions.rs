//! The same file in other trees and in vendored copies.

use concord_model::shared_tail;
use concord_store::File;
use itertools::Itertools;

use crate::index::Index;

/// Paths that end in this many equal steps are the same file, whatever else is near.
const TELLING_STEPS: usize = 3;

/// `file` and its other versions, in groups of equal content, in the order of the trees.
pub fn versions_of_file<'a>(index: &'a Index, file: File<'a>) -> Vec<Vec<File<'a>>> {
    let steps = |path: &str| path.split('/').count();
    let shared = |other: &File| shared_tail(other.path, file.path);
    let namesakes = index
        .snapshot()
        .namesakes(file.id)
        .chain([file.id])
        .sorted()
        .map(|id| index.snapshot().file(id))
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
    let groups = versions.into_iter().copied().into_group_map_by(File::blob_id).into_values();
    groups.sorted_by_key(|group| group[0].id).collect()
}
