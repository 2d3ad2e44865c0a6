//! Finds, by paths alone, which blobs are likely to be versions of one file.

use std::cmp::Reverse;

use concord_model::{BlobId, BlobSet, Listing};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::catalog::Catalog;

/// A file that has moved is sought among this many paths, or versions, on each side of its own.
const REACH: usize = 8;

/// The files of all trees that have one name. Their contents and their linked symbols are apart.
pub struct Namesakes<'a> {
    /// In the order of their ends, so that those which end alike are adjacent.
    paths: Vec<Versions<'a>>,
    /// The blobs that want a base, path by path, and newest first.
    pub turns: Vec<Turn>,
}

/// What the trees have at one path.
struct Versions<'a> {
    path: &'a str,
    /// The numbers of those trees, in order.
    trees: Vec<usize>,
    /// Their distinct blobs, in the same order.
    blobs: Vec<BlobId>,
}

/// A blob that wants a base.
pub struct Turn {
    pub blob: BlobId,
    /// How many more versions at its path have their turn after it.
    pub later: usize,
    tree: usize,
    /// Where it is among the paths, and among that path's blobs.
    path: usize,
    version: usize,
}

/// One tree's blob at one path.
#[derive(Clone, Copy)]
struct Held<'a> {
    path: &'a str,
    tree: usize,
    blob: BlobId,
    /// Its blob has its turn here, and at no other path.
    has_turn: bool,
}

/// The namesakes among which each blob that is `wanting` has one turn.
pub fn of<'a>(catalogs: &[&'a Catalog], wanting: &BlobSet) -> Vec<Namesakes<'a>> {
    let files = || {
        let entries = catalogs.iter().enumerate().flat_map(|(tree, &catalog)| {
            let entries = catalog.entries.iter().enumerate();
            entries.map(move |(index, entry)| (tree, catalog.path(index), entry))
        });
        entries.flat_map(|(tree, path, entry)| {
            let blobs = [(false, Some(entry.blob)), (true, entry.linked)].into_iter();
            blobs.filter_map(move |(is_linked, blob)| {
                Some((is_linked, Held { path, tree, blob: blob?, has_turn: false }))
            })
        })
    };
    let key = |is_linked: bool, file: &Held<'a>| (is_linked, file.path.rsplit('/').next());
    let wanted = files().filter(|(_, file)| wanting.contains(file.blob));
    let mut groups: FxHashMap<_, Vec<Held>> =
        wanted.map(|(is_linked, file)| (key(is_linked, &file), Vec::new())).collect();
    let mut waiting = wanting.clone();
    for (is_linked, file) in files() {
        if let Some(group) = groups.get_mut(&key(is_linked, &file)) {
            group.push(Held { has_turn: waiting.contains(file.blob), ..file });
            waiting.remove(file.blob);
        }
    }
    groups.into_values().map(Namesakes::new).collect()
}

impl<'a> Namesakes<'a> {
    fn new(mut files: Vec<Held<'a>>) -> Self {
        files.sort_by(|a, b| a.path.bytes().rev().cmp(b.path.bytes().rev()));
        let (mut paths, mut turns) = (Vec::new(), Vec::new());
        for (path, files) in files.chunk_by(|a, b| a.path == b.path).enumerate() {
            let distinct = files.iter().unique_by(|file| file.blob).collect_vec();
            let mut later = distinct.iter().filter(|file| file.has_turn).count();
            for (version, file) in distinct.iter().enumerate().filter(|(_, file)| file.has_turn) {
                later -= 1;
                turns.push(Turn { blob: file.blob, later, tree: file.tree, path, version });
            }
            paths.push(Versions {
                path: files[0].path,
                trees: files.iter().map(|file| file.tree).collect(),
                blobs: distinct.iter().map(|file| file.blob).collect(),
            });
        }
        Self { paths, turns }
    }

    /// What `offer` gives for the blob that is most likely to be like that of `turn`, of those for
    /// which it gives anything: the nearest version at its path, or else at a path that ends alike.
    pub fn nearest<T>(&self, turn: &Turn, offer: impl Fn(BlobId) -> Option<T>) -> Option<T> {
        let own = &self.paths[turn.path];
        let by_version = around(&own.blobs, turn.version).find_map(|&blob| offer(blob));
        by_version.or_else(|| {
            let is_in_tree = |other: &&Versions| other.trees.binary_search(&turn.tree).is_ok();
            let (siblings, others): (Vec<_>, Vec<_>) =
                around(&self.paths, turn.path).partition(is_in_tree);
            let others = others.into_iter().map(|other| (shared_end(own, other), other));
            // A path that ends more like another file of this tree is a version of that one.
            let others = others.filter(|&(shared, other)| {
                siblings.iter().all(|sibling| shared_end(sibling, other) <= shared)
            });
            let others = others.sorted_by_key(|&(shared, _)| Reverse(shared));
            others.flat_map(|(_, other)| other.blobs.iter().take(REACH)).find_map(|&it| offer(it))
        })
    }
}

/// The items near the one `at`, nearest first.
fn around<T>(items: &[T], at: usize) -> impl Iterator<Item = &T> {
    items[..at].iter().rev().interleave(&items[at + 1..]).take(2 * REACH)
}

/// How many names both paths end with.
fn shared_end(a: &Versions, b: &Versions) -> usize {
    a.path.rsplit('/').zip(b.path.rsplit('/')).take_while(|(a, b)| a == b).count()
}
