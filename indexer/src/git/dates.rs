//! Finds when the files of a mirror's commits last changed, in one walk for all the commits.

use std::ops::ControlFlow;

use concord_model::Result;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::command::Git;
use super::graph::{Node, Reach, one_per_line};
use crate::paths::bytes_text;

/// When some files of one commit last changed, in seconds since 1970.
#[derive(Clone, Default)]
pub struct FileDates(
    /// By a hash of each path, in order. The dates of many trees are held at once.
    Vec<(u64, i64)>,
);

impl FileDates {
    /// `None` if the file was not asked about.
    pub fn of(&self, path: &str) -> Option<i64> {
        let index = self.0.binary_search_by_key(&hash(&[path]), |&(path, _)| path).ok()?;
        Some(self.0[index].1)
    }
}

/// A commit whose files are to be dated.
pub struct Undated<'a> {
    pub commit: &'a str,
    /// The files that are the same in this commit have their dates already.
    pub dated: Option<&'a str>,
}

fn hash(parts: &[&str]) -> u64 {
    let digest = blake3::hash(parts.join("\0").as_bytes());
    u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("a hash is longer"))
}

/// The options for a list of changes in which each is a record of facts, and then its path.
const RAW: [&str; 5] = ["-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

/// What a change left at its path. That comes last but one among its facts, even in a merge.
fn object_after(facts: &[u8]) -> String {
    bytes_text(facts.rsplit(|&byte| byte == b' ').nth(1).unwrap_or_default())
}

impl Git {
    /// For each of `commits`, the author's date of the last commit that gave a file its content.
    pub(crate) fn file_dates(&self, commits: &[Undated]) -> Result<Vec<FileDates>> {
        // The commits that wait for each content at each path.
        let mut waiting: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (index, undated) in commits.iter().enumerate() {
            for (path, object) in self.undated_files(undated)? {
                waiting.entry(hash(&[&path, &object])).or_default().push(index);
            }
        }
        let mut dates = vec![FileDates::default(); commits.len()];
        if waiting.is_empty() {
            return Ok(dates);
        }
        let tips = || commits.iter().map(|undated| undated.commit);
        let log = ["log", "--date-order", "--root", "-c", "--format=%at %H %P", "--stdin"];
        let mut reach = Reach::new(tips());
        let (mut time, mut reaching, mut object) = (0, FixedBitSet::new(), None::<String>);
        self.stream(&[&log[..], &RAW].concat(), &one_per_line(tips()), 0, |record| {
            if let Some(object) = object.take() {
                let path = bytes_text(record);
                let key = hash(&[&path, &object]);
                let Some(indexes) = waiting.get_mut(&key) else { return ControlFlow::Continue(()) };
                for index in indexes.extract_if(.., |index| reaching.contains(*index)) {
                    dates[index].0.push((hash(&[&path]), time));
                }
                if indexes.is_empty() {
                    waiting.remove(&key);
                }
            } else if record.trim_ascii().starts_with(b":") {
                object = Some(object_after(record));
            } else if let Some(node) = Node::parse(record) {
                (time, reaching) = (node.time, reach.visit(&node));
            }
            if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        dates.iter_mut().for_each(|dates| dates.0.sort_unstable());
        Ok(dates)
    }

    /// The path and the object of each.
    fn undated_files(&self, undated: &Undated) -> Result<Vec<(String, String)>> {
        let Some(dated) = self.commits_among(undated.dated)?.pop() else {
            let files = self.entries("-r", undated.commit, "")?.into_iter();
            return Ok(files.map(|file| (file.path, file.object)).collect());
        };
        let diff = [&["diff-tree", "-r", "--diff-filter=d"], &RAW[..], &[&dated, undated.commit]];
        let output = self.read(&diff.concat(), None, "")?;
        let changes = output.split(|&byte| byte == 0).tuples();
        Ok(changes.map(|(facts, path)| (bytes_text(path), object_after(facts))).collect())
    }
}
