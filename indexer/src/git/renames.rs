//! Follows files forwards, from old commits to the paths that they have in the tree.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use concord_model::Result;
use itertools::Itertools;
use quick_cache::sync::Cache;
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

/// Logs of all the deletions since some commit, by what git was asked. A search asks for the same
/// one for each tree of a mirror.
static DELETIONS: LazyLock<Cache<blake3::Hash, Arc<Vec<Commit>>>> = LazyLock::new(|| Cache::new(8));

/// Finds the commits that deleted files, from a floor up to the tree's own commit.
struct Deletions<'a> {
    view: &'a View,
    floor: &'a str,
    /// The options that choose between merges and other commits.
    kind: [&'static str; 2],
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
        let floor = self.git.floor_under(&commits)?;
        let range = format!("{floor}{}\n", self.commit);
        let has_commit = |option: &str| {
            let commit = self.git.text(&["rev-list", "-1", option, "--stdin"], &range);
            commit.map(|commit| !commit.is_empty())
        };
        let (is_long, has_merges) =
            (has_commit(&format!("--skip={REUSE_COMMITS}"))?, has_commit("--merges")?);
        let deletions = |kind| Deletions { view: self, floor: &floor, kind };
        let plain = deletions(["--no-merges", "--diff-merges=off"]);
        let merges = deletions(["--merges", "--diff-merges=separate"]);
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
    fn options(&self) -> Vec<&str> {
        [&["--name-status", "--stdin", "--full-history"][..], &self.kind].concat()
    }

    /// The commits that deleted any of `paths`, newest first.
    fn of(&self, paths: &FxHashSet<&str>) -> Result<Vec<Commit>> {
        let Self { view, floor, .. } = *self;
        let log =
            [self.options(), vec!["--date-order", "--no-renames", "--diff-filter=D"]].concat();
        let range = floor.to_owned() + &one_per_line(view.tips().sorted().dedup());
        let key = blake3::hash([&log.join(" "), &view.prefix[..], &range].join("\0").as_bytes());
        // Git reads a path from a line, and has no escape for a line's end or for a stray byte.
        let fits = paths.len() <= MOST_PATHS && !paths.iter().any(|it| it.contains(['\n', '\\']));
        let all = match DELETIONS.get(&key) {
            Some(all) => all,
            None if fits => {
                let input = format!("{floor}{}\n--\n{}", view.commit, one_per_line(paths));
                return view.commits(&log, "", &input);
            }
            None => {
                // A checkout may have lost some of the tips.
                let range = floor.to_owned() + &one_per_line(view.git.commits_among(view.tips())?);
                let all = view.commits(&log, &view.prefix, &range)?.into_iter();
                let all = all.map(|Commit { id, changes, .. }| Commit {
                    id,
                    changes,
                    ..Commit::default()
                });
                let all = Arc::new(all.collect_vec());
                DELETIONS.insert(key, all.clone());
                all
            }
        };
        let wanted = all.iter().filter(|it| it.changes.iter().any(|it| paths.contains(it.path())));
        // Some are only the siblings'.
        let mut own: FxHashSet<_> = wanted.clone().map(|commit| &commit.id[..]).collect();
        view.git.walk(&format!("^{}\n{}", view.commit, one_per_line(&own)), |node| {
            own.remove(node.id);
            ControlFlow::Continue(())
        })?;
        Ok(wanted.filter(|commit| own.contains(&commit.id[..])).cloned().collect())
    }

    /// The commits that removed each of `paths`, newest first.
    fn removals(&self, paths: &[&str]) -> Result<FxHashMap<String, Vec<Removal>>> {
        let (view, paths) = (self.view, paths.iter().copied().collect::<FxHashSet<_>>());
        let deletions = if paths.is_empty() { Vec::new() } else { self.of(&paths)? };
        if deletions.is_empty() {
            return Ok(FxHashMap::default());
        }

        // A rename shows only where both its paths do.
        let ids = one_per_line(deletions.iter().map(|commit| &commit.id).unique());
        let renames = view.finding_renames(|renames| {
            let options = [self.options(), vec!["--no-walk", renames, "--diff-filter=R"]];
            view.commits(&options.concat(), &view.prefix, &ids)
        })?;
        let renames = renames.iter().flat_map(|commit| {
            let changes = commit.changes.iter();
            changes.filter_map(|Change { old, new }| Some(((&commit.id, old.as_deref()?), new)))
        });
        let renames: FxHashMap<_, _> = renames.collect();
        let mut removals: FxHashMap<String, Vec<Removal>> = FxHashMap::default();
        for commit in &deletions {
            for path in commit.changes.iter().map(Change::path).filter(|it| paths.contains(it)) {
                let moved_to = renames.get(&(&commit.id, path)).and_then(|&new| new.clone());
                let removal = Removal { commit: commit.id.clone(), moved_to };
                removals.entry(path.into()).or_default().push(removal);
            }
        }
        Ok(removals)
    }
}
