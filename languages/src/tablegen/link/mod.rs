//! Evaluates TableGen far enough to know each named record, and the lines that make it.
//!
//! A *root* is a file that no other includes. Each is run with all that it includes, as
//! `llvm-tblgen` would run it, but a field is evaluated only if a name depends on it.

mod aliases;
mod evaluator;
mod fields;
mod operators;
mod statements;
mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bumpalo::Bump;
use concord_model::{Analysis, Flags, Kind, LineIndex, Name, Place, Result, Step, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits;
use crate::link::{Contribution, Graph, Linker, Unit};
use crate::tablegen::lexical::FAMILY;
use crate::tablegen::parse::tree::Statement;
use crate::tablegen::parse::{parse, taken_branches};
use evaluator::Evaluator;
use statements::{Files, Run};

/// A file's report lists this many of its faults, and counts the rest.
const LISTED_FAULTS: usize = 10;

/// The TableGen roots of one tree, each a unit of linking.
pub struct Roots<'a> {
    graph: &'a Graph<'a>,
    units: Vec<Unit>,
    /// The files that several roots include are parsed once.
    shared: FxHashMap<usize, Mutex<Option<Arc<[Statement]>>>>,
}

impl<'a> Roots<'a> {
    /// Finds the roots of `graph`.
    pub fn new(graph: &'a Graph<'a>) -> Self {
        let is_tablegen = |file: usize| graph.family(file) == FAMILY;
        let files: Vec<_> = graph.files().filter(|&file| is_tablegen(file)).collect();
        // A test that includes a target does not make that any less a root.
        let edges = files.iter().flat_map(|&file| {
            graph.includes(file).iter().flatten().map(move |&included| (file, included))
        });
        let included: FxHashSet<_> = edges
            .filter(|&(file, included)| graph.is_test(included) || !graph.is_test(file))
            .map(|(_, file)| file)
            .collect();
        let (mut units, mut reached, mut shared) =
            (Vec::new(), FxHashSet::default(), FxHashMap::default());
        // Files that include each other in a ring have no root, so the first is taken for one.
        let (others, roots): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| included.contains(file));
        for root in roots.into_iter().chain(others) {
            if included.contains(&root) && reached.contains(&root) {
                continue;
            }
            let inputs = graph.closure(vec![root], |_| true);
            for &file in &inputs {
                if !reached.insert(file) {
                    shared.insert(file, Mutex::default());
                }
            }
            units.push(Unit { inputs, context: Default::default() });
        }
        Self { graph, units, shared }
    }

    fn parsed(&self, file: usize) -> Result<Arc<[Statement]>> {
        let parse = || {
            let text = self.graph.contents.text(file)?;
            Ok(statements_of(if text.len() > limits::ANALYSIS_BYTES { "" } else { &text }).into())
        };
        let Some(shared) = self.shared.get(&file) else { return parse() };
        let mut shared = shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        Ok(match &*shared {
            Some(statements) => statements.clone(),
            None => shared.insert(parse()?).clone(),
        })
    }
}

impl Linker for Roots<'_> {
    fn units(&self) -> Vec<Unit> {
        self.units.clone()
    }

    fn run(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>> {
        let parsed =
            unit.inputs.iter().map(|&file| self.parsed(file)).collect::<Result<Vec<_>>>()?;
        let (arena, files) = (Bump::new(), UnitFiles { graph: self.graph, unit, parsed: &parsed });
        let mut run = Run::of_root(Evaluator::new(&arena), &files);
        // What a test's run makes of the files that it borrows is of no interest.
        let is_wanted = |file: usize| {
            self.graph.is_test(unit.inputs[file]) || !self.graph.is_test(unit.inputs[0])
        };
        let mut analyses: BTreeMap<usize, Analysis> = BTreeMap::new();
        for &(record, place) in &run.records {
            let mut steps: Vec<_> = [place]
                .into_iter()
                .chain(std::iter::successors(record.defm, |defm| defm.outer).map(|defm| defm.place))
                .collect();
            steps.reverse();
            let (top_file, Place { line: top_line, .. }) = steps[0];
            if !is_wanted(top_file) {
                continue;
            }
            run.evaluator.renew_allowance();
            let names = aliases::names(&mut run.evaluator, record).unwrap_or_else(|fault| {
                run.faults.entry((top_file, top_line)).or_insert(fault.cause);
                vec![record.name.into()]
            });
            let digest = self.graph.contents.digest(unit.inputs[top_file]);
            let origin = u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
                .wrapping_add(top_line);
            let spellings: Vec<Name> =
                names.iter().filter(|_| names.len() > 1).map(Name::from).collect();
            for (depth, (file, place)) in (0..=u8::MAX).zip(steps) {
                let step = || Some(Box::new(Step { origin, depth, spellings: spellings.clone() }));
                let symbols = names
                    .iter()
                    .enumerate()
                    .map(|(index, name)| Symbol { step: step(), ..symbol(name, place, index > 0) });
                analyses.entry(file).or_default().symbols.extend(symbols);
            }
        }
        for (&(file, line), cause) in run.faults.iter().filter(|&(&(file, _), _)| is_wanted(file)) {
            analyses.entry(file).or_default().problems.push(format!("line {line}: {cause}"));
        }
        for problems in analyses
            .values_mut()
            .map(|analysis| &mut analysis.problems)
            .filter(|problems| problems.len() > LISTED_FAULTS)
        {
            let rest = problems.drain(LISTED_FAULTS..).count();
            problems.push(format!("{rest} more lines could not be evaluated"));
        }
        Ok(analyses
            .into_iter()
            .map(|(file, analysis)| (file, Contribution { is_whole: false, analysis }))
            .collect())
    }
}

fn statements_of(text: &str) -> Vec<Statement> {
    parse(&taken_branches(text), &LineIndex::new(text))
}

fn symbol(qualified: &str, place: Place, is_alias: bool) -> Symbol {
    let (namespace, name) = qualified.rsplit_once("::").unwrap_or(("", qualified));
    let flags = if is_alias { Flags::PASTED | Flags::ALIAS } else { Flags::PASTED };
    let qualifier =
        if namespace.is_empty() { Name::default() } else { Name::from("::") + namespace };
    Symbol { flags, qualifier, ..Symbol::definition(name, Kind::Record, place) }
}

struct UnitFiles<'a> {
    graph: &'a Graph<'a>,
    unit: &'a Unit,
    parsed: &'a [Arc<[Statement]>],
}

impl<'a> Files<'a> for UnitFiles<'a> {
    fn statements(&self, file: usize) -> &'a [Statement] {
        &self.parsed[file]
    }

    fn included(&self, file: usize, line: u32) -> Option<usize> {
        let included = self.graph.included_at(self.unit.inputs[file], line)?;
        self.unit.inputs.iter().position(|&input| input == included)
    }
}

/// Evaluates one text, in which every include means that text again.
#[cfg(feature = "fuzzing")]
pub fn evaluate_alone(text: &str) {
    struct Alone<'a>(&'a [Statement]);

    impl<'a> Files<'a> for Alone<'a> {
        fn statements(&self, _: usize) -> &'a [Statement] {
            self.0
        }

        fn included(&self, _: usize, _: u32) -> Option<usize> {
            Some(0)
        }
    }

    let (statements, arena) = (statements_of(text), Bump::new());
    let files = Alone(&statements);
    let mut run = Run::of_root(Evaluator::new(&arena), &files);
    for &(record, _) in &run.records {
        _ = aliases::names(&mut run.evaluator, record);
    }
}
