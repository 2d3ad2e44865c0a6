//! The making of one answer, in which a fault costs only the part that it is in.

use crate::evaluate::{Evaluated, Gap, Location, Text};
use crate::limits::TABLEGEN_SHOWN_BYTES;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::Outcome;
use crate::tablegen::link::print::Purpose;
use crate::tablegen::link::values::Value;

/// The other files of this folder add the parts of an answer to it.
pub struct Showing<'s, 'a> {
    pub evaluator: &'s mut Evaluator<'a>,
    pub gaps: Vec<Gap>,
    /// How many more bytes of values the answer may hold.
    room: usize,
}

impl<'s, 'a> Showing<'s, 'a> {
    /// An answer with nothing in it.
    pub fn new(evaluator: &'s mut Evaluator<'a>) -> Self {
        Self { evaluator, gaps: Vec::new(), room: TABLEGEN_SHOWN_BYTES }
    }

    /// Runs `step` with the quota of a statement.
    pub fn alone<T>(
        &mut self,
        step: impl FnOnce(&mut Evaluator<'a>) -> Outcome<T>,
    ) -> Result<T, String> {
        self.evaluator.arena.start_statement();
        step(self.evaluator).map_err(|fault| fault.cause)
    }

    /// The same, where a fault leaves a gap at `location` and nothing else.
    pub fn or_gap<T: Default>(
        &mut self,
        location: Location,
        step: impl FnOnce(&mut Evaluator<'a>) -> Outcome<T>,
    ) -> T {
        self.alone(step).unwrap_or_else(|cause| {
            self.gaps.push(Gap { location, cause });
            T::default()
        })
    }

    /// The text of `value`, if there is room for it.
    pub fn text(&mut self, value: Value<'a>) -> Evaluated {
        let purpose = Purpose::Reader(self.room);
        let text = self.alone(|evaluator| {
            let printed = evaluator.printed(value, purpose)?;
            let records = printed.records.into_iter();
            let records = records.map(|(range, record)| (range, record.steps()[0])).collect();
            Ok(Text { text: printed.text, records })
        })?;
        self.room = self.room.saturating_sub(text.text.len());
        Ok(text)
    }
}
