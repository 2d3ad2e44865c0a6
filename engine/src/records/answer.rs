//! A record as the fronts get it.

use std::ops::Range;

pub use concord_languages::evaluate::BitKind;
use concord_model::Name;
use serde::{Serialize, Serializer};

use crate::xref::sites::{Location, Site};

/// A record's final fields, with its encoding and the patterns that select it.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Record {
    pub tree: String,
    /// The path of the file that was run, with all that it includes.
    pub root: String,
    /// Those that were set come first. Otherwise they are in the order of their declarations.
    pub fields: Vec<RecordField>,
    /// The most significant bits are first. Empty unless it is an instruction that has one.
    pub encoding: Vec<BitField>,
    /// One page of them.
    pub patterns: Vec<Pattern>,
    pub total_patterns: usize,
    /// Where the next page of patterns starts.
    pub next_offset: Option<usize>,
    /// Why fields or patterns may be missing.
    pub gaps: Vec<Gap>,
    /// There are no gaps, and every value was evaluated.
    pub complete: bool,
}

/// A value as `llvm-tblgen` prints it. In JSON it is that text.
pub struct ValueText {
    pub text: String,
    /// Where it names other records, each with the place that makes it.
    pub records: Vec<(Range<usize>, Location)>,
}

impl Serialize for ValueText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

/// One field of a record.
#[derive(Serialize, utoipa::ToSchema)]
pub struct RecordField {
    #[schema(value_type = String)]
    pub name: Name,
    /// Empty if its declaration is missing.
    #[serde(rename = "type")]
    pub ty: String,
    /// Null if it could not be evaluated.
    #[schema(value_type = Option<String>)]
    pub value: Option<ValueText>,
    /// Why it could not be evaluated.
    pub error: Option<String>,
    /// It has the value that it was declared with, and no argument has a say in that.
    #[serde(rename = "default")]
    pub is_default: bool,
    /// Where it was last set.
    pub site: Site,
}

/// Neighbouring bits of an encoding that one line sets, and that are of one kind.
#[derive(Serialize, utoipa::ToSchema)]
pub struct BitField {
    pub high: usize,
    pub low: usize,
    /// `fixed`, `operand` or `unset`.
    #[schema(value_type = String)]
    pub kind: BitKind,
    /// `0110`, `rd{4-0}` or `??`.
    pub value: String,
    /// The argument or field that fixed bits are taken from.
    #[schema(value_type = Option<String>)]
    pub name: Option<Name>,
    pub site: Site,
}

/// A pattern that selects an instruction.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Pattern {
    /// What it matches.
    #[schema(value_type = Option<String>)]
    pub source: Option<ValueText>,
    /// What it gives.
    #[schema(value_type = Option<String>)]
    pub result: Option<ValueText>,
    /// When it applies. Null if it always does.
    #[schema(value_type = Option<String>)]
    pub predicates: Option<ValueText>,
    /// Why one of those three could not be evaluated, and is null.
    pub error: Option<String>,
    /// It is written so that it never matches.
    #[serde(rename = "disabled")]
    pub is_disabled: bool,
    /// The statements that make it, outermost first.
    pub sites: Vec<Site>,
}

/// Something that could not be evaluated, and that may have had a say in an answer.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Gap {
    pub cause: String,
    pub site: Site,
}
