//! Finds the patterns that select each instruction.
//!
//! Most patterns have no name, and many reach their instruction by `!cast`. So the results of all
//! are evaluated once, and the rest of a pattern only when it is shown. The names of classes and
//! fields are those of LLVM's `TargetSelectionDAG.td`.

use std::collections::BTreeMap;
use std::ops::Range;

use concord_model::{Budget, OutOfTime, Place};
use rustc_hash::FxHashMap;

use super::showing::Showing;
use crate::evaluate::{Evaluated, Gap, Pattern};
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::Outcome;
use crate::tablegen::link::values::{Record, Value};
use crate::tablegen::parse::tree::id;

/// An answer lists this many of the faults that may hide patterns, and counts the rest.
const LISTED_FAULTS: usize = 5;

/// The patterns of a root.
pub struct Patterns<'a> {
    /// By the instructions in their results, in the order that they are made in.
    selecting: FxHashMap<&'a Record<'a>, Vec<&'a Record<'a>>>,
    /// The first fault of each line that could not be evaluated, by file.
    faults: BTreeMap<(usize, u32), String>,
}

impl<'a> Patterns<'a> {
    /// Those among the `def`s that have run. `faults` are those of the run.
    pub fn find(
        evaluator: &mut Evaluator<'a>,
        faults: BTreeMap<(usize, u32), String>,
        budget: &Budget,
    ) -> Result<Self, OutOfTime> {
        let (mut patterns, mut pace) =
            (Self { selecting: Default::default(), faults }, budget.pace());
        if !evaluator.classes.contains_key(&id("Instruction")) {
            return Ok(patterns);
        }
        evaluator.arena.start_request(budget);
        for index in 0..evaluator.defs.len() {
            pace.step()?;
            evaluator.arena.start_statement();
            let record = evaluator.defs[index];
            if let Err(fault) = patterns.add(evaluator, record) {
                let (file, place) = record.steps()[0];
                patterns.faults.entry((file, place.line)).or_insert(fault.cause);
            }
        }
        Ok(patterns)
    }

    fn add(&mut self, evaluator: &mut Evaluator<'a>, record: &'a Record<'a>) -> Outcome<()> {
        if !evaluator.is_a(record, id("Pattern"))? {
            return Ok(());
        }
        let Some(results) = evaluator.optional_field(record, id("ResultInstrs"))? else {
            return Ok(());
        };
        evaluator.for_each_operator(results, &mut |evaluator, operator| {
            if evaluator.is_a(operator, id("Instruction"))? {
                let patterns = self.selecting.entry(operator).or_default();
                if patterns.last() != Some(&record) {
                    evaluator.arena.hold(size_of::<&Record>())?;
                    patterns.push(record);
                }
            }
            Ok(())
        })
    }

    /// About how much memory they hold.
    pub fn bytes(&self) -> usize {
        self.selecting.values().map(|list| size_of_val(list) + size_of_val(&list[..])).sum()
    }
}

impl<'a> Evaluator<'a> {
    /// Visits the operators of the dags in `value`, and of the fragments that those stand for.
    fn for_each_operator(
        &mut self,
        value: Value<'a>,
        visit: &mut impl FnMut(&mut Self, &'a Record<'a>) -> Outcome<()>,
    ) -> Outcome<()> {
        self.nested(|this| match value {
            Value::List(items) => {
                items.iter().try_for_each(|&item| this.for_each_operator(item, visit))
            }
            Value::Dag(parts) => {
                if let Value::Record(operator) = parts[0].value {
                    visit(this, operator)?;
                    if this.is_a(operator, id("PatFrags"))?
                        && let Some(fragments) = this.optional_field(operator, id("Fragments"))?
                    {
                        this.for_each_operator(fragments, visit)?;
                    }
                }
                parts[1..].iter().try_for_each(|part| this.for_each_operator(part.value, visit))
            }
            _ => Ok(()),
        })
    }

    /// Whether `source` holds `null_frag`, with which a multiclass's user switches a pattern off.
    fn is_disabled(&mut self, source: Value<'a>) -> Outcome<bool> {
        let mut is_disabled = false;
        self.for_each_operator(source, &mut |_, operator| {
            is_disabled |= operator.name == "null_frag";
            Ok(())
        })?;
        Ok(is_disabled)
    }
}

/// A list of one stands for its element.
fn unwrapped(value: Value) -> Value {
    if let Value::List(&[only]) = value { only } else { value }
}

fn is_nothing(value: &Value) -> bool {
    matches!(value, Value::Unset | Value::List([]))
}

impl<'a> Showing<'_, 'a> {
    /// The `wanted` ones of the patterns that select `record`, and how many there are in all. Its
    /// own is first.
    pub fn patterns(
        &mut self,
        record: &'a Record<'a>,
        all: &Patterns<'a>,
        wanted: Range<usize>,
    ) -> (Vec<Pattern>, usize) {
        if !self.or_gap(record.steps()[0], |evaluator| evaluator.is_a(record, id("Instruction"))) {
            return (Vec::new(), 0);
        }
        self.add_faults(&all.faults);
        let own = self.value_of(record, "Pattern").is_ok_and(|value| !is_nothing(&value));
        let others = all.selecting.get(record).map_or(&[][..], Vec::as_slice);
        let patterns = own.then_some(&record).into_iter().chain(others);
        let shown = patterns.skip(wanted.start).take(wanted.len());
        let shown = shown.map(|&pattern| self.pattern(pattern, pattern == record)).collect();
        (shown, usize::from(own) + others.len())
    }

    fn add_faults(&mut self, faults: &BTreeMap<(usize, u32), String>) {
        for (index, (&(file, line), cause)) in faults.iter().enumerate().take(LISTED_FAULTS + 1) {
            let location = (file, Place::new(line, 1));
            let cause = match faults.len() - index {
                rest @ 2.. if index == LISTED_FAULTS => {
                    format!("patterns may be missing: {rest} more lines from here on have faults")
                }
                _ => format!("patterns may be missing: {cause}"),
            };
            self.gaps.push(Gap { location, cause });
        }
    }

    /// Unset if `record` has no such field.
    fn value_of(&mut self, record: &'a Record<'a>, field: &str) -> Result<Value<'a>, String> {
        let value = self.alone(|evaluator| evaluator.optional_field(record, id(field)))?;
        Ok(value.unwrap_or(Value::Unset))
    }

    fn unwrapped_text(&mut self, value: Result<Value<'a>, String>) -> Evaluated {
        self.text(unwrapped(value?))
    }

    fn pattern(&mut self, record: &'a Record<'a>, is_own: bool) -> Pattern {
        let source = self.value_of(record, if is_own { "Pattern" } else { "PatternToMatch" });
        let result =
            if is_own { Ok(Value::Record(record)) } else { self.value_of(record, "ResultInstrs") };
        let predicates = self.value_of(record, "Predicates");
        let is_disabled =
            source.clone().and_then(|source| self.alone(|evaluator| evaluator.is_disabled(source)));
        Pattern {
            source: self.unwrapped_text(source),
            result: self.unwrapped_text(result),
            predicates: (!predicates.as_ref().is_ok_and(is_nothing))
                .then(|| self.text(predicates?)),
            is_disabled: is_disabled.unwrap_or(false),
            steps: record.steps(),
        }
    }
}
