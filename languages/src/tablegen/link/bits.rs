//! Makes, joins, picks and changes values of `bits<n>`.

use concord_model::Name;

use super::evaluator::Evaluator;
use super::fault::{Outcome, fault};
use super::values::{Bit, Bits, Value};

/// The width of an `int`.
const INT_BITS: usize = 64;

fn bit_of<'a>(number: i64, index: usize) -> Bit<'a> {
    Bit::Known(index < INT_BITS && number >> index & 1 == 1)
}

fn number_of(bits: &[Bit]) -> Option<i64> {
    let number = bits.iter().rev().try_fold(0_u64, |high, &bit| match bit {
        Bit::Known(bit) => Some(high.checked_mul(2)? | u64::from(bit)),
        _ => None,
    });
    number.map(u64::cast_signed)
}

fn index_below(width: usize, index: Value) -> Outcome<usize> {
    match usize::try_from(index.int()?) {
        Ok(index) if index < width => Ok(index),
        _ => fault("an index is beyond its bits"),
    }
}

impl<'a> Evaluator<'a> {
    /// The value of `bits`, of which the least significant is first.
    pub fn bits(&self, bits: impl ExactSizeIterator<Item = Bit<'a>>) -> Outcome<Value<'a>> {
        self.stored_bits(self.arena.slice(bits)?)
    }

    fn stored_bits(&self, each: &'a [Bit<'a>]) -> Outcome<Value<'a>> {
        self.arena.put(Bits { each, number: number_of(each) }).map(Value::Bits)
    }

    /// The lowest `width` bits of `number`.
    pub fn bits_of(&self, number: i64, width: usize) -> Outcome<Value<'a>> {
        self.bits((0..width).map(|index| bit_of(number, index)))
    }

    /// `value` as `bits<width>`, which it must fit, with or without a sign.
    pub fn as_bits(&self, value: Value<'a>, width: usize) -> Outcome<Value<'a>> {
        if matches!(value, Value::Bits(bits) if bits.each.len() == width) {
            return Ok(value);
        }
        let number = value.int()?;
        let fits =
            width >= INT_BITS || number >> width == 0 || (width > 0 && number >> (width - 1) == -1);
        if fits {
            self.bits_of(number, width)
        } else {
            fault(format!("{number} does not fit in `bits<{width}>`"))
        }
    }

    fn each_bit(&self, value: Value<'a>, width: usize) -> Outcome<&'a [Bit<'a>]> {
        match value {
            Value::Unset => self.arena.slice(std::iter::repeat_n(Bit::Unset, width)),
            _ => match self.as_bits(value, width)? {
                Value::Bits(bits) => Ok(bits.each),
                other => other.mismatch("bits"),
            },
        }
    }

    /// `{a, b}`, where `a` is the more significant.
    pub fn concatenated_bits(&self, parts: &[Value<'a>]) -> Outcome<Value<'a>> {
        let each = |part: &Value<'a>| match *part {
            Value::Bits(bits) => Ok(bits.each),
            single => self.each_bit(single, 1),
        };
        let parts = parts.iter().rev().map(each).collect::<Outcome<Vec<_>>>()?;
        self.stored_bits(self.arena.concatenated(&parts)?)
    }

    /// `whole{indexes}`, where the first index gives the most significant bit.
    pub fn picked_bits(&self, whole: Value<'a>, indexes: &[Value]) -> Outcome<Value<'a>> {
        let mut picked = self.arena.room(indexes.len())?;
        for &index in indexes.iter().rev() {
            picked.push(match whole {
                Value::Unset => Bit::Unset,
                Value::Bits(bits) => bits.each[index_below(bits.each.len(), index)?],
                _ => bit_of(whole.int()?, index_below(INT_BITS, index)?),
            });
        }
        self.stored_bits(picked.into_bump_slice())
    }

    /// `bits`, which are those of `field`, as the other fields of its record see them.
    pub fn referring_to(&self, field: &'a Name, bits: &'a Bits<'a>) -> Outcome<Value<'a>> {
        self.arena.scan(bits.each.len())?;
        if !bits.each.contains(&Bit::Unset) {
            return Ok(Value::Bits(bits));
        }
        self.bits(bits.each.iter().enumerate().map(|(index, &bit)| match bit {
            Bit::Unset => Bit::Of(field, index as u32),
            _ => bit,
        }))
    }

    /// The final value of `field`, whose `bits` may be copies of its others.
    pub fn with_own_bits(&self, field: &Name, bits: &'a Bits<'a>) -> Outcome<Value<'a>> {
        let original = |bit: Bit<'a>| match bit {
            Bit::Of(name, index) if name == field => {
                bits.each.get(index as usize).copied().filter(|&bit| bit != Bit::Unset)
            }
            _ => None,
        };
        self.arena.scan(bits.each.len())?;
        if bits.each.iter().all(|&bit| original(bit).is_none()) {
            return Ok(Value::Bits(bits));
        }
        self.bits(bits.each.iter().map(|&bit| original(bit).unwrap_or(bit)))
    }

    /// `old`, after `let old{indexes} = new`.
    pub fn with_bits(
        &self,
        old: Value<'a>,
        indexes: &[Value],
        new: Value<'a>,
    ) -> Outcome<Value<'a>> {
        let Value::Bits(old) = old else { return old.mismatch("bits") };
        self.arena.work(indexes.len())?;
        let mut bits = self.arena.room(old.each.len())?;
        bits.extend_from_slice_copy(old.each);
        for (&index, &bit) in indexes.iter().rev().zip(self.each_bit(new, indexes.len())?) {
            bits[index_below(old.each.len(), index)?] = bit;
        }
        self.stored_bits(bits.into_bump_slice())
    }
}
