//! How alike two texts or two paths are.

use std::hash::BuildHasher;

use concord_model::shared_tail;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxBuildHasher;

/// Texts that share this percentage of their lines are taken for versions of one, as in git.
pub const ALIKE: u8 = 50;

/// The distinct lines of a text, as sorted hashes.
pub struct Fingerprint(Box<[u32]>);

impl Fingerprint {
    /// Indentation does not count. Nor do lines with no letter or digit, which any two texts share.
    pub fn of(text: &str) -> Self {
        let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
        let hashes = lines.map(|line| FxBuildHasher.hash_one(line.trim()) as u32);
        Self(hashes.sorted_unstable().dedup().collect())
    }

    /// The percentage of the lines of both texts that the other has too.
    pub fn similarity(&self, other: &Self) -> u8 {
        let merged = self.0.iter().merge_join_by(&other.0, Ord::cmp);
        let shared = merged.filter(EitherOrBoth::is_both).count();
        (200 * shared / (self.0.len() + other.0.len()).max(1)) as u8
    }

    /// What it takes in a cache.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// Greater for paths that end in more equal steps, and then for those that start and end more alike.
pub fn path_likeness(a: &str, b: &str) -> (usize, usize) {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = a.bytes().zip(b.bytes()).take_while(is_same).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(is_same).count();
    (shared_tail(a, b), start + end)
}
