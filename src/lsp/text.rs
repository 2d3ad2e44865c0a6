//! A file's text as an editor has it, and places in it as the editor counts them.

use std::ops::Range;

use concord_engine::{LineIndex, Place};
use serde::{Deserialize, Serialize};

/// What the editor counts the columns of a line in.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// Both count from 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: usize,
}

/// The protocol's range.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// Each of its lines ends in LF, as in the index.
pub struct Text {
    pub whole: String,
    lines: LineIndex,
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Text {
    /// Of a text with any line ends.
    pub fn new(whole: String) -> Self {
        let whole = if whole.contains('\r') { with_lf(&whole) } else { whole };
        Self { lines: LineIndex::new(&whole), whole }
    }

    /// The same, with `new` in the place of `span`.
    pub fn edited(&self, span: Span, new: &str, encoding: Encoding) -> Self {
        let [start, end] = [span.start, span.end].map(|position| self.offset(position, encoding));
        Self::new([&self.whole[..start], new, &self.whole[end.max(start)..]].concat())
    }

    fn line_range(&self, line: u32) -> Range<usize> {
        let range = self.lines.line(line).unwrap_or(self.whole.len()..self.whole.len());
        range.start..range.start + self.whole[range].trim_end_matches('\n').len()
    }

    /// The line with that number, counted from 1. Past the end it is empty.
    pub fn line(&self, line: u32) -> &str {
        &self.whole[self.line_range(line)]
    }

    /// A position past the end of its line stands for that end.
    fn offset(&self, position: Position, encoding: Encoding) -> usize {
        let (range, mut passed) = (self.line_range(position.line.saturating_add(1)), 0);
        let is_there = |&(_, c): &(usize, char)| {
            passed += encoding.width(c);
            passed > position.character
        };
        let found = self.whole[range.clone()].char_indices().find(is_there);
        found.map_or(range.end, |(at, _)| range.start + at)
    }

    /// `position`, as the index counts.
    pub fn place(&self, position: Position, encoding: Encoding) -> Place {
        let line = position.line.saturating_add(1);
        Place::new(line, (self.offset(position, encoding) - self.line_range(line).start) as u32 + 1)
    }

    /// So many `bytes` from `place` on, or as many as its line has.
    pub fn span(&self, place: Place, bytes: usize, encoding: Encoding) -> Span {
        let text = self.line(place.line);
        let position = |offset: usize| Position {
            line: place.line.saturating_sub(1),
            character: text[..text.floor_char_boundary(offset)]
                .chars()
                .map(|c| encoding.width(c))
                .sum(),
        };
        let start = place.offset_in_line();
        Span { start: position(start), end: position(start.saturating_add(bytes)) }
    }
}
