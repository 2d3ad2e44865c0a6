//! Which headers with macros a file sees, and which of them is nearest.
//!
//! The nearest is the one behind the fewest includes, and of those the one whose includes come
//! first. To walk all that each file includes would cost files times headers. So the walk stops at
//! a *shared* header, one that very many files include, and what lies behind that is walked once.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cpp::lexical::FAMILY;
use crate::link::{Digest, Graph, digest};

/// At most this many headers are shared, which bounds the memory of their walks.
const MOST_SHARED: usize = 256;
/// A header with fewer includers is cheap enough to walk for each.
const FEWEST_INCLUDERS: usize = 16;

/// The C and C++ files of one tree.
pub struct Headers<'a> {
    graph: &'a Graph<'a>,
    /// What lies behind each shared header, once it is needed.
    shared: FxHashMap<usize, OnceLock<Sight>>,
}

/// What one file includes, at any depth.
pub struct Sight {
    /// The files with macros that are not behind a shared header, nearest first.
    files: Vec<(usize, Distance)>,
    distances: FxHashMap<usize, Distance>,
    shared: Vec<(usize, Distance)>,
    /// Changes with any macro in sight, and with which is nearest.
    pub digest: Digest,
}

/// Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    includes: u32,
    /// Its turn in a depth-first walk.
    turn: u32,
}

impl<'a> Headers<'a> {
    /// Finds which headers are shared.
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let files = graph.files().into_par_iter().filter(|&file| graph.family(file) == FAMILY);
        let includes: Vec<_> = files.map(|file| graph.includes(file)).collect();
        let includers = includes.into_iter().flatten().flatten().copied().counts();
        // A power of two seldom changes as the tree does, and so units keep their digests.
        let total: usize = includers.values().sum();
        let enough = total.div_ceil(MOST_SHARED).next_power_of_two().max(FEWEST_INCLUDERS);
        let shared = includers.into_iter().filter(|&(_, count)| count >= enough);
        Self { graph, shared: shared.map(|(file, _)| (file, OnceLock::new())).collect() }
    }

    /// What `root` sees.
    pub fn sight(&self, root: usize) -> Sight {
        self.walk(root, |file| file != root && self.shared.contains_key(&file))
    }

    /// What `pick` gives for the nearest file in `sight` that it accepts among the sorted `files`.
    pub fn nearest<T>(
        &self,
        sight: &Sight,
        files: &[usize],
        pick: impl Fn(usize) -> Option<T>,
    ) -> Option<T> {
        let behind_shared = sight.shared.iter().filter_map(|&(header, to_header)| {
            let (further, picked) = self.behind(header).nearest(files, &pick)?;
            Some((
                Distance { includes: to_header.includes + further.includes, ..to_header },
                picked,
            ))
        });
        let all = behind_shared.chain(sight.nearest(files, &pick));
        all.min_by_key(|(distance, _)| *distance).map(|(_, picked)| picked)
    }

    fn behind(&self, header: usize) -> &Sight {
        self.shared[&header].get_or_init(|| self.walk(header, |_| false))
    }

    fn walk(&self, start: usize, stops_at: impl Fn(usize) -> bool) -> Sight {
        // Breadth first, to reach each file by its shortest path.
        let (mut reached, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let mut children = Vec::new();
        while let Some(&file) = reached.get(children.len()) {
            let first = reached.len();
            if !stops_at(file) {
                let included = self.graph.includes(file).iter().flatten();
                reached.extend(included.filter(|&&file| seen.insert(file)));
            }
            children.push(first..reached.len());
        }
        // Then depth first along those paths, to put them in the order of their includes.
        let (mut files, mut shared, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending = vec![(0, 0_u32)];
        while let Some((index, includes)) = pending.pop() {
            pending.extend(children[index].clone().rev().map(|child| (child, includes + 1)));
            let file = reached[index];
            let distance = Distance { includes, turn: (files.len() + shared.len()) as u32 };
            if stops_at(file) {
                shared.push((file, distance));
                bytes.extend(self.behind(file).digest);
            } else if self.graph.needs(file).macro_digest != 0 {
                files.push((file, distance));
                bytes.extend(self.graph.needs(file).macro_digest.to_le_bytes());
                bytes.extend(found_includes(self.graph, file));
            } else {
                continue;
            }
            bytes.extend(includes.to_le_bytes());
        }
        files.sort_by_key(|&(_, distance)| distance);
        Sight { distances: files.iter().copied().collect(), files, shared, digest: digest(&bytes) }
    }
}

impl Sight {
    /// Goes through the shorter of the two lists.
    fn nearest<T>(
        &self,
        files: &[usize],
        pick: impl Fn(usize) -> Option<T>,
    ) -> Option<(Distance, T)> {
        let pick = |(file, distance)| Some((distance, pick(file)?));
        if files.len() < self.files.len() {
            let seen = files.iter().filter_map(|file| Some((*file, *self.distances.get(file)?)));
            seen.sorted_by_key(|&(_, distance)| distance).find_map(pick)
        } else {
            let seen = self.files.iter().copied();
            seen.filter(|(file, _)| files.binary_search(file).is_ok()).find_map(pick)
        }
    }
}

/// For a digest: which includes of `file` the tree has, since its conditions may ask.
pub fn found_includes(graph: &Graph, file: usize) -> impl Iterator<Item = u8> {
    graph.includes(file).iter().map(|included| included.is_some().into())
}
