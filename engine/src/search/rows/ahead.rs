//! Opens files ahead of their turn, on all cores, where that is enough work to share out.

use concord_model::FileId;
use concord_store::{File, VersionReader};
use itertools::Itertools;

use super::{KEPT_LINES, Rows, SHARED_BYTES};
use crate::cores;
use crate::error::Result;
use crate::search::program::Reach;
use crate::search::scan::{Depth, Scan};

/// Files are tried ahead of their turn, in batches within these sizes, once most have failed.
const FILES_AHEAD: std::ops::Range<usize> = 8..2048;

/// So many files are fetched ahead, which is a page and what is opened to count beyond it.
const FETCHED_FILES: usize = 40;

/// The versions of this many rows are read together.
const ROWS_AHEAD: usize = 32;

impl<'a> Rows<'a> {
    /// Rules out the next files on all cores. What this may waste is a quarter of what was spent.
    pub(super) fn try_ahead(&mut self) -> Result<()> {
        let count = (self.missed / 4).min(FILES_AHEAD.end);
        let is_sparse = count >= FILES_AHEAD.start && 4 * self.missed > 3 * self.opened;
        if !is_sparse || self.program.reach() != Reach::Text {
            return Ok(());
        }
        let files = self.look_ahead(count);
        for (file, scan) in self.scan_all(files, Depth::Verdict)? {
            self.opened += 1;
            self.holds(file, &scan);
        }
        Ok(())
    }

    /// Reads `file`, the next rows of the page, and the versions that may fold into them.
    pub(super) fn read_versions_ahead(&mut self, file: File<'a>) -> Result<()> {
        if self.program.reach() != Reach::Text
            || self.options.lines > KEPT_LINES
            || self.kept.contains_key(&file.blob_id())
            || !self.plan.bounds.sure.contains(file.id)
            || self.similar_candidates(file).next().is_none()
        {
            return Ok(());
        }
        let count = self.wanted.min(ROWS_AHEAD).saturating_sub(1);
        let next = self
            .look_ahead(count)
            .into_iter()
            .filter(|file| self.plan.bounds.sure.contains(file.id));
        let rows = [file].into_iter().chain(next).unique_by(File::name);
        let files = rows.flat_map(|row| [row].into_iter().chain(self.similar_candidates(row)));
        let files = files.filter(|file| !self.kept.contains_key(&file.blob_id())).collect_vec();
        let depth = self.full_depth();
        for (file, scan) in self.scan_all(files, depth)? {
            self.kept.insert(file.blob_id(), (depth, scan));
        }
        Ok(())
    }

    /// Where contents are a network away, asks at once for those of `file`, of the files after it, and
    /// of their versions.
    pub(super) fn fetch_ahead(&mut self, file: File<'a>) -> Result<()> {
        let snapshot = self.index.snapshot();
        if !snapshot.is_remote() || self.fetched.contains(&file.id) {
            return Ok(());
        }
        let files = [vec![file], self.look_ahead(FETCHED_FILES)].concat();
        self.fetched = files.iter().map(|file| file.id).collect();
        let versions = files.iter().flat_map(|&file| self.similar_candidates(file));
        Ok(snapshot.prefetch(files.iter().copied().chain(versions).map(|file| file.id))?)
    }

    /// The next `count` candidates, which stay in the walk.
    fn look_ahead(&mut self, count: usize) -> Vec<File<'a>> {
        let remains = |&id: &FileId| self.remaining.contains(id);
        self.ahead.retain(remains);
        let lacking = count.saturating_sub(self.ahead.len());
        self.ahead.extend(self.ranked.by_ref().filter(remains).take(lacking));
        self.ahead.iter().take(count).map(|&id| self.index.snapshot().file(id)).collect()
    }

    /// Files that are stored on one base go to one core, which reads that base once.
    pub(super) fn scan_all(
        &self,
        files: Vec<File<'a>>,
        depth: Depth,
    ) -> Result<Vec<(File<'a>, Scan)>> {
        let (scanner, blobs) = (self.scanner(), &self.index.snapshot().blobs);
        let base = |file: &File| blobs.base(file.blob_id()).unwrap_or(file.blob_id());
        let files = files.into_iter().unique_by(File::blob_id).sorted_by_key(base).collect_vec();
        self.index.snapshot().prefetch(files.iter().map(|file| file.id))?;
        let groups = files.chunk_by(|a, b| base(a) == base(b)).collect_vec();
        let scan = |group: &&[File<'a>]| -> Result<Vec<_>> {
            let mut reader = VersionReader::new(if group.len() > 1 { SHARED_BYTES } else { 0 });
            group.iter().map(|&file| Ok((file, scanner.scan(file, depth, &mut reader)?))).collect()
        };
        cores::map(&groups, scan).into_iter().flatten_ok().collect()
    }
}
