//! One page of rows, and how many there are in all.

use serde::Serialize;

use crate::engine::Engine;
use crate::error::Result;
use crate::query::Query;
use crate::results::Row;
use crate::rows::Options;

/// An exact total is worth opening this many more files, if no more than this many are left.
const FILES_OPENED_TO_COUNT: usize = 8;
const FILES_PASSED_TO_COUNT: usize = 500;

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

#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Page {
    /// Rows after folding. An estimate, unless `total_is_exact`.
    pub total_files: usize,
    pub total_is_exact: bool,
    /// False if the deadline cut the search short.
    pub complete: bool,
    pub next_offset: Option<usize>,
    pub generation: u64,
    pub files: Vec<Row>,
    /// The files that the index could not rule out.
    #[serde(skip)]
    pub candidates: concord_indexer::FileSet,
}

impl Engine {
    pub fn search(&self, query: &Query, options: &Options, paging: Paging) -> Result<Page> {
        let mut rows = self.rows(query, options)?;
        let all = rows.remaining.clone();
        let candidates = all.len();
        let mut counted = 0;
        while counted < paging.offset && rows.skip_row()? {
            counted += 1;
        }
        rows.wanted = paging.limit;
        let files: Vec<Row> = rows.by_ref().take(paging.limit).collect::<Result<_>>()?;
        counted += files.len();
        let page_end = counted;

        let known = rows.known_remaining_rows();
        counted += known.unwrap_or(0);
        let mut total_is_exact = known.is_some();
        let opened_for_page = rows.opened;
        let is_small = rows.remaining.len() <= FILES_PASSED_TO_COUNT;
        // One more row is always sought, to tell whether this page is the last.
        while !total_is_exact
            && (counted == page_end
                || paging.exact_count
                || (is_small && rows.opened < opened_for_page + FILES_OPENED_TO_COUNT))
        {
            let found = rows.skip_row()?;
            counted += usize::from(found);
            total_is_exact = rows.remaining.is_empty() && !rows.is_cut_short;
            if !found {
                break;
            }
        }

        let unseen = if total_is_exact { 0 } else { rows.remaining.len() };
        let has_more = counted > page_end || (rows.is_cut_short && !files.is_empty());
        Ok(Page {
            total_files: counted + unseen * counted / (candidates - unseen).max(1),
            total_is_exact,
            complete: !rows.is_cut_short,
            next_offset: has_more.then_some(page_end),
            generation: self.snapshot().generation(),
            files,
            candidates: all,
        })
    }
}
