//! Finds out which files match, without making their rows.

use itertools::Itertools;

use super::Rows;
use crate::error::{Error, Result};
use crate::search::program::Reach;
use crate::search::results::Matches;
use crate::search::scan::Depth;

/// Files are opened this many at a time, on all cores.
const BATCH: usize = 512;

impl Rows<'_> {
    /// Ends the walk. The files that the index does not settle are opened, if there are no more than
    /// `most` of them and for as long as the budget lasts.
    pub(crate) fn matches(mut self, most: usize) -> Result<Matches> {
        let sure = &self.remaining & &self.plan.bounds.sure;
        self.passed |= &sure;
        self.remaining -= &sure;
        if self.remaining.len() <= most {
            match self.settle_remaining() {
                Ok(()) | Err(Error::OutOfTime) => {}
                Err(error) => return Err(error),
            }
        }
        let is_exact = self.remaining.is_empty() && !self.is_cut_short;
        Ok(Matches { files: self.passed, is_exact })
    }

    fn settle_remaining(&mut self) -> Result<()> {
        let snapshot = self.index.snapshot();
        // Files are scanned together only where their text is all that counts.
        let size = if self.program.reach() == Reach::Text { BATCH } else { 1 };
        for batch in &self.remaining.clone().into_ids().chunks(size) {
            let files = batch.filter(|&id| self.remaining.contains(id)).map(|id| snapshot.file(id));
            for (file, scan) in self.scan_all(files.collect(), Depth::Verdict)? {
                for twin in self.twins(file).filter(|&id| self.remaining.contains(id)).collect_vec()
                {
                    self.remaining.remove(twin);
                    if self.program.root.holds(snapshot.file(twin), &scan.has_hit) {
                        self.passed.insert(twin);
                    }
                }
            }
        }
        Ok(())
    }
}
