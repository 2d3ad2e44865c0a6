//! A block of text as runs of lines that are copied from a base, and the lines between them.

use std::hash::BuildHasher;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A shorter run costs more than its compressed text.
const LEAST_RUN_BYTES: usize = 32;
/// Lines that repeat are tried at this many places on each side of where they are expected.
const PLACES_TRIED: usize = 4;

/// Whole lines that a text has in common with its base.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Where they start in the text.
    pub start: usize,
    /// Where they are in the base.
    pub source: Range<usize>,
}

/// One block, as it differs from some text of its base.
#[derive(Serialize, Deserialize)]
pub struct Delta {
    steps: Vec<Step>,
    /// All the lines that are not copied.
    own: String,
}

/// Some of a delta's own bytes, and then a run. Each is relative, so its numbers are small.
#[derive(Serialize, Deserialize)]
struct Step {
    own: u32,
    /// How far the run starts from the end of the one before, in the base.
    skipped: i32,
    copied: u32,
}

impl Delta {
    /// What gives `text` from a base with which it has `runs` in common.
    pub fn new(text: &str, runs: &[Run]) -> Self {
        let (mut steps, mut own, mut at, mut base_at) = (Vec::new(), String::new(), 0, 0);
        for Run { start, source } in runs {
            own += &text[at..*start];
            steps.push(Step {
                own: (start - at) as u32,
                skipped: source.start as i32 - base_at as i32,
                copied: source.len() as u32,
            });
            (at, base_at) = (start + source.len(), source.end);
        }
        Self { steps, own: own + &text[at..] }
    }

    /// Whether all its lines are copied.
    pub fn only_copies(&self) -> bool {
        self.own.is_empty()
    }

    /// The text, and its runs. `None` unless it fits `base` and gives `length` bytes.
    pub fn apply(&self, base: &str, length: usize) -> Option<(String, Vec<Run>)> {
        let (mut text, mut runs) = (String::with_capacity(length), Vec::new());
        let (mut own, mut base_at) = (&self.own[..], 0usize);
        for step in &self.steps {
            let before;
            (before, own) = own.split_at_checked(step.own as usize)?;
            text += before;
            let start = base_at.checked_add_signed(step.skipped as isize)?;
            base_at = start + step.copied as usize;
            runs.push(Run { start: text.len(), source: start..base_at });
            text += base.get(start..base_at).filter(|run| text.len() + run.len() <= length)?;
        }
        text += own;
        (text.len() == length).then_some((text, runs))
    }
}

/// A base's text, in which runs of lines can be found.
pub struct RunFinder<'a> {
    base: &'a str,
    /// Where each line starts, after the hash of the shortest run from there. In order.
    starts: Vec<(u32, u32)>,
}

impl<'a> RunFinder<'a> {
    /// Hashes the lines of `base`.
    pub fn new(base: &'a str) -> Self {
        let starts = [0].into_iter().chain(memchr_iter(b'\n', base.as_bytes()).map(|end| end + 1));
        let hashed = starts.filter_map(|at| Some((run_hash(&base[at..])?, at as u32)));
        let mut starts: Vec<_> = hashed.collect();
        starts.sort_unstable();
        Self { base, starts }
    }

    /// The runs that `text` has in common with the part `within` of the base, in order. Its first
    /// line is `expected` at that place in the base.
    pub fn runs(&self, text: &str, within: &Range<usize>, mut expected: usize) -> Vec<Run> {
        let (mut runs, mut at) = (Vec::new(), 0);
        while let Some(hash) = run_hash(&text[at..]) {
            let near = expected.clamp(within.start, within.end) as u32;
            let next = self.starts.partition_point(|&start| start < (hash, near));
            let tried =
                next.saturating_sub(PLACES_TRIED)..self.starts.len().min(next + PLACES_TRIED);
            let longest = self.starts[tried]
                .iter()
                .filter(|&&(other, start)| other == hash && within.contains(&(start as usize)))
                .map(|&(_, start)| start as usize)
                .map(|start| {
                    start..start + common_lines(&text[at..], &self.base[start..within.end])
                })
                .max_by_key(|source| (source.len(), usize::MAX - source.start.abs_diff(expected)));
            match longest.filter(|source| source.len() >= LEAST_RUN_BYTES) {
                Some(source) => {
                    let start = at;
                    (at, expected) = (at + source.len(), source.end);
                    runs.push(Run { start, source });
                }
                None => at += memchr(b'\n', &text.as_bytes()[at..]).expect("it was hashed") + 1,
            }
        }
        runs
    }
}

/// Of the fewest lines at the start of `text` that are worth a run, if it has so many.
fn run_hash(text: &str) -> Option<u32> {
    let end = LEAST_RUN_BYTES + memchr(b'\n', text.as_bytes().get(LEAST_RUN_BYTES - 1..)?)?;
    Some(FxBuildHasher.hash_one(&text.as_bytes()[..end]) as u32)
}

/// The length of the whole lines that both start with.
fn common_lines(a: &str, b: &str) -> usize {
    const CHUNK: usize = 16;
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let chunks = a.as_chunks::<CHUNK>().0.iter().zip(b.as_chunks::<CHUNK>().0);
    let mut same = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    same += a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count();
    memrchr(b'\n', &a[..same]).map_or(0, |end| end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(numbers: impl IntoIterator<Item = u32>) -> String {
        numbers
            .into_iter()
            .map(|n| format!("static const int größe_{n} = {n} * scale;\n"))
            .collect()
    }

    fn delta(base: &str, text: &str) -> Delta {
        let runs = RunFinder::new(base).runs(text, &(0..base.len()), 0);
        let delta = Delta::new(text, &runs);
        assert_eq!(delta.apply(base, text.len()), Some((text.into(), runs)));
        delta
    }

    #[test]
    fn only_new_lines_are_kept_however_the_rest_moved() {
        let delta = delta(&lines(0..90), &lines((50..90).chain([700]).chain(0..20).chain(30..50)));
        assert_eq!((delta.steps.len(), delta.own), (3, lines([700])));
    }

    #[test]
    fn a_run_is_whole_lines_in_both_texts() {
        let line = lines([1]);
        assert_eq!(delta(&format!("x{line}"), &line).own, line);
        assert_eq!(delta(&lines([1, 2]), lines([1, 2]).trim_end()).own, lines([2]).trim_end());
        assert!(delta("", "").only_copies());
    }

    #[test]
    fn a_line_that_repeats_is_copied_from_where_it_was() {
        let same = lines([1]).repeat(500);
        let delta = delta(&format!("{same}old\n{same}"), &format!("{same}new\n{same}"));
        assert_eq!((delta.steps.len(), &delta.own[..]), (2, "new\n"));
    }

    #[test]
    fn a_delta_does_not_fit_a_shorter_base_or_another_length() {
        let text = lines(0..9);
        assert_eq!(delta(&text, &text).apply(&lines(0..8), text.len()), None);
        assert_eq!(delta(&text, &text).apply(&text, text.len() - 1), None);
    }

    #[test]
    fn a_delta_keeps_its_bytes() {
        let runs = [Run { start: 2, source: 4..6 }, Run { start: 4, source: 0..2 }];
        let bytes = postcard::to_stdvec(&Delta::new("a\nb\nc\nd", &runs)).unwrap();
        assert_eq!(bytes, b"\x02\x02\x08\x02\x00\x0b\x02\x03a\nd");
    }
}
