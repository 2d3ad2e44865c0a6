//! Walks the graph of commits from its tips down, holding only the commits that are next.

use std::ops::ControlFlow;

use concord_model::Result;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::command::Git;

/// More commits than this would not fit on a command line.
const MOST_ARGUMENTS: usize = 1000;

/// A row of `git rev-list --timestamp --parents`.
pub struct Node<'a> {
    /// Seconds since 1970.
    pub time: i64,
    pub id: &'a str,
    pub parents: Vec<&'a str>,
}

impl<'a> Node<'a> {
    /// `None` if `row` is no such row.
    pub fn parse(row: &'a [u8]) -> Option<Self> {
        let mut fields = str::from_utf8(row).ok()?.split_whitespace();
        let (time, id) = (fields.next()?.parse().unwrap_or(0), fields.next()?);
        Some(Self { time, id, parents: fields.collect() })
    }
}

/// Tells which of some tips reach each commit of a walk in which children come first.
pub struct Reach {
    /// The commits that are still to come, with the tips that are known to reach them.
    waiting: FxHashMap<String, FixedBitSet>,
}

impl Reach {
    /// A tip is known by its place among `tips`.
    pub fn new<'a>(tips: impl Iterator<Item = &'a str>) -> Self {
        let mut waiting: FxHashMap<String, FixedBitSet> = FxHashMap::default();
        for (index, tip) in tips.enumerate() {
            waiting.entry(tip.into()).or_default().grow_and_insert(index);
        }
        Self { waiting }
    }

    /// The tips that are `node`, or that it led to.
    pub fn visit(&mut self, node: &Node) -> FixedBitSet {
        let tips = self.waiting.remove(node.id).unwrap_or_default();
        for &parent in &node.parents {
            self.waiting.entry(parent.into()).or_default().union_with(&tips);
        }
        tips
    }
}

/// Revisions as git reads them from its standard input.
pub fn one_per_line(revisions: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    revisions.into_iter().map(|revision| format!("{}\n", revision.as_ref())).collect()
}

impl Git {
    /// Visits the commits of `revisions`, each before its parents.
    pub(super) fn walk(
        &self,
        revisions: &str,
        mut visit: impl FnMut(Node) -> ControlFlow<()>,
    ) -> Result<()> {
        let arguments = ["rev-list", "--date-order", "--timestamp", "--parents", "--stdin"];
        self.stream(&arguments, revisions, b'\n', |row| {
            Node::parse(row).map_or(ControlFlow::Continue(()), &mut visit)
        })
    }

    /// A line of revisions that spares a walk what came before all of `commits`. It may be empty.
    pub(super) fn floor_under(&self, commits: &[&str]) -> Result<String> {
        let base = match commits {
            [commit] => Some(commit.to_string()),
            _ if commits.is_empty() || commits.len() > MOST_ARGUMENTS => None,
            _ => self.answer(&[&["merge-base", "--octopus"], commits].concat())?,
        };
        Ok(one_per_line(base.map(|base| format!("^{}^@", base.trim()))))
    }

    /// For each of `commits`, the nearest of the others that led to it.
    pub(crate) fn nearest_ancestors(
        &self,
        commits: &[String],
    ) -> Result<FxHashMap<String, Vec<String>>> {
        let commits = commits.iter().map(String::as_str).sorted().dedup().collect_vec();
        let mut nearest: FxHashMap<String, Vec<String>> = FxHashMap::default();
        if commits.len() < 2 {
            return Ok(nearest);
        }
        let mut reach = Reach::new(commits.iter().copied());
        let (mut descendants, mut left) = (vec![FixedBitSet::new(); commits.len()], commits.len());
        self.walk(&one_per_line(&commits), |node| {
            let mut tips = reach.visit(&node);
            if let Ok(index) = commits.binary_search(&node.id) {
                tips.remove(index);
                (descendants[index], left) = (tips, left - 1);
            }
            if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        for (&commit, all) in commits.iter().zip(&descendants) {
            let mut next = all.clone();
            all.ones().for_each(|between| next.difference_with(&descendants[between]));
            for index in next.ones() {
                nearest.entry(commits[index].into()).or_default().push(commit.into());
            }
        }
        Ok(nearest)
    }
}
