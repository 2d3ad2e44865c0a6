//! One page of rows, and how many there are in all.

use std::ops::Range;

use concord_model::FileSet;
use serde::Serialize;

use super::results::{Matches, Row};
use super::rows::Rows;
use crate::error::Result;

/// An exact total is worth opening this many more files, if no more than this many are left.
const FILES_OPENED_TO_COUNT: usize = 8;
const FILES_PASSED_TO_COUNT: usize = 500;

/// Which rows of a search are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Paging {
    pub offset: usize,
    pub limit: usize,
    /// Count all rows, whatever that costs.
    pub exact_count: bool,
}

impl Default for Paging {
    fn default() -> Self {
        Self { offset: 0, limit: 25, exact_count: false }
    }
}

/// One page of a search.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Page {
    /// Rows after folding. An estimate, unless `total_is_exact`.
    pub total_files: usize,
    pub total_is_exact: bool,
    /// False if time or memory ran out, or a file has more lines than an answer holds.
    pub complete: bool,
    pub next_offset: Option<usize>,
    pub generation: u64,
    pub files: Vec<Row>,
    /// The files that the index could not rule out.
    #[serde(skip)]
    pub candidates: FileSet,
    /// The files that are known to match, whether or not they fold.
    #[serde(skip)]
    pub matches: Matches,
    /// Which of them the page holds, counted from 0.
    #[serde(skip)]
    pub shown: Range<usize>,
}

/// The page of `rows` that `paging` asks for.
pub fn page(mut rows: Rows, paging: Paging, generation: u64) -> Result<Page> {
    let candidates = rows.remaining.clone();
    let mut skipped = 0;
    while skipped < paging.offset && rows.skip_row()? {
        skipped += 1;
    }
    let first_shown = rows.passed.len();
    rows.wanted = paging.limit;
    let (mut files, mut room, mut has_cut_row) =
        (Vec::new(), rows.options.deadline.answer_bytes(), false);
    // A page that fills its answer ends early, and the next goes on from there.
    while files.len() < paging.limit && room > 0 {
        let Some(row) = rows.next().transpose()? else { break };
        room = room.saturating_sub(row.answer_bytes());
        has_cut_row |= row.lines.len() < row.total_lines.min(rows.options.lines);
        files.push(row);
    }
    let (page_end, shown) = (skipped + files.len(), first_shown..rows.passed.len());
    let (later, total_is_exact) = count_later(&mut rows, paging.exact_count)?;

    // The candidates that were not seen are taken to give rows at the rate of those that were.
    let counted = page_end + later;
    let unseen = if total_is_exact { 0 } else { rows.remaining.len() };
    let estimated = unseen * counted / (candidates.len() - unseen).max(1);
    let has_more = later > 0 || (rows.is_cut_short && !files.is_empty());
    Ok(Page {
        total_files: counted + estimated,
        total_is_exact,
        complete: !rows.is_cut_short && !has_cut_row,
        next_offset: has_more.then_some(page_end),
        generation,
        files,
        candidates,
        matches: rows.matches(0)?,
        shown,
    })
}

/// Counts the rows after a page while that is cheap, or `wants_all`. Says whether it counted all.
fn count_later(rows: &mut Rows, wants_all: bool) -> Result<(usize, bool)> {
    if let Some(known) = rows.known_remaining_rows() {
        return Ok((known, true));
    }
    let is_small = rows.remaining.len() <= FILES_PASSED_TO_COUNT;
    let most_opened = rows.opened + FILES_OPENED_TO_COUNT;
    let mut count = 0;
    // One more row is always sought, to tell whether the page is the last.
    loop {
        let is_found = rows.skip_row()?;
        count += usize::from(is_found);
        let is_exact = rows.remaining.is_empty() && !rows.is_cut_short;
        let is_cheap = is_small && rows.opened < most_opened;
        if is_exact || !is_found || !(wants_all || is_cheap) {
            return Ok((count, is_exact));
        }
    }
}
