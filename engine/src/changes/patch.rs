//! The lines that differ between two texts.

use std::fmt::Write;
use std::ops::Range;

use concord_model::Budget;
use serde::Serialize;
use similar::ChangeTag;

use super::lines::compare;
use crate::error::{Error, Result};
use crate::limits::DIFF_LINES;

/// What became of a file, a symbol or a member.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    strum::Display,
    strum::EnumString,
    serde::Deserialize,
    utoipa::ToSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Same,
    Changed,
    Added,
    Removed,
    /// It is at another path, and may have changed too.
    Moved,
}

impl Outcome {
    /// The words that a list of files can be narrowed to.
    pub const FILTERS: &str = "changed, added, removed or moved";

    /// The outcome that is one of the [`Self::FILTERS`].
    pub fn filter(word: &str) -> Option<Self> {
        word.parse().ok().filter(|&outcome| outcome != Self::Same)
    }

    /// Of something that is `old` in one tree and `new` in the other.
    pub fn between<T: PartialEq>(old: Option<T>, new: Option<T>) -> Self {
        match (old, new) {
            (None, Some(_)) => Self::Added,
            (Some(_), None) => Self::Removed,
            (old, new) if old == new => Self::Same,
            _ => Self::Changed,
        }
    }
}

/// The differences between two texts.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct Patch {
    pub added_lines: usize,
    pub removed_lines: usize,
    /// The hunks of a unified diff, with the line numbers of the files.
    pub diff: String,
}

impl Patch {
    /// Compares `texts`, which start at `first_lines` of their files. Each change is given with
    /// `context` lines around it.
    pub(super) fn new(
        texts: [&str; 2],
        first_lines: [u32; 2],
        context: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let diff = compare(texts, budget)?;
        let mut patch = Self::default();
        for hunk in diff.grouped_ops(context.min(DIFF_LINES)) {
            budget.check()?;
            let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
            let old = span(first.old_range().start..last.old_range().end, first_lines[0]);
            let new = span(first.new_range().start..last.new_range().end, first_lines[1]);
            _ = writeln!(patch.diff, "@@ -{old} +{new} @@");
            for line in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
                patch.added_lines += usize::from(line.tag() == ChangeTag::Insert);
                patch.removed_lines += usize::from(line.tag() == ChangeTag::Delete);
                _ = write!(patch.diff, "{}{}", line.tag(), line.value());
                if !line.value().ends_with('\n') {
                    patch.diff += "\n\\ No newline at end of file\n";
                }
            }
        }
        Ok(patch)
    }
}

/// Lines as a hunk's head names them. An empty range is named by the line before it.
fn span(lines: Range<usize>, first_line: u32) -> String {
    let start = lines.start + first_line as usize;
    match lines.len() {
        0 => format!("{},0", start - 1),
        1 => start.to_string(),
        count => format!("{start},{count}"),
    }
}

/// Refuses patches of `bytes` in all, if one answer cannot hold them.
pub(super) fn check_size(bytes: usize, budget: &Budget) -> Result<()> {
    if bytes <= budget.answer_bytes() {
        return Ok(());
    }
    Err(Error::BadQuery("the diff is too large for one answer; use `concord diff`".into()))
}
