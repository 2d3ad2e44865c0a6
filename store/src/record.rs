//! Writes the record of one blob, whole or as it differs from a base.
//!
//! A record is a [`Header`], its [`Borrowing`] if it has a base, a CRC of those, and then one zstd
//! frame for each block, for the analysis, for its needs, and for the original bytes where the text
//! does not give them.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use concord_model::{Analysis, Categories, Needs, Occurrence};
use itertools::Itertools;
use memchr::memchr_iter;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::codec::{can_precede, compress, compress_after, to_bytes};
use crate::delta::{Delta, Run, RunFinder};
use crate::facts::{BlobFacts, BlobKey, Marks};
use crate::pack::Record;
use crate::records::{AnalysisRecord, NeedsRecord};

/// A longer block neither borrows nor lends, so a base adds little to the memory that a read takes.
pub const LONGEST_SHARED_BLOCK: usize = 1 << 20;
/// A block borrows from a second block of its base only for more than one in this many bytes.
const SECOND_BLOCK_SHARE: usize = 32;
/// An extra does not borrow from one that is this many times as long.
const LONGEST_LENDER: usize = 8;

/// All that is stored and indexed of one blob. The store works none of it out.
pub struct Content<'a> {
    /// The file as it was read.
    pub bytes: &'a [u8],
    /// Its text, with LF for line ends. Empty if it has none.
    pub text: &'a str,
    /// The text again, as runs of whole lines. Each can be read back without the others.
    pub blocks: Vec<&'a str>,
    /// Each distinct word of the text, with its most telling use.
    pub words: FxHashMap<&'a str, Occurrence>,
    pub analysis: Analysis,
    pub marks: Marks,
    /// What the text says of the file.
    pub categories: Categories,
}

impl Content<'_> {
    /// What is known of its blob without opening it.
    pub(super) fn facts(&self, key: BlobKey) -> BlobFacts {
        let Self { bytes, ref analysis, mut marks, categories, .. } = *self;
        marks.set(Marks::PARTLY_ANALYSED, !analysis.problems.is_empty());
        let (size, symbols) = (bytes.len() as u32, analysis.outline().count() as u32);
        BlobFacts { key, size, symbols, marks, categories }
    }
}

/// Where a record's frames are.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// Each block's count of lines and stored length.
    pub blocks: Vec<(u32, u32)>,
    /// Zero if there is nothing in the analysis.
    pub analysis_length: u32,
    pub needs_length: u32,
    pub original: Original,
}

/// How to get the file's own bytes back.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Original {
    Text,
    TextWithCrlf,
    Stored,
}

/// Which frames of a record can be read only with some of its base.
#[derive(Default, Serialize, Deserialize)]
pub struct Borrowing {
    /// For each block. One that has a window is a [`Delta`], compressed after the window's text.
    pub blocks: Vec<Option<Window>>,
    /// For each extra, whether it is compressed after the same one of the base.
    pub extras: [bool; 3],
}

/// The one or two blocks of its base that a block borrows from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Window {
    pub blocks: Range<usize>,
    /// The length of the block that borrows.
    pub text_bytes: usize,
}

/// What a record holds, uncompressed.
pub struct Unpacked<'a> {
    pub text: Cow<'a, str>,
    /// Where each block is in the text.
    pub blocks: Vec<Range<usize>>,
    /// The analysis, its needs and the original bytes. Each may be empty.
    pub extras: [Cow<'a, [u8]>; 3],
    pub original: Original,
}

impl<'a> Unpacked<'a> {
    /// What is stored of `content`.
    pub fn new(content: Content<'a>) -> io::Result<Self> {
        let Content { bytes, text, blocks, mut analysis, .. } = content;
        let needs = std::mem::take(&mut analysis.needs);
        let mut extras: [Cow<[u8]>; 3] = Default::default();
        if !analysis.symbols.is_empty() || !analysis.problems.is_empty() {
            extras[0] = AnalysisRecord::from(analysis).into_stored()?.into();
        }
        if needs != Needs::default() {
            extras[1] = to_bytes(&NeedsRecord::from(needs))?.into();
        }
        let original = if text.as_bytes() == bytes {
            Original::Text
        } else if with_crlf(text).as_bytes() == bytes {
            Original::TextWithCrlf
        } else {
            extras[2] = bytes.into();
            Original::Stored
        };
        let ends = blocks.iter().scan(0, |end, block| {
            *end += block.len();
            Some(*end - block.len()..*end)
        });
        Ok(Self { text: text.into(), blocks: ends.collect(), extras, original })
    }

    /// Compresses it into the bytes that a pack keeps.
    pub fn record(&self, base: Option<&Lender>) -> io::Result<Record> {
        let mut frames = Vec::new();
        let mut append = |frame: Vec<u8>| {
            frames.extend_from_slice(&frame);
            frame.len() as u32
        };
        let (mut blocks, mut borrowing, mut expected) = (Vec::new(), Borrowing::default(), 0);
        for block in self.blocks.iter().map(|block| &self.text[block.clone()]) {
            let lines =
                memchr_iter(b'\n', block.as_bytes()).count() + usize::from(!block.ends_with('\n'));
            let (frame, window) = match base.and_then(|base| base.lend(block, &mut expected)) {
                Some((delta, before, window)) => {
                    let before = if delta.only_copies() { "" } else { before };
                    (compress_after(before.as_bytes(), &to_bytes(&delta)?)?, Some(window))
                }
                None => (compress(block.as_bytes())?, None),
            };
            blocks.push((lines as u32, append(frame)));
            borrowing.blocks.push(window);
        }
        let mut lengths = [0; 3];
        for (at, extra) in self.extras.iter().enumerate().filter(|(_, extra)| !extra.is_empty()) {
            let before = base.map(|base| &base.unpacked.extras[at]).filter(|it| can_precede(it));
            let before =
                before.filter(|before| (1..LONGEST_LENDER * extra.len()).contains(&before.len()));
            borrowing.extras[at] = before.is_some();
            let frame = before.map_or_else(|| compress(extra), |it| compress_after(it, extra))?;
            lengths[at] = append(frame);
        }
        let [analysis_length, needs_length, _] = lengths;
        let mut bytes =
            to_bytes(&Header { blocks, analysis_length, needs_length, original: self.original })?;
        if base.is_some() {
            bytes.extend(to_bytes(&borrowing)?);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let header_length = bytes.len() as u32;
        bytes.extend(frames);
        Ok(Record { bytes, header_length })
    }
}

/// `text`, with CRLF for line ends.
pub fn with_crlf(text: &str) -> String {
    text.replace('\n', "\r\n")
}

/// A base, made ready for other records to borrow from.
pub struct Lender<'a> {
    unpacked: &'a Unpacked<'a>,
    finder: RunFinder<'a>,
}

impl<'a> Lender<'a> {
    /// Indexes the lines of `unpacked`.
    pub fn new(unpacked: &'a Unpacked<'a>) -> Self {
        Self { unpacked, finder: RunFinder::new(&unpacked.text) }
    }

    /// The delta that gives `block`, the text that it applies to, and which blocks that is.
    /// `expected` is where in the base the block is likely to start, and then the next block.
    fn lend(&self, block: &str, expected: &mut usize) -> Option<(Delta, &str, Window)> {
        let Unpacked { text, blocks, .. } = self.unpacked;
        if block.len() > LONGEST_SHARED_BLOCK {
            return None;
        }
        let mut runs = self.finder.runs(block, &(0..text.len()), *expected);
        let window = self.best_window(&runs, *expected..*expected + block.len())?;
        let within = blocks[window.start].start..blocks[window.end - 1].end;
        if runs.iter().any(|run| run.source.start < within.start || run.source.end > within.end) {
            runs = self.finder.runs(block, &within, *expected);
        }
        let last = runs.last().map_or((0, *expected), |run| (run.start, run.source.start));
        *expected = last.1 + block.len() - last.0;
        for Run { source, .. } in &mut runs {
            *source = source.start - within.start..source.end - within.start;
        }
        let window = Window { blocks: window, text_bytes: block.len() };
        Some((Delta::new(block, &runs), &text[within], window))
    }

    /// The block, or the two in a row, with the most bytes of `runs`. Where few lines are the same,
    /// those that are `opposite` are likely to be similar.
    fn best_window(&self, runs: &[Run], opposite: Range<usize>) -> Option<Range<usize>> {
        let blocks = &self.unpacked.blocks;
        let copied: usize = runs.iter().map(|run| run.source.len()).sum();
        let is_rewritten = copied * SECOND_BLOCK_SHARE < opposite.len();
        let sources = runs.iter().map(|run| &run.source).chain(is_rewritten.then_some(&opposite));
        let mut shares = FxHashMap::<usize, usize>::default();
        for source in sources {
            let first = blocks.partition_point(|block| block.end <= source.start);
            let touched =
                (first..).zip(&blocks[first..]).take_while(|(_, it)| it.start < source.end);
            for (at, block) in touched.filter(|(_, block)| block.len() <= LONGEST_SHARED_BLOCK) {
                *shares.entry(at).or_default() +=
                    block.end.min(source.end) - block.start.max(source.start);
            }
        }
        let share = |at: usize| shares.get(&at).copied().unwrap_or(0);
        let first = shares.keys().copied().sorted().max_by_key(|&at| share(at) + share(at + 1))?;
        let is_worth = |at: usize| share(at) * SECOND_BLOCK_SHARE > opposite.len();
        Some(match (is_worth(first), is_worth(first + 1)) {
            (true, true) => first..first + 2,
            (false, true) => first + 1..first + 2,
            (_, false) => first..first + 1,
        })
    }
}
