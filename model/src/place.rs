//! Places in a file, and the way between them and byte offsets.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use line_index::LineCol;

/// A line and a column, both counted from 1. Columns count UTF-8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl Place {
    /// The place at `line` and `column`.
    pub const fn new(line: u32, column: u32) -> Self {
        Self { line, column }
    }

    /// How many bytes of its line come before it.
    pub fn offset_in_line(self) -> usize {
        (self.column as usize).saturating_sub(1)
    }
}

/// As `LINE.COLUMN`, which is how addresses and ids hold a place.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}", self.line, self.column)
    }
}

impl FromStr for Place {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (line, column) = text.split_once('.').ok_or(())?;
        Ok(Self::new(line.parse().map_err(drop)?, column.parse().map_err(drop)?))
    }
}

/// Maps between the byte offsets of some whole lines and their places in the file.
pub struct LineIndex {
    index: line_index::LineIndex,
    first_line: u32,
}

impl LineIndex {
    /// For the whole text of a file.
    pub fn new(text: &str) -> Self {
        Self::from_line(1, text)
    }

    /// For text that starts at `first_line` of its file.
    pub fn from_line(first_line: u32, text: &str) -> Self {
        Self { index: line_index::LineIndex::new(text), first_line }
    }

    /// The place of the character that starts at `offset`.
    pub fn place(&self, offset: usize) -> Place {
        let LineCol { line, col } = self.index.line_col((offset as u32).into());
        Place::new(self.first_line + line, col + 1)
    }

    /// The bytes of a line, with its line end. `None` if the text does not have it.
    pub fn line(&self, line: u32) -> Option<Range<usize>> {
        let range = self.index.line(line.checked_sub(self.first_line)?)?;
        (!range.is_empty()).then(|| range.into())
    }
}
