//! Follows files forwards, from old commits to the paths that they have in the tree.

use std::collections::BTreeSet;

use concord_model::Result;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::commit::{Change, Commit, FileAt};
use super::graph::one_per_line;
use super::view::View;

/// Git tries each file against each path that it is given, so with more it is quicker with none.
const MOST_PATHS: usize = 16;
/// Over more commits, a path that the tree has is not checked for having been another file's.
const REUSE_COMMITS: usize = 20_000;

/// A commit that took a file from its path.
struct Removal {
    commit: String,
    /// `None` if it was deleted. It may have come back since.
    moved_to: Option<String>,
}

/// Finds the commits of a range that deleted files.
struct Deletions<'a> {
    view: &'a View,
    range: &'a str,
    /// The options that choose between merges and other commits.
    kind: [&'static str; 2],
    /// Those of all paths, once they have been read.
    all: Option<Vec<Commit>>,
}

impl View {
    /// Where the tree now has `files`, whose paths are the repository's. It `has` only some paths.
    pub fn present_paths(
        &self,
        files: Vec<FileAt>,
        has: &dyn Fn(&str) -> bool,
    ) -> Result<BTreeSet<String>> {
        let present = |path: &str| self.tree_path(path).filter(|path| has(path));
        let commits = files.iter().map(|file| &file.commit[..]).unique().collect_vec();
        let range = format!("{}{}\n", self.git.floor_under(&commits)?, self.commit);
        let has_commit = |option: &str| {
            let commit = self.git.text(&["rev-list", "-1", option, "--stdin"], &range);
            commit.map(|commit| !commit.is_empty())
        };
        let (is_long, has_merges) =
            (has_commit(&format!("--skip={REUSE_COMMITS}"))?, has_commit("--merges")?);
        let deletions = |kind| Deletions { view: self, range: &range, kind, all: None };
        let mut plain = deletions(["--no-merges", "--diff-merges=off"]);
        let mut merges = deletions(["--merges", "--diff-merges=separate"]);
        // Each goes with the last of its paths that the tree has, since a merge may undo a rename.
        let mut files = files.into_iter().map(|file| (file, None)).collect_vec();
        let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
        while !files.is_empty() {
            let paths = files.iter().map(|(file, _)| &file.path[..]).unique();
            let paths = paths.filter(|path| !is_long || present(path).is_none()).collect_vec();
            let mut removals = plain.removals(&paths)?;
            // A subtree merge moves files by itself. But most merges only repeat a branch's rename.
            let is_lost = |path: &&str| present(path).is_none() && !removals.contains_key(*path);
            let lost = paths.into_iter().filter(|path| has_merges && is_lost(path)).collect_vec();
            removals.extend(merges.removals(&lost)?);

            let mut moved = Vec::new();
            for (path, files) in files.into_iter().into_group_map_by(|(file, _)| file.path.clone())
            {
                let (now, removals) = (present(&path), removals.remove(&path).unwrap_or_default());
                let is_reused = now.is_some() || removals.len() > 1;
                let mut staying = files;
                for Removal { commit, moved_to } in removals.into_iter().rev() {
                    let Some(path) = moved_to else { continue };
                    let mut later = FxHashSet::default();
                    if is_reused && !staying.is_empty() {
                        later = self.later_than(&commit, staying.iter().map(|(file, _)| file))?;
                    }
                    let file = FileAt { commit, path };
                    let movers = staying.extract_if(.., |(file, _)| !later.contains(&file.commit));
                    moved.extend(movers.map(|(_, last)| (file.clone(), now.clone().or(last))));
                }
                found.extend(staying.into_iter().filter_map(|(_, last)| now.clone().or(last)));
            }
            moved.retain(|step| seen.insert(step.clone()));
            files = moved;
        }
        Ok(found)
    }

    /// The commits that `commit` is or led to, as far as those of `files`.
    fn later_than<'a>(
        &self,
        commit: &str,
        files: impl Iterator<Item = &'a FileAt>,
    ) -> Result<FxHashSet<String>> {
        let range = format!("^{commit}\n{}", one_per_line(files.map(|file| &file.commit)));
        let later = self.git.text(&["rev-list", "--ancestry-path", "--stdin"], &range)?;
        Ok(later.lines().chain([commit]).map(String::from).collect())
    }
}

impl Deletions<'_> {
    /// The commits that removed each of `paths`, newest first.
    fn removals(&mut self, paths: &[&str]) -> Result<FxHashMap<String, Vec<Removal>>> {
        if paths.is_empty() {
            return Ok(FxHashMap::default());
        }
        let (view, range) = (self.view, self.range);
        let options = [&["--name-status", "--stdin", "--full-history"][..], &self.kind].concat();
        let log = [&options[..], &["--date-order", "--no-renames", "--diff-filter=D"]].concat();
        // Git reads a path from a line, and has no escape for a line's end or for a stray byte.
        let fits = paths.len() <= MOST_PATHS && !paths.iter().any(|it| it.contains(['\n', '\\']));
        let deletions = match &self.all {
            Some(all) => all,
            None if fits => {
                &view.commits(&log, "", &format!("{range}--\n{}", one_per_line(paths)))?
            }
            None => self.all.insert(view.commits(&log, &view.prefix, range)?),
        };
        let paths: FxHashSet<_> = paths.iter().copied().collect();
        let is_wanted =
            |commit: &&Commit| commit.changes.iter().any(|it| paths.contains(it.path()));
        let deletions = deletions.iter().filter(is_wanted).collect_vec();
        if deletions.is_empty() {
            return Ok(FxHashMap::default());
        }

        // A rename shows only where both its paths do.
        let ids = one_per_line(deletions.iter().map(|commit| &commit.id).unique());
        let renames = view.finding_renames(|renames| {
            let options = [&options[..], &["--no-walk", renames, "--diff-filter=R"]];
            view.commits(&options.concat(), &view.prefix, &ids)
        })?;
        let renames = renames.iter().flat_map(|commit| {
            let changes = commit.changes.iter();
            changes.filter_map(|Change { old, new }| Some(((&commit.id, old.as_deref()?), new)))
        });
        let renames: FxHashMap<_, _> = renames.collect();
        let mut removals: FxHashMap<String, Vec<Removal>> = FxHashMap::default();
        for commit in deletions {
            for path in commit.changes.iter().map(Change::path).filter(|it| paths.contains(it)) {
                let moved_to = renames.get(&(&commit.id, path)).and_then(|&new| new.clone());
                let removal = Removal { commit: commit.id.clone(), moved_to };
                removals.entry(path.into()).or_default().push(removal);
            }
        }
        Ok(removals)
    }
}
