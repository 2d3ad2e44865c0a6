//! Follows files forwards, from old commits to the paths that they have in the tree.

use std::collections::BTreeSet;

use concord_model::Result;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::commit::{Change, FileAt};
use super::graph::one_per_line;
use super::view::View;

/// Git tries each file against each path that it is given, so with more it is quicker with none.
const MOST_PATHS: usize = 200;

/// A commit that took a file from its path.
struct Removal {
    commit: String,
    /// `None` if it was deleted. It may have come back since.
    moved_to: Option<String>,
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
        // Each goes with the last of its paths that the tree has, since a merge may undo a rename.
        let mut files = files.into_iter().map(|file| (file, None)).collect_vec();
        let (mut found, mut seen) = (BTreeSet::new(), FxHashSet::default());
        while !files.is_empty() {
            let paths = files.iter().map(|(file, _)| &file.path[..]).unique().collect_vec();
            let mut removals = self.removals(&range, &paths, "--diff-merges=off")?;
            // A subtree merge moves files by itself. But most merges only repeat a branch's rename.
            let is_lost = |path: &&str| present(path).is_none() && !removals.contains_key(*path);
            let lost = paths.into_iter().filter(is_lost).collect_vec();
            removals.extend(self.removals(&range, &lost, "--diff-merges=separate")?);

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

    /// The commits in `range` that removed each of `paths`, newest first.
    fn removals(
        &self,
        range: &str,
        paths: &[&str],
        merges: &str,
    ) -> Result<FxHashMap<String, Vec<Removal>>> {
        if paths.is_empty() {
            return Ok(FxHashMap::default());
        }
        // Git reads a path from a line, and has no escape for a line's end or for a stray byte.
        let fits = paths.len() <= MOST_PATHS && !paths.iter().any(|it| it.contains(['\n', '\\']));
        let (folder, input) = match fits {
            true => ("", format!("{range}--\n{}", one_per_line(paths))),
            false => (&self.prefix[..], range.into()),
        };
        let options = ["--name-status", "--stdin", "--full-history", merges];
        let deletions = [&options[..], &["--date-order", "--no-renames", "--diff-filter=D"]];
        let paths: FxHashSet<_> = paths.iter().copied().collect();
        let mut deletions = self.commits(&deletions.concat(), folder, &input)?;
        for commit in &mut deletions {
            commit.changes.retain(|change| paths.contains(change.path()));
        }
        deletions.retain(|commit| !commit.changes.is_empty());
        if deletions.is_empty() {
            return Ok(FxHashMap::default());
        }

        // A rename shows only where both its paths do.
        let ids = one_per_line(deletions.iter().map(|commit| &commit.id).unique());
        let renames = self.finding_renames(|renames| {
            let options = [&options[..], &["--no-walk", renames, "--diff-filter=R"]];
            self.commits(&options.concat(), &self.prefix, &ids)
        })?;
        let renames = renames.iter().flat_map(|commit| {
            let changes = commit.changes.iter();
            changes.filter_map(|Change { old, new }| Some(((&commit.id, old.as_deref()?), new)))
        });
        let renames: FxHashMap<_, _> = renames.collect();
        let mut removals: FxHashMap<String, Vec<Removal>> = FxHashMap::default();
        for commit in &deletions {
            for path in commit.changes.iter().map(Change::path) {
                let moved_to = renames.get(&(&commit.id, path)).and_then(|&new| new.clone());
                let removal = Removal { commit: commit.id.clone(), moved_to };
                removals.entry(path.into()).or_default().push(removal);
            }
        }
        Ok(removals)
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
