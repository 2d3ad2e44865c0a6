//! What a language needs to work out a record's fields on request, and what it answers.
//!
//! Linking keeps only the names of records. Their values come from running a root file again.

use std::ops::Range;

use concord_model::{Budget, Name, OutOfTime, Place};

/// A root file, or one of the files that it reads.
pub struct Input {
    pub text: String,
    /// The input that each of its includes means, by the path that is written.
    pub includes: Vec<(Name, usize)>,
}

/// A file among the inputs, and a line and column in it.
pub type Location = (usize, Place);

/// Runs the first of `inputs`, and lends its records to `ask`. It must be called on a thread with
/// [`crate::link::STACK_BYTES`] of stack.
pub type Evaluate = fn(
    inputs: Vec<Input>,
    budget: &Budget,
    ask: &mut dyn FnMut(&mut dyn Records),
) -> Result<(), OutOfTime>;

/// The records of a root that has been run. Each is worked out when it is asked for.
pub trait Records {
    /// `None` if this root does not make the record.
    fn record(&mut self, question: &Question, budget: &Budget)
    -> Result<Option<Record>, OutOfTime>;

    /// About how much memory they hold. It grows with each answer.
    fn bytes(&self) -> usize;
}

/// Which record is wanted.
#[derive(Clone)]
pub struct Question {
    /// Without its namespace.
    pub name: Name,
    /// Of the outermost statement that makes it.
    pub origin: Location,
    /// Which of its patterns are wanted.
    pub patterns: Range<usize>,
}

/// All that is known of a record once its root has been run.
pub struct Record {
    /// In the order of their declarations.
    pub fields: Vec<Field>,
    /// The most significant bits are first. Empty unless it is an instruction that has one.
    pub encoding: Vec<BitField>,
    /// Those that were asked for.
    pub patterns: Vec<Pattern>,
    pub pattern_count: usize,
    /// Why fields or patterns may be missing.
    pub gaps: Vec<Gap>,
}

/// A value's text, or why it could not be evaluated.
pub type Evaluated = Result<Text, String>;

/// A value, as the language's own tools print it.
pub struct Text {
    pub text: String,
    /// Where it names other records, each with the outermost statement that makes it.
    pub records: Vec<(Range<usize>, Location)>,
}

/// One field of a record.
pub struct Field {
    pub name: Name,
    /// Empty if its declaration is missing.
    pub ty: String,
    pub value: Evaluated,
    /// Where it was last set.
    pub location: Location,
    /// It has the value that it was declared with, and no argument has a say in that.
    pub is_default: bool,
}

/// Neighbouring bits of an encoding that one line sets, and that are of one kind.
pub struct BitField {
    pub high: usize,
    pub low: usize,
    pub kind: BitKind,
    /// `0110`, `rd{4-0}` or `??`.
    pub value: String,
    /// The argument or field that fixed bits are taken from.
    pub name: Option<Name>,
    pub location: Location,
}

/// What the bits of a [`BitField`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum BitKind {
    Fixed,
    Operand,
    Unset,
}

/// A pattern that selects an instruction.
pub struct Pattern {
    /// What it matches.
    pub source: Evaluated,
    /// What it gives.
    pub result: Evaluated,
    /// When it applies, unless it always does.
    pub predicates: Option<Evaluated>,
    /// It is written so that it never matches.
    pub is_disabled: bool,
    /// The statements that make it, outermost first.
    pub steps: Vec<Location>,
}

/// Something that could not be evaluated, and that may have had a say in an answer.
pub struct Gap {
    pub location: Location,
    pub cause: String,
}
