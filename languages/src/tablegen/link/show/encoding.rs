//! Cuts an instruction's encoding into bit fields.

use concord_model::Name;
use itertools::Itertools;

use super::showing::Showing;
use crate::evaluate::{BitField, BitKind};
use crate::limits::TABLEGEN_ENCODING_BITS;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::Outcome;
use crate::tablegen::link::values::{Assignment, Bit, Record, Value};
use crate::tablegen::parse::tree::{Expr, ItemKind, id};

/// The field that LLVM's encoders and disassemblers are generated from.
const ENCODING: &str = "Inst";

/// One bit of an encoding.
#[derive(Clone, Copy)]
struct Placed<'a> {
    index: usize,
    bit: Bit<'a>,
    setter: Assignment<'a>,
}

impl<'a> Showing<'_, 'a> {
    /// Empty if `record` has no encoding, or none of its bits is set.
    pub fn encoding(&mut self, record: &'a Record<'a>) -> Vec<BitField> {
        // A fault is that of the field, which tells of it.
        let mut bits = self.alone(|evaluator| evaluator.placed_bits(record)).unwrap_or_default();
        if let Some(&Placed { index: top, .. }) = bits.first()
            && self.alone(Evaluator::reverses_encodings) == Ok(true)
        {
            bits.reverse();
            bits.iter_mut().for_each(|placed| placed.index = top - placed.index);
        }
        bits.chunk_by(are_one_field).map(bit_field).collect()
    }
}

impl<'a> Evaluator<'a> {
    /// Whether the root's target numbers its bits from the most significant, as PowerPC does.
    fn reverses_encodings(&mut self) -> Outcome<bool> {
        let Some(target) = self.last_of(id("Target"))? else { return Ok(false) };
        let Some(Value::Record(set)) = self.optional_field(target, id("InstructionSet"))? else {
            return Ok(false);
        };
        let flag = self.optional_field(set, id("isLittleEndianEncoding"))?;
        Ok(matches!(flag.map(Value::as_number), Some(Value::Int(1))))
    }

    /// The highest is first.
    fn placed_bits(&mut self, record: &'a Record<'a>) -> Outcome<Vec<Placed<'a>>> {
        let bits = match self.optional_field(record, id(ENCODING))? {
            Some(Value::Bits(bits)) if bits.each.len() <= TABLEGEN_ENCODING_BITS => bits.each,
            _ => &[],
        };
        if bits.iter().all(|&bit| bit == Bit::Unset) {
            return Ok(Vec::new());
        }
        let mut setters = vec![None; bits.len()];
        for assignment in self.assignments(record, id(ENCODING))?.into_iter().rev() {
            let ItemKind::LetBits(indexes) = &assignment.item.kind else {
                setters.fill(Some(assignment));
                continue;
            };
            for index in self.value(indexes, assignment.scope)?.list()? {
                if let Some(setter) = setters.get_mut(index.int()? as usize) {
                    *setter = Some(assignment);
                }
            }
        }
        let placed =
            |index: usize| Some(Placed { index, bit: bits[index], setter: setters[index]? });
        Ok((0..bits.len()).rev().filter_map(placed).collect())
    }
}

fn are_one_field(high: &Placed, low: &Placed) -> bool {
    std::ptr::eq(high.setter.item, low.setter.item)
        && match (high.bit, low.bit) {
            (Bit::Known(_), Bit::Known(_)) | (Bit::Unset, Bit::Unset) => true,
            (Bit::Of(a, high), Bit::Of(b, low)) => a == b && high == low + 1,
            _ => false,
        }
}

fn bit_field(bits: &[Placed]) -> BitField {
    let (high, low) = (bits[0], bits[bits.len() - 1]);
    let each = || bits.iter().map(|placed| placed.bit).join("");
    let (kind, value) = match (high.bit, low.bit) {
        (Bit::Known(_), _) => (BitKind::Fixed, each()),
        (Bit::Unset, _) => (BitKind::Unset, each()),
        (Bit::Of(field, high), Bit::Of(_, low)) if high > low => {
            (BitKind::Operand, format!("{field}{{{high}-{low}}}"))
        }
        _ => (BitKind::Operand, each()),
    };
    let name = source_name(&high.setter.item.value).filter(|_| kind == BitKind::Fixed);
    BitField {
        high: high.index,
        low: low.index,
        kind,
        value,
        name,
        location: high.setter.location(),
    }
}

/// `opcode`, in each of `opcode`, `opcode{6-0}` and `opcode.Value`.
fn source_name(expr: &Expr) -> Option<Name> {
    match expr {
        Expr::Ident(name) => Some(name.text.clone()),
        Expr::Suffixed(whole, _) => source_name(whole),
        _ => None,
    }
}
