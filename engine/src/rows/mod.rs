//! Walks the ranked candidates, keeps those that match, and folds copies into them.

mod ahead;
mod folding;

use std::collections::VecDeque;

use concord_model::{BlobId, Deadline, FileId, FileSet};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::limits;
use crate::plan::Plan;
use crate::program::{Program, Reach, Setting};
use crate::query::Query;
use crate::results::Row;
use crate::scan::{Depth, Scan, label};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Fold {
    /// Also the same file elsewhere, if its matching lines read the same.
    #[default]
    Similar,
    Identical,
    Off,
}

/// The names are OpenGrok's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
pub enum Order {
    #[default]
    #[strum(serialize = "relevancy", to_string = "relevance")]
    Relevance,
    #[strum(serialize = "lastmodtime", to_string = "last modified time")]
    Newest,
    #[strum(serialize = "fullpath", to_string = "path")]
    Path,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The trees to search. Empty means all.
    pub trees: Vec<String>,
    pub fold: Fold,
    pub order: Order,
    /// How many lines of each file are given.
    pub lines: usize,
    /// A longer line is given as a window.
    pub line_bytes: usize,
    pub deadline: Deadline,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            trees: Vec::new(),
            fold: Fold::default(),
            order: Order::default(),
            lines: 10,
            line_bytes: limits::LINE_BYTES,
            deadline: Deadline::default(),
        }
    }
}

/// The rows of a search, best first. Each file is opened when its turn comes.
pub struct Rows<'a> {
    engine: &'a Engine,
    program: Program,
    plan: Plan,
    options: Options,
    ranked: Box<dyn Iterator<Item = FileId> + Send>,
    /// The candidates that were taken from `ranked` and tried ahead of their turn.
    ahead: VecDeque<FileId>,
    /// Scans that will be wanted again.
    kept: FxHashMap<BlobId, (Depth, Scan)>,
    /// How many more rows the caller is known to want.
    pub(crate) wanted: usize,
    /// How many of the files that were opened did not match.
    missed: usize,
    /// The candidates that have been neither passed nor folded.
    pub(crate) remaining: FileSet,
    /// How many files were opened.
    pub(crate) opened: usize,
    pub(crate) is_cut_short: bool,
}

impl Engine {
    pub fn rows(&self, query: &Query, options: &Options) -> Result<Rows<'_>> {
        let mut within = self.snapshot().no_files();
        for tree in self.trees_named(&options.trees)? {
            within.insert_range(tree.file_ids());
        }
        Rows::new(self, query, options, &within)
    }

    /// The lines of one file that the query's terms hit, whether or not all of it holds there.
    pub fn lines_matching(&self, query: &Query, file: File, options: &Options) -> Result<Row> {
        let mut rows = Rows::new(self, query, options, &self.snapshot().no_files())?;
        let scan = rows.open(file, rows.full_depth())?;
        rows.row(file, scan)
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.in_time(Self::next_row).transpose()
    }
}

impl<'a> Rows<'a> {
    fn new(engine: &'a Engine, query: &Query, options: &Options, within: &FileSet) -> Result<Self> {
        let program = Program::new(query, &Setting { engine, options })?;
        let plan = Plan::new(engine.snapshot(), &program, within, &options.deadline)?;
        let remaining = plan.bounds.maybe.clone();
        let by_path = || remaining.clone().into_ids();
        let ranked: Box<dyn Iterator<Item = FileId> + Send> = match options.order {
            Order::Relevance => Box::new(plan.ranked(engine.snapshot(), &program)),
            Order::Path => Box::new(by_path()),
            Order::Newest => Box::new(by_path().sorted_by_cached_key(|&file| {
                std::cmp::Reverse(engine.snapshot().file(file).modified())
            })),
        };
        Ok(Self {
            engine,
            program,
            plan,
            options: options.clone(),
            ranked,
            remaining,
            ahead: VecDeque::new(),
            kept: FxHashMap::default(),
            wanted: 0,
            missed: 0,
            opened: 0,
            is_cut_short: false,
        })
    }

    fn full_depth(&self) -> Depth {
        Depth::Lines { count: self.options.lines, bytes: self.options.line_bytes }
    }

    fn open(&mut self, file: File, depth: Depth) -> Result<Scan> {
        self.opened += 1;
        if let Some((kept_depth, scan)) = self.kept.remove(&file.blob_id())
            && (kept_depth == depth || kept_depth == self.full_depth())
        {
            return Ok(scan);
        }
        Scan::new(self.engine, &self.program, &self.plan, file, depth, &self.options.deadline)
    }

    fn row(&self, file: File, mut scan: Scan) -> Result<Row> {
        if !scan.lines.is_empty() && file.symbol_count() > 0 {
            label(&mut scan.lines, self.engine.analysis(file)?.as_ref());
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
                return Ok(Some(self.engine.snapshot().file(id)));
            }
        }
    }

    /// A file that the deadline interrupts ends the walk, and leaves no row.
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
            self.read_versions_ahead(file)?;
            let scan = self.open(file, self.full_depth())?;
            if self.holds(file, &scan) {
                self.wanted = self.wanted.saturating_sub(1);
                let copies = self.fold(file, &scan, self.full_depth())?;
                return Ok(Some(Row { copies, ..self.row(file, scan)? }));
            }
        }
        Ok(None)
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
                self.take_copies(file);
                return Ok(true);
            }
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
    pub(crate) fn known_remaining_rows(&self) -> Option<usize> {
        let snapshot = self.engine.snapshot();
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
            |id: FileId| self.program.root.holds(self.engine.snapshot().file(id), &scan.has_hit);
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
