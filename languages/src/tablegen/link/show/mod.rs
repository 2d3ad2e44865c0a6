//! Runs a root on request, and shows its records: their fields, encodings and patterns.

mod encoding;
mod fields;
mod patterns;
mod showing;

use bumpalo::Bump;
use concord_model::{Budget, OutOfTime};

use super::arena::Arena;
use super::evaluator::Evaluator;
use super::files::{File, Files, Parsed};
use super::statements::Run;
use super::values::Record;
use crate::evaluate::{self, Input, Question, Records};
use crate::limits::ANALYSIS_BYTES;
use patterns::Patterns;
use showing::Showing;

/// About what a byte of text takes once it is parsed, and the most that it takes meanwhile.
const PARSED_BYTES: usize = 10;
const PARSING_BYTES: usize = 32;

/// A root that has been run.
struct Root<'a> {
    evaluator: Evaluator<'a>,
    patterns: Patterns<'a>,
    parsed_bytes: usize,
}

/// See [`evaluate::Evaluate`].
pub fn evaluate(
    inputs: Vec<Input>,
    budget: &Budget,
    ask: &mut dyn FnMut(&mut dyn Records),
) -> Result<(), OutOfTime> {
    let parsed_bytes = inputs.iter().map(|input| PARSED_BYTES * input.text.len()).sum();
    let files = inputs.into_iter().map(|input| parsed(input, budget));
    let (files, memory) = (Files(files.collect::<Result<_, _>>()?), Bump::new());
    let mut evaluator = Evaluator::new(Arena::new(&memory));
    evaluator.is_for_reader = true;
    evaluator.arena.start_request(budget);
    let Run { mut evaluator, faults, .. } = Run::with_anonymous(evaluator, &files);
    let patterns = Patterns::find(&mut evaluator, faults, budget)?;
    budget.check()?;
    ask(&mut Root { evaluator, patterns, parsed_bytes });
    Ok(())
}

fn parsed(Input { text, includes }: Input, budget: &Budget) -> Result<File, OutOfTime> {
    // Linking passed over a file that is too large, and left a note on it.
    let text = if text.len() > ANALYSIS_BYTES { "" } else { &text };
    drop(budget.reserve(PARSING_BYTES * text.len())?);
    let includes = includes.into_iter().collect();
    // No symbols are wanted, which spares the work on their names.
    Ok(File { parsed: Parsed::new(text).into(), includes, is_wanted: false })
}

impl Records for Root<'_> {
    fn record(
        &mut self,
        question: &Question,
        budget: &Budget,
    ) -> Result<Option<evaluate::Record>, OutOfTime> {
        let is_asked = |record: &&Record| {
            // What stands before a `::` in a record's name is taken for its namespace.
            let namespace = record.name.strip_suffix(question.name.as_str());
            namespace.is_some_and(|namespace| namespace.is_empty() || namespace.ends_with("::"))
                && record.steps()[0] == question.origin
        };
        let Some(record) = self.evaluator.defs.iter().copied().find(is_asked) else {
            return Ok(None);
        };
        self.evaluator.arena.start_request(budget);
        let mut showing = Showing::new(&mut self.evaluator);
        let fields = showing.fields(record);
        let encoding = showing.encoding(record);
        let (patterns, pattern_count) =
            showing.patterns(record, &self.patterns, question.patterns.clone());
        let gaps = showing.gaps;
        budget.check()?;
        Ok(Some(evaluate::Record { fields, encoding, patterns, pattern_count, gaps }))
    }

    fn bytes(&self) -> usize {
        self.parsed_bytes + self.evaluator.bytes() + self.patterns.bytes()
    }
}
