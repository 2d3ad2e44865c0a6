//! Finds the file that an include means, with no search path given.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use concord_model::{Include, Traits};
use rustc_hash::FxBuildHasher;

use super::catalog::Catalog;

fn name_hash(path: &str) -> u32 {
    FxBuildHasher.hash_one(path.rsplit('/').next()) as u32
}

/// How many leading folders two paths have in common.
pub fn shared_folders(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).filter(|&(byte, _)| byte == b'/').count()
}

/// `path` without its `.` and `..` parts. Those that lead out of it are dropped.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

impl Catalog {
    /// The file beside `from`, or else the nearest whose path ends with the target. Nearness
    /// keeps a vendored copy's includes within that copy.
    pub fn included(&self, from: usize, include: &Include) -> Option<usize> {
        let includer = self.path(from);
        let folder = &includer[..includer.rfind('/').map_or(0, |slash| slash + 1)];
        let mut target = include.target.to_string();
        if target.starts_with(['.', '/']) || target.contains("./") || target.contains('\\') {
            if let Some(beside) = self.find(&normalised(&format!("{folder}{target}"))) {
                return Some(beside);
            }
            target = normalised(&target);
        }
        let traits = self.entries[from].traits;
        let rank = |index: usize| {
            let path = self.path(index);
            let root =
                path.strip_suffix(&target).filter(|root| root.is_empty() || root.ends_with('/'))?;
            let is_above = includer.starts_with(root);
            let is_public = root.ends_with("include/");
            let foreign = self.entries[index].traits.difference(traits);
            // `<time.h>` is the system's, whatever private header has that name.
            let is_reachable = is_public || !include.is_system || target.contains('/');
            let is_usable = is_above || (is_reachable && !foreign.contains(Traits::TEST));
            let is_beside = root == folder && !include.is_system;
            let nearness = (is_beside, shared_folders(includer, path), is_above || is_public);
            (is_usable && index != from).then_some((
                nearness,
                foreign.is_empty(),
                Reverse((path.len(), index)),
            ))
        };
        let (.., Reverse((_, index))) = self.named_like(&target).filter_map(rank).max()?;
        Some(index)
    }

    /// The entries whose file has the name of `path`'s, and by chance a few others.
    fn named_like(&self, path: &str) -> impl Iterator<Item = usize> {
        let by_name = self.by_name.get_or_init(|| {
            let hashes =
                (0..self.entries.len()).map(|index| (name_hash(self.path(index)), index as u32));
            let mut hashes: Vec<_> = hashes.collect();
            hashes.sort_unstable();
            hashes
        });
        let hash = name_hash(path);
        let rest = by_name[by_name.partition_point(|&(other, _)| other < hash)..].iter();
        rest.take_while(move |&&(other, _)| other == hash).map(|&(_, index)| index as usize)
    }
}
