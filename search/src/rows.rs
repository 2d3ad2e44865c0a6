//! Walks the ranked candidates, keeps those that match, and folds copies into them.

use std::collections::VecDeque;

use concord_indexer::{File, FileId, FileSet};
use itertools::Itertools;

use crate::plan::Plan;
use crate::program::{Program, Reach, Setting};
use crate::scan::{Depth, Scan, label};
use crate::{Copy, Deadline, Engine, Error, Query, Result, Row, cores, limits};

/// Files are tried ahead of their turn, in batches within these sizes, once most have failed.
const FILES_AHEAD: std::ops::Range<usize> = 8..2048;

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
        within.set_range(.., options.trees.is_empty());
        for name in &options.trees {
            let files = self.tree(name)?.file_ids();
            within.insert_range(files.start as usize..files.end as usize);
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
        let plan = Plan::new(engine.snapshot(), &program, within)?;
        let remaining = plan.bounds.maybe.clone();
        let by_path = || remaining.clone().into_ones().map(|file| file as FileId);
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
            if self.remaining[id as usize] {
                if self.is_cut_short || self.options.deadline.has_passed() {
                    return Err(Error::OutOfTime);
                }
                self.remaining.remove(id as usize);
                return Ok(Some(self.engine.snapshot().file(id)));
            }
        }
    }

    /// Rules out the next files on all cores. What this may waste is a quarter of what was spent.
    fn try_ahead(&mut self) -> Result<()> {
        let count = (self.missed / 4).min(FILES_AHEAD.end);
        let is_sparse = count >= FILES_AHEAD.start && 4 * self.missed > 3 * self.opened;
        if !is_sparse || self.program.reach() != Reach::Text {
            return Ok(());
        }
        let Self { engine, program, plan, options, remaining, .. } = self;
        self.ahead.extend(self.ranked.by_ref().filter(|&id| remaining[id as usize]).take(count));
        let files = self.ahead.iter().map(|&id| engine.snapshot().file(id));
        let files = files.unique_by(File::blob_id).collect_vec();
        let scan = |&file: &File| {
            Scan::new(engine, program, plan, file, Depth::Verdict, &options.deadline)
        };
        for (scan, file) in cores::map(&files, scan).into_iter().zip(files) {
            self.opened += 1;
            self.holds(file, &scan?);
        }
        Ok(())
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
            let scan = self.open(file, self.full_depth())?;
            if self.holds(file, &scan) {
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

    /// The files that a scan of `file` also speaks for. What a name means depends on the file's
    /// place, but text is the same in every copy.
    fn twins(&self, file: File<'a>) -> impl Iterator<Item = FileId> + use<'a> {
        let (snapshot, reach) = (self.engine.snapshot(), self.program.reach());
        snapshot.copies(file.blob_id()).filter(move |&id| match reach {
            Reach::Text => true,
            Reach::Symbols => snapshot.file(id).symbols_id() == file.symbols_id(),
            Reach::Tree => id == file.id,
        })
    }

    /// Whether the index shows that `file` and all its remaining copies match.
    fn is_settled(&self, file: File<'a>) -> bool {
        let mut copies = self.twins(file).map(|id| id as usize);
        let sure = &self.plan.bounds.sure;
        sure[file.id as usize] && copies.all(|id| sure[id] || !self.remaining[id])
    }

    /// How many rows remain, if that can be told without opening a file.
    pub(crate) fn known_remaining_rows(&self) -> Option<usize> {
        let snapshot = self.engine.snapshot();
        match self.options.fold {
            _ if self.is_cut_short || !self.remaining.is_subset(&self.plan.bounds.sure) => None,
            Fold::Off => Some(self.remaining.count_ones(..)),
            _ if self.folds_similar() || self.program.reach() != Reach::Text => None,
            Fold::Similar | Fold::Identical => {
                let mut blobs = snapshot.no_blobs();
                blobs.extend(
                    self.remaining.ones().map(|file| snapshot.blob_of(file as FileId) as usize),
                );
                Some(blobs.count_ones(..))
            }
        }
    }

    /// Whether the query holds of `file`. Copies of it that fail too are dropped, unopened.
    fn holds(&mut self, file: File<'a>, scan: &Scan) -> bool {
        let holds =
            |id: FileId| self.program.root.holds(self.engine.snapshot().file(id), &scan.has_hit);
        for copy in self.twins(file) {
            if self.remaining[copy as usize]
                && !self.plan.bounds.sure[copy as usize]
                && !holds(copy)
            {
                self.remaining.remove(copy as usize);
            }
        }
        let holds = holds(file.id);
        self.missed += usize::from(!holds);
        holds
    }

    /// Takes the remaining twins of `file` out of the walk, unless folding is off.
    fn take_copies(&mut self, file: File<'a>) -> Vec<FileId> {
        let copies = self.twins(file).filter(|_| self.options.fold != Fold::Off);
        let taken = copies.filter(|&id| self.remaining[id as usize]).collect_vec();
        taken.iter().for_each(|&id| self.remaining.remove(id as usize));
        taken
    }

    /// With no lines to compare, only identical files fold.
    fn folds_similar(&self) -> bool {
        self.options.fold == Fold::Similar && self.program.terms.iter().any(|term| term.is_shown)
    }

    /// The files that fold into `file` if their hits read the same: its versions, and its copies
    /// that are no twins.
    fn similar_candidates(&self, file: File<'a>) -> impl Iterator<Item = File<'a>> {
        let snapshot = self.engine.snapshot();
        let namesakes = self.folds_similar().then(|| snapshot.namesakes(file.id));
        let remaining = namesakes.into_iter().flatten().filter(|&id| self.remaining[id as usize]);
        let versions = remaining
            .map(|id| snapshot.file(id))
            .filter(move |other| other.blob_id() != file.blob_id() && is_same_file(file, *other));
        let may_differ = self.options.fold != Fold::Off && self.program.reach() != Reach::Text;
        let copies = may_differ.then(|| snapshot.copies(file.blob_id())).into_iter().flatten();
        versions.chain(copies.filter(|&id| self.remaining[id as usize]).map(|id| snapshot.file(id)))
    }

    fn fold(&mut self, file: File<'a>, scan: &Scan, depth: Depth) -> Result<Vec<Copy>> {
        let numbers = |scan: &Scan| scan.lines.iter().map(|line| line.line).collect_vec();
        let identical = self.take_copies(file);
        let mut copies = identical.into_iter().map(|id| (id, numbers(scan))).collect_vec();
        let similar = self.similar_candidates(file).filter(|_| scan.total_lines > 0);
        let mut scanned = Vec::new();
        for other in similar.collect_vec() {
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
            }
        }
        copies.sort();
        let copy = |(id, lines)| {
            let copy = self.engine.snapshot().file(id);
            Copy {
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
