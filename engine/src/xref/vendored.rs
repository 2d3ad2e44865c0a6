//! Tells apart the copies of one project within a tree.

use std::cmp::Reverse;

use concord_model::shared_tail;
use itertools::Itertools;

/// The folders under which the same files appear again, longest first.
pub struct Copies<'a>(Vec<&'a str>);

impl<'a> Copies<'a> {
    /// Finds the copies that `paths` show.
    pub fn among(paths: impl Iterator<Item = &'a str>) -> Self {
        // Copies share a file's name and its folder's, where `Unix/Path.inc` and `Windows/Path.inc` do not.
        let tail = |path: &&'a str| (path.rsplit('/').next(), path.rsplit('/').nth(1));
        let mut roots = Vec::new();
        for twins in paths.unique().into_group_map_by(tail).values().filter(|twins| twins.len() > 1)
        {
            let shared = twins.iter().map(|path| shared_tail(path, twins[0])).min().unwrap_or(1);
            let tail_bytes =
                twins[0].rsplit('/').take(shared).map(str::len).sum::<usize>() + shared - 1;
            roots.extend(twins.iter().map(|path| &path[..path.len() - tail_bytes]));
        }
        Self(roots.into_iter().unique().sorted_by_key(|root| Reverse(root.len())).collect())
    }

    /// The copy that `path` belongs to, which is the longest above it. Empty if there is none.
    pub fn of(&self, path: &str) -> &'a str {
        self.0.iter().find(|root| path.starts_with(**root)).unwrap_or(&"")
    }
}
