//! A line of source with its hits, as every answer shows one.

use std::ops::Range;

use concord_model::{Functions, Kind, Name};
use serde::{Serialize, Serializer};

/// A line with hits in it.
#[derive(Clone, Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Line {
    pub line: u32,
    /// The line, or a window around its first hit.
    pub text: String,
    /// The hits, as byte offsets into `text`.
    #[serde(serialize_with = "as_pairs")]
    #[schema(value_type = Vec<Vec<usize>>)]
    pub ranges: Vec<Range<usize>>,
    /// Set if a hit is a definition.
    #[schema(value_type = Option<String>)]
    pub kind: Option<Kind>,
    /// The function around the line, and its first line.
    #[schema(value_type = Option<String>)]
    pub scope: Option<Name>,
    pub scope_line: Option<u32>,
    /// How many bytes of the line come before and after `text`.
    pub bytes_before: usize,
    pub bytes_after: usize,
}

fn as_pairs<S: Serializer>(ranges: &[Range<usize>], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(ranges.iter().map(|range| [range.start, range.end]))
}

impl Line {
    /// `hits` are in order and do not overlap. Beyond `most_bytes`, the text is a window.
    pub(crate) fn new(line: u32, text: &str, hits: &[Range<usize>], most_bytes: usize) -> Self {
        let lead = hits.first().map_or(0, |hit| hit.start.saturating_sub(most_bytes / 4));
        let start = text.ceil_char_boundary(lead.min(text.len().saturating_sub(most_bytes)));
        let end = text.floor_char_boundary(start.saturating_add(most_bytes));
        let shown = hits.iter().filter(|hit| !hit.is_empty() && hit.start < end);
        Self {
            line,
            text: text[start..end].into(),
            ranges: shown.map(|hit| hit.start - start..hit.end.min(end) - start).collect(),
            kind: None,
            scope: None,
            scope_line: None,
            bytes_before: start,
            bytes_after: text.len() - end,
        }
    }

    /// About how much of an answer it takes.
    pub(crate) fn answer_bytes(&self) -> usize {
        size_of::<Self>() + self.text.len() + size_of_val(&self.ranges[..])
    }

    /// Notes which of its file's functions the line is in.
    pub(crate) fn set_scope(&mut self, functions: &Functions) {
        let function = functions.around(self.line);
        self.scope = function.map(|function| function.name.clone());
        self.scope_line = function.map(|function| function.first_line);
    }
}
