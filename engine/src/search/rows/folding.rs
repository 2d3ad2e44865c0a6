//! Folds a file's copies and versions into its row.

use concord_model::FileId;
use concord_store::File;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{KEPT_LINES, Rows};
use crate::error::Result;
use crate::search::options::Fold;
use crate::search::program::Reach;
use crate::search::results::FoldedFile;
use crate::search::scan::{Depth, Scan};

/// How many scans are kept for files whose turn is still to come.
const KEPT_SCANS: usize = 4096;

impl<'a> Rows<'a> {
    /// The files that a scan of `file` also speaks for. What a name means depends on the file's
    /// place, but text is the same in every copy.
    pub(super) fn twins(&self, file: File<'a>) -> impl Iterator<Item = FileId> + use<'a> {
        let (snapshot, reach) = (self.index.snapshot(), self.program.reach());
        snapshot.copies(file.blob_id()).filter(move |&id| match reach {
            Reach::Text => true,
            Reach::Symbols => snapshot.file(id).symbols_id() == file.symbols_id(),
            Reach::Tree => id == file.id,
        })
    }

    /// Takes the remaining twins of `file` out of the walk, unless folding is off.
    pub(super) fn take_copies(&mut self, file: File<'a>) -> Vec<FileId> {
        if self.options.fold == Fold::Off {
            return Vec::new();
        }
        let taken = self.twins(file).filter(|&id| self.remaining.contains(id)).collect_vec();
        taken.iter().for_each(|&id| self.remaining.remove(id));
        self.passed.extend(taken.iter().copied());
        taken
    }

    /// With no lines to compare, only identical files fold.
    pub(super) fn folds_similar(&self) -> bool {
        self.options.fold == Fold::Similar && self.program.terms.iter().any(|term| term.is_shown)
    }

    /// The files that fold into `file` if their hits read the same: its versions, and its copies
    /// that are no twins.
    pub(super) fn similar_candidates(&self, file: File<'a>) -> impl Iterator<Item = File<'a>> {
        let snapshot = self.index.snapshot();
        let namesakes = self.folds_similar().then(|| snapshot.namesakes(file.id));
        let remaining = namesakes.into_iter().flatten().filter(|&id| self.remaining.contains(id));
        let versions = remaining
            .map(|id| snapshot.file(id))
            .filter(move |other| other.blob_id() != file.blob_id() && is_same_file(file, *other));
        let may_differ = self.options.fold != Fold::Off && self.program.reach() != Reach::Text;
        let copies = may_differ.then(|| snapshot.copies(file.blob_id())).into_iter().flatten();
        versions.chain(copies.filter(|&id| self.remaining.contains(id)).map(|id| snapshot.file(id)))
    }

    /// Takes out of the walk, and returns, the files that fold into the row of `file`.
    pub(super) fn fold(
        &mut self,
        file: File<'a>,
        scan: &Scan,
        depth: Depth,
    ) -> Result<Vec<FoldedFile>> {
        let numbers = |other: &Scan| scan.lines_in(other);
        self.passed.insert(file.id);
        let identical = self.take_copies(file);
        let mut copies = identical.into_iter().map(|id| (id, numbers(scan))).collect_vec();
        let similar =
            if scan.total_lines > 0 { self.similar_candidates(file).collect() } else { vec![] };
        let mut scanned = FxHashSet::default();
        for other in similar {
            self.options.deadline.check()?;
            if scanned.contains(&other.id) {
                continue;
            }
            scanned.extend(self.twins(other));
            let other_scan = self.open(other, depth)?;
            self.holds(other, &other_scan);
            if scan.reads_as(&other_scan) {
                copies.extend(
                    self.take_copies(other).into_iter().map(|id| (id, numbers(&other_scan))),
                );
            } else if self.program.reach() == Reach::Text
                && self.kept.len() < KEPT_SCANS
                && other_scan.lines.len() <= KEPT_LINES
            {
                // It will be compared with its other versions, and then be a row.
                self.kept.insert(other.blob_id(), (depth, other_scan));
            }
        }
        copies.sort_by_key(|&(id, _)| (self.index.snapshot().file(id).tree.standing.rank, id));
        let copy = |(id, lines)| {
            let copy = self.index.snapshot().file(id);
            FoldedFile {
                tree: copy.tree.name.clone(),
                path: copy.path.into(),
                identical: copy.blob_id() == file.blob_id(),
                lines,
            }
        };
        Ok(copies.into_iter().map(copy).collect())
    }
}

/// Of two files with one name: one's path ends with the other's, or their folders share a name.
fn is_same_file(a: File, b: File) -> bool {
    let (a, b) = (a.path.rsplit('/').nth(1), b.path.rsplit('/').nth(1));
    a == b || a.is_none() || b.is_none()
}
