//! Finds the commit that last changed each line of a file.

use std::ops::Range;
use std::sync::Arc;

use concord_model::{Error, Result};
use encoding_rs::Encoding;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::commit::{BlameLine, Change, Commit, FileAt, TracedLine, time_of};
use super::view::View;
use crate::paths::bytes_text;
use crate::{limits, text};

/// An author or a subject is shown beside each line, so a longer one is cut.
const LABEL_BYTES: usize = 200;

/// Lines that one commit left next to each other.
#[derive(Clone, Default)]
struct Run {
    /// The number of its first line, and the number that this had in its commit.
    first: usize,
    first_then: usize,
    commit: Arc<Commit>,
    previous: Option<Arc<FileAt>>,
}

impl View {
    /// The `wanted` lines of `bytes`, which `commit` has at a path of the repository.
    pub fn blame(
        &self,
        commit: &str,
        path: &str,
        bytes: &[u8],
        wanted: Range<usize>,
    ) -> Result<Vec<TracedLine>> {
        let Some(text::Decoded { text, .. }) = text::decode(bytes, self.encoding) else {
            return Err(Error::NotInHistory("the file is binary, so it has no blame".into()));
        };
        let count = text.lines().count();
        if count > limits::BLAME_LINES {
            let most = limits::BLAME_LINES;
            return Err(Error::NotInHistory(format!("a file of over {most} lines has no blame")));
        }
        let encoding = Encoding::for_bom(bytes).map_or(self.encoding, |(encoding, _)| encoding);
        let is_utf16 = [encoding_rs::UTF_16LE, encoding_rs::UTF_16BE].contains(&encoding);
        let (first, last) = (wanted.start.max(1), wanted.end.saturating_sub(1).min(count));
        if first > last {
            return Ok(Vec::new());
        }
        // Git can be asked for only some lines if it counts them as the text does.
        let is_counted_alike = !is_utf16 && bytes.contains(&b'\n');
        let runs = self.runs(commit, path, is_counted_alike.then_some((first, last)))?;
        let (mut lines, mut number) = (Vec::new(), 1);
        for (shown_number, line) in (1..=last).zip(text.lines()) {
            let runs = &runs[..runs.partition_point(|run| run.first <= number)];
            let Run { first, first_then, commit, previous } =
                runs.last().cloned().unwrap_or_default();
            lines.push(TracedLine {
                line: BlameLine { commit, text: line.into() },
                number: (shown_number + first_then).saturating_sub(first).max(1),
                previous,
            });
            // Git ends a line at each byte 10, which in UTF-16 is also half of other characters.
            let halves = line.encode_utf16().take_while(|_| is_utf16).flat_map(u16::to_le_bytes);
            number += 1 + halves.filter(|&half| half == b'\n').count();
        }
        Ok(lines.split_off(first - 1))
    }

    /// The runs of a file, or those from a first line to a last, in order.
    fn runs(&self, commit: &str, path: &str, lines: Option<(usize, usize)>) -> Result<Vec<Run>> {
        let options = ["--incremental", "--no-textconv", "--no-ignore-revs-file"];
        let lines = lines.map(|(first, last)| format!("-L{first},{last}"));
        let arguments = [&["blame"], &options[..], lines.as_deref().as_slice(), &[commit]].concat();
        let output = self.git.read(&arguments, Some(path), "")?;
        let mut known: FxHashMap<String, Arc<Commit>> = FxHashMap::default();
        let (mut runs, mut commit, mut run) = (Vec::new(), Commit::default(), Run::default());
        for row in output.split(|&byte| byte == b'\n') {
            let (key, value) = first_word(row);
            match key {
                id if commit.id.is_empty() => {
                    commit.id = bytes_text(id);
                    let numbers = bytes_text(value);
                    let numbers = numbers.split(' ').map(|it| it.parse().unwrap_or(0)).next_tuple();
                    (run.first_then, run.first) = numbers.unwrap_or_default();
                }
                b"author" => commit.author = label(&self.decode(value)),
                b"author-time" => commit.time = time_of(&bytes_text(value)),
                b"summary" => commit.message = label(&self.decode(value)),
                b"previous" => {
                    let (id, path) = first_word(value);
                    let path = self.tree_path(&unquoted(path));
                    run.previous = path.map(|path| FileAt { commit: bytes_text(id), path }.into());
                }
                // This row ends a run. Only a commit's first run has its author and its summary.
                b"filename" => {
                    let path = self.tree_path(&unquoted(value));
                    let changes = vec![Change { old: None, new: path.clone() }];
                    let own = Commit { changes, ..std::mem::take(&mut commit) };
                    let first = known.entry(own.id.clone()).or_insert_with(|| own.clone().into());
                    // Branches that were merged may have had the file from two paths.
                    run.commit = match first.changes[0].new == path {
                        true => first.clone(),
                        false => Commit { changes: own.changes, ..Commit::clone(first) }.into(),
                    };
                    runs.push(std::mem::take(&mut run));
                }
                _ => {}
            }
        }
        runs.sort_by_key(|run| run.first);
        Ok(runs)
    }
}

/// What comes before the first space, and what after.
fn first_word(row: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b' ', row).map_or((row, &[]), |space| (&row[..space], &row[space + 1..]))
}

/// Git quotes a path as C does, if it has a quote, a backslash or a control character.
fn unquoted(path: &[u8]) -> String {
    let [b'"', quoted @ .., b'"'] = path else { return bytes_text(path) };
    let (mut bytes, mut rest) = (Vec::new(), quoted);
    while let Some(&byte) = rest.split_off_first() {
        let escape = if byte == b'\\' { rest.split_off_first().copied() } else { None };
        bytes.push(match escape {
            Some(digit @ b'0'..=b'3') => {
                let digits = rest.split_off(..2).unwrap_or_default().iter();
                digits.fold(digit & 3, |sum, digit| sum << 3 | digit & 7)
            }
            Some(letter) => memchr::memchr(letter, b"abtnvfr").map_or(letter, |at| at as u8 + 7),
            None => byte,
        });
    }
    bytes_text(&bytes)
}

fn label(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(LABEL_BYTES)];
    if kept.len() < text.len() { format!("{kept}…") } else { text.into() }
}
