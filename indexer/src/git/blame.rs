//! Finds the commit that last changed each line of a file.

use std::sync::Arc;

use concord_model::{Error, Result};
use encoding_rs::Encoding;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::commit::{BlameLine, Change, Commit, time_of};
use super::view::View;
use crate::{limits, text};

/// An author or a subject is shown beside each line, so a longer one is cut.
const LABEL_BYTES: usize = 200;

impl View {
    /// The lines of `bytes`, which `commit` has at a path of the repository.
    pub fn blame(&self, commit: &str, path: &str, bytes: &[u8]) -> Result<Vec<BlameLine>> {
        let Some(text::Decoded { text, .. }) = text::decode(bytes, self.encoding) else {
            return Err(Error::NotInHistory("the file is binary, so it has no blame".into()));
        };
        if text.lines().count() > limits::BLAME_LINES {
            let most = limits::BLAME_LINES;
            return Err(Error::NotInHistory(format!("a file of over {most} lines has no blame")));
        }
        let runs = self.runs(commit, path)?;
        let encoding = Encoding::for_bom(bytes).map_or(self.encoding, |(encoding, _)| encoding);
        let is_utf16 = [encoding_rs::UTF_16LE, encoding_rs::UTF_16BE].contains(&encoding);
        let (mut lines, mut number) = (Vec::new(), 1);
        for line in text.lines() {
            let runs = &runs[..runs.partition_point(|&(first, _)| first <= number)];
            let commit = runs.last().map(|(_, commit)| commit.clone()).unwrap_or_default();
            lines.push(BlameLine { commit, text: line.into() });
            // Git ends a line at each byte 10, which in UTF-16 is also half of other characters.
            let halves = line.encode_utf16().take_while(|_| is_utf16).flat_map(u16::to_le_bytes);
            number += 1 + halves.filter(|&half| half == b'\n').count();
        }
        Ok(lines)
    }

    /// Each run of lines from one commit, by the number of its first line, in order.
    fn runs(&self, commit: &str, path: &str) -> Result<Vec<(usize, Arc<Commit>)>> {
        let options = ["--incremental", "--no-textconv", "--no-ignore-revs-file"];
        let output =
            self.git.read(&[&["blame"], &options[..], &[commit]].concat(), Some(path), "")?;
        let mut known: FxHashMap<String, Arc<Commit>> = FxHashMap::default();
        let (mut runs, mut commit, mut first) = (Vec::new(), Commit::default(), 0);
        for row in output.split(|&byte| byte == b'\n').map(|row| self.decode(row)) {
            match row.split_once(' ').unwrap_or_default() {
                (id, numbers) if commit.id.is_empty() => {
                    commit.id = id.into();
                    first = numbers.split(' ').nth(1).and_then(|it| it.parse().ok()).unwrap_or(0);
                }
                ("author", name) => commit.author = label(name),
                ("author-time", time) => commit.time = time_of(time),
                ("summary", subject) => commit.message = label(subject),
                // This row ends a run. Only a commit's first run has the others.
                ("filename", path) => {
                    let changes = vec![Change { old: None, new: self.tree_path(path) }];
                    let commit = Commit { changes, ..std::mem::take(&mut commit) };
                    let commit = known.entry(commit.id.clone()).or_insert_with(|| commit.into());
                    runs.push((first, commit.clone()));
                }
                _ => {}
            }
        }
        Ok(runs.into_iter().sorted_by_key(|&(first, _)| first).collect())
    }
}

fn label(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LABEL_BYTES)];
    if kept.len() < text.len() { format!("{kept}…") } else { text.into() }
}
