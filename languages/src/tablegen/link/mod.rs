//! Evaluates TableGen far enough to know each named record, and the lines that make it.
//!
//! A *root* is a file that no other includes. Each is run with all that it includes, as
//! `llvm-tblgen` would run it, but a field is evaluated only if a name depends on it. `show` runs
//! a root again on request, for all the fields of one record.

mod arena;
mod bits;
mod classes;
mod evaluator;
mod fault;
mod fields;
mod files;
mod generate;
mod operators;
mod print;
mod roots;
mod show;
mod statements;
mod symbols;
mod types;
mod values;

use std::collections::BTreeMap;

use bumpalo::Bump;
use concord_model::{Analysis, Flags, Kind, Result, Role, Symbol};
use itertools::Itertools;

use super::rules::{BUILT_IN, Rule};
use crate::link::{Contribution, Linker, Unit};
use arena::Arena;
use evaluator::Evaluator;
use generate::generate;
pub use roots::Roots;
pub use show::evaluate;
use statements::Run;
use symbols::Made;

/// A file's report lists this many of its faults, and counts the rest.
const LISTED_FAULTS: usize = 10;

impl Linker for Roots<'_> {
    fn units(&self) -> Vec<Unit> {
        self.units.clone()
    }

    fn adopted(&self) -> &[usize] {
        &self.adopted
    }

    fn run(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>> {
        let (files, memory) = (self.files(unit)?, Bump::new());
        let rules = self.rules.iter().chain(&*BUILT_IN).collect_vec();
        let (run, records) = run_with_rules(&files, &memory, &rules);
        let mut analyses: BTreeMap<usize, Analysis> = BTreeMap::new();
        for record in records {
            let (top_file, top) = record.steps[0];
            let digest = self.graph.contents.digest(unit.inputs[top_file]);
            let origin = u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
                .wrapping_add(top.line);
            for (file, symbol) in record.symbols(origin) {
                analyses.entry(file).or_default().symbols.push(symbol);
            }
        }
        for &(file, name) in run.announced.iter().filter(|&&(file, _)| files.is_wanted(file)) {
            let class = Symbol::definition(name.text.clone(), Kind::Class, name.place);
            let class = Symbol { role: Role::Declaration, flags: Flags::PASTED, ..class };
            analyses.entry(file).or_default().symbols.push(class);
        }
        for (&(file, line), cause) in &run.faults {
            if files.is_wanted(file) {
                analyses.entry(file).or_default().problems.push(format!("line {line}: {cause}"));
            }
        }
        let contribution = |(file, mut analysis): (usize, Analysis)| {
            if analysis.problems.len() > LISTED_FAULTS {
                let rest = analysis.problems.drain(LISTED_FAULTS..).count();
                analysis.problems.push(format!("{rest} more lines could not be evaluated"));
            }
            (file, Contribution { is_whole: false, analysis })
        };
        Ok(analyses.into_iter().map(contribution).collect())
    }
}

fn run_with_rules<'a>(
    files: &'a files::Files,
    memory: &'a Bump,
    rules: &[&'a Rule],
) -> (Run<'a>, Vec<Made>) {
    let anonymous =
        rules.iter().filter(|rule| rule.anonymous).flat_map(|rule| rule.classes.clone());
    let mut run = Run::of_root(Evaluator::new(Arena::new(memory)), files, anonymous.collect());
    let made = generate(&mut run.evaluator, files, &run.records, rules, &mut run.faults);
    (run, made)
}

/// Evaluates one text, in which every include means that text again.
#[cfg(feature = "fuzzing")]
pub fn evaluate_alone(text: &str) {
    let written = super::outline::analyse(text).needs.includes;
    let includes = written.into_iter().map(|include| (include.target, 0)).collect();
    let file = files::File { parsed: files::Parsed::new(text).into(), includes, is_wanted: true };
    let (files, memory) = (files::Files(vec![file]), Bump::new());
    run_with_rules(&files, &memory, &BUILT_IN.iter().collect_vec());
}
