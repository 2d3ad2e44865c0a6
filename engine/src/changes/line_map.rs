//! Where the lines of one text are in another.

use concord_model::Budget;
use similar::DiffOp;

use super::lines::compare;
use crate::error::Result;

/// The runs of lines that two texts share.
pub struct LineMap {
    /// Where each starts in the old text and in the new, counted from 1, and its length.
    runs: Vec<([u32; 2], u32)>,
}

impl LineMap {
    /// Compares an old text with a new one.
    pub fn new(texts: [&str; 2], budget: &Budget) -> Result<Self> {
        let run = |change: &DiffOp| match *change {
            DiffOp::Equal { old_index, new_index, len } => {
                Some(([old_index as u32 + 1, new_index as u32 + 1], len as u32))
            }
            _ => None,
        };
        Ok(Self { runs: compare(texts, budget)?.ops().iter().filter_map(run).collect() })
    }

    /// The number that an old line has now. One that is changed or gone gives a line near it.
    pub fn new_line(&self, old: u32) -> u32 {
        self.across(old, 0, 1).unwrap_or_else(|near| near)
    }

    /// The number that a new line had. `None` if it is changed or added.
    pub fn old_line(&self, new: u32) -> Option<u32> {
        self.across(new, 1, 0).ok()
    }

    fn across(&self, line: u32, from: usize, to: usize) -> Result<u32, u32> {
        let (before, after) =
            self.runs.split_at(self.runs.partition_point(|run| run.0[from] <= line));
        let (starts, length) = before.last().copied().unwrap_or(([0, 0], 0));
        let moved = starts[to].saturating_add(line - starts[from]);
        let end = after.first().map_or(u32::MAX, |next| (next.0[to] - 1).max(1));
        if line - starts[from] < length { Ok(moved) } else { Err(moved.min(end)) }
    }
}
