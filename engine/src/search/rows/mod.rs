//! Walks the ranked candidates, keeps those that match, and folds copies into them.

mod ahead;
mod counting;
mod folding;

use std::collections::VecDeque;

use concord_model::{BlobId, FileId, FileSet};
use concord_store::{File, Tree, VersionReader};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::index::Index;
use crate::popularity::prominence;
use crate::query::Query;
use crate::search::options::{Fold, Options, Order};
use crate::search::plan::Plan;
use crate::search::program::{Program, Reach, Setting};
use crate::search::ranking::ranked;
use crate::search::results::Row;
use crate::search::scan::{Depth, Scan, Scanner, label};

/// A scan is kept for later only if it has no more lines than this.
const KEPT_LINES: usize = 100;

/// How much of a file's text is kept while its other versions are read.
const SHARED_BYTES: usize = 4 << 20;

/// The rows of a search, best first. Each file is opened when its turn comes.
pub struct Rows<'a> {
    index: &'a Index,
    program: Program,
    plan: Plan,
    pub(super) options: Options,
    ranked: Box<dyn Iterator<Item = FileId> + Send>,
    /// The candidates that were taken from `ranked` and tried ahead of their turn.
    ahead: VecDeque<FileId>,
    /// The files whose contents were last asked for ahead of their turn.
    fetched: Vec<FileId>,
    /// Scans that will be wanted again.
    kept: FxHashMap<BlobId, (Depth, Scan)>,
    reader: VersionReader,
    /// How many more rows the caller is known to want.
    pub(super) wanted: usize,
    /// How many of the files that were opened did not match.
    missed: usize,
    /// The candidates that have been neither passed nor folded.
    pub(super) remaining: FileSet,
    /// The files of the rows that were given or skipped, with their copies.
    pub(super) passed: FileSet,
    /// How many files were opened.
    pub(super) opened: usize,
    /// The budget ended the walk.
    pub(super) is_cut_short: bool,
}

/// The lines of one file that the query's terms hit, whether or not all of it holds there.
pub fn lines_matching(index: &Index, query: &Query, file: File, options: &Options) -> Result<Row> {
    let mut rows = Rows::new(index, query, options, &[])?;
    let scan = rows.open(file, rows.full_depth())?;
    rows.row(file, scan)
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.in_time(Self::next_row).transpose()
    }
}

impl<'a> Rows<'a> {
    /// Plans a search of `trees`. No file is opened yet.
    pub(crate) fn new(
        index: &'a Index,
        query: &Query,
        options: &Options,
        trees: &[&Tree],
    ) -> Result<Self> {
        let mut within = index.snapshot().no_files();
        trees.iter().for_each(|tree| within.insert_range(tree.file_ids()));
        let program = Program::new(query, &Setting { index, options })?;
        let plan = Plan::new(index.snapshot(), &program, &within, &options.deadline)?;
        let remaining = plan.bounds.maybe.clone();
        let by_path = || remaining.clone().into_ids();
        let ranked: Box<dyn Iterator<Item = FileId> + Send> = match options.order {
            Order::Relevance => Box::new(ranked(index, &program, &plan)?),
            Order::Path => Box::new(by_path()),
            Order::Newest => Box::new(by_path().sorted_by_cached_key(|&file| {
                std::cmp::Reverse(index.snapshot().file(file).modified())
            })),
        };
        Ok(Self {
            index,
            program,
            plan,
            options: options.clone(),
            ranked,
            remaining,
            passed: index.snapshot().no_files(),
            ahead: VecDeque::new(),
            fetched: Vec::new(),
            kept: FxHashMap::default(),
            reader: VersionReader::new(if trees.len() > 1 { SHARED_BYTES } else { 0 }),
            wanted: 0,
            missed: 0,
            opened: 0,
            is_cut_short: false,
        })
    }

    fn full_depth(&self) -> Depth {
        Depth::Lines { count: self.options.lines, bytes: self.options.line_bytes }
    }

    fn scanner(&self) -> Scanner<'_> {
        let Self { index, program, plan, options, .. } = self;
        Scanner { index, program, plan, budget: &options.deadline }
    }

    fn open(&mut self, file: File, depth: Depth) -> Result<Scan> {
        self.opened += 1;
        if let Some((kept_depth, scan)) = self.kept.remove(&file.blob_id())
            && (kept_depth == depth || kept_depth == self.full_depth())
            && !matches!(depth, Depth::Line { .. })
        {
            return Ok(scan);
        }
        let Self { index, program, plan, options, reader, .. } = self;
        Scanner { index, program, plan, budget: &options.deadline }.scan(file, depth, reader)
    }

    fn row(&self, file: File, mut scan: Scan) -> Result<Row> {
        if !scan.lines.is_empty() && file.symbol_count() > 0 {
            label(&mut scan.lines, self.index.table(file)?.as_ref());
        }
        Ok(Row::new(file, scan.total_lines, scan.lines))
    }

    fn next_candidate(&mut self) -> Result<Option<File<'a>>> {
        loop {
            if self.ahead.is_empty() {
                self.try_ahead()?;
            }
            let Some(id) = self.ahead.pop_front().or_else(|| self.ranked.next()) else {
                return Ok(None);
            };
            if self.remaining.contains(id) {
                if self.is_cut_short || self.options.deadline.has_passed() {
                    return Err(Error::OutOfTime);
                }
                self.remaining.remove(id);
                return Ok(Some(self.index.snapshot().file(id)));
            }
        }
    }

    /// A file that the budget interrupts ends the walk, and leaves no row.
    fn in_time<T: Default>(&mut self, step: fn(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = step(self);
        if let Err(Error::OutOfTime) = outcome {
            self.is_cut_short = true;
            return Ok(T::default());
        }
        outcome
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        while let Some(file) = self.next_candidate()? {
            self.fetch_ahead(file)?;
            self.read_versions_ahead(file)?;
            let mut scan = self.open(file, self.full_depth())?;
            if self.holds(file, &scan) {
                self.show_definition(file, &mut scan)?;
                self.wanted = self.wanted.saturating_sub(1);
                let copies = self.fold(file, &scan, self.full_depth())?;
                return Ok(Some(Row { copies, ..self.row(file, scan)? }));
            }
        }
        Ok(None)
    }

    /// Puts the line that defines what is sought in the place of the last, if it would not be shown.
    fn show_definition(&mut self, file: File, scan: &mut Scan) -> Result<()> {
        let Some(last) = scan.lines.last().map(|last| last.line) else { return Ok(()) };
        if scan.lines.len() == scan.total_lines || file.symbol_count() == 0 {
            return Ok(());
        }
        let (table, names) = (self.index.table(file)?, self.program.names());
        let best = (table.symbols.iter())
            .filter(|symbol| symbol.is_definition())
            .filter(|symbol| names.iter().any(|name| name.eq_ignore_ascii_case(&symbol.name)))
            .filter(|symbol| scan.numbers.binary_search(&symbol.line).is_ok())
            .min_by_key(|symbol| {
                let is_other_case = !names.iter().any(|name| *name == symbol.name);
                (is_other_case, prominence(symbol.kind), symbol.line)
            });
        if let Some(number) = best.map(|symbol| symbol.line).filter(|&line| line > last) {
            let own = self.open(file, Depth::Line { number, bytes: self.options.line_bytes })?;
            scan.lines.pop();
            scan.lines.extend(own.lines);
        }
        Ok(())
    }

    /// Passes one row, at the least cost, and returns whether there was one.
    pub(crate) fn skip_row(&mut self) -> Result<bool> {
        self.in_time(Self::pass_row)
    }

    fn pass_row(&mut self) -> Result<bool> {
        while let Some(file) = self.next_candidate()? {
            let may_fold = self.similar_candidates(file).next().is_some();
            let depth = if may_fold { Depth::Lines { count: 0, bytes: 0 } } else { Depth::Verdict };
            if !may_fold && self.is_settled(file) {
                self.passed.insert(file.id);
                self.take_copies(file);
                return Ok(true);
            }
            self.fetch_ahead(file)?;
            let scan = self.open(file, depth)?;
            if self.holds(file, &scan) {
                self.fold(file, &scan, depth)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the index shows that `file` and all its remaining copies match.
    fn is_settled(&self, file: File<'a>) -> bool {
        let mut copies = self.twins(file);
        let sure = &self.plan.bounds.sure;
        sure.contains(file.id) && copies.all(|id| sure.contains(id) || !self.remaining.contains(id))
    }

    /// How many rows remain, if that can be told without opening a file.
    pub(super) fn known_remaining_rows(&self) -> Option<usize> {
        let snapshot = self.index.snapshot();
        match self.options.fold {
            _ if self.is_cut_short || !self.remaining.is_subset(&self.plan.bounds.sure) => None,
            Fold::Off => Some(self.remaining.len()),
            _ if self.folds_similar() || self.program.reach() != Reach::Text => None,
            Fold::Similar | Fold::Identical => {
                let mut blobs = snapshot.no_blobs();
                blobs.extend(self.remaining.iter().map(|file| snapshot.blob_of(file)));
                Some(blobs.len())
            }
        }
    }

    /// Whether the query holds of `file`. Copies of it that fail too are dropped, unopened.
    fn holds(&mut self, file: File<'a>, scan: &Scan) -> bool {
        let holds =
            |id: FileId| self.program.root.holds(self.index.snapshot().file(id), &scan.has_hit);
        for copy in self.twins(file) {
            if self.remaining.contains(copy)
                && !self.plan.bounds.sure.contains(copy)
                && !holds(copy)
            {
                self.remaining.remove(copy);
            }
        }
        let holds = holds(file.id);
        self.missed += usize::from(!holds);
        holds
    }
}
