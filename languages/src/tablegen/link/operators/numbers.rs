//! The operators that give a number.

use std::cmp::Ordering;

use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::Value;

/// As `!eq` compares. No list or dag equals another.
pub fn equals<'a>(a: Value<'a>, b: Value<'a>) -> bool {
    comparable(a).is_some_and(|a| Some(a) == comparable(b))
}

/// What `!eq` compares of `value`, if it can.
pub fn comparable(value: Value) -> Option<Value> {
    match value.as_number().as_plain() {
        Value::Bits(_) | Value::List(_) | Value::Dag(_) => None,
        scalar => Some(scalar),
    }
}

/// `None` if `name` is no such operator.
pub fn operation(name: &str, operands: &[Value]) -> Outcome<Option<i64>> {
    let fold = |join: fn(i64, i64) -> i64| {
        operands[1..]
            .iter()
            .try_fold(operands[0].int()?, |total, next| Ok(join(total, next.int()?)))
    };
    let shift = |shifted: fn(i64, u32) -> i64| match operands[1].int()? {
        count @ 0..64 => Ok(shifted(operands[0].int()?, count as u32)),
        count => fault(format!("it shifts by {count} bits")),
    };
    let order =
        |wanted: fn(Ordering) -> bool| match (operands[0].as_plain(), operands[1].as_plain()) {
            (Value::Str(a), Value::Str(b)) => Ok(wanted(a.cmp(b)).into()),
            (a, b) => Ok(wanted(a.int()?.cmp(&b.int()?)).into()),
        };
    let size = || match operands[0].as_plain() {
        Value::Str(text) => Ok(text.len() as i64),
        Value::Dag(parts) => Ok(parts.len() as i64 - 1),
        list => Ok(list.list()?.len() as i64),
    };
    let number = match (name, operands.len()) {
        ("add", 2..) => fold(i64::wrapping_add),
        ("sub", 2) => fold(i64::wrapping_sub),
        ("mul", 2..) => fold(i64::wrapping_mul),
        ("div", 2) => match (operands[0].int()?, operands[1].int()?) {
            (_, 0) => fault("it divides by zero"),
            (a, b) => a.checked_div(b).map_or_else(|| fault("a quotient is too large"), Ok),
        },
        ("xor", 2..) => fold(|a, b| a ^ b),
        ("shl", 2) => shift(|a, count| a << count),
        ("sra", 2) => shift(|a, count| a >> count),
        ("srl", 2) => shift(|a, count| (a.cast_unsigned() >> count).cast_signed()),
        ("not", 1) => Ok((operands[0].int()? == 0).into()),
        ("logtwo", 1) => operands[0]
            .int()?
            .checked_ilog2()
            .map_or_else(|| fault("`!logtwo` needs a positive number"), |log| Ok(log.into())),
        ("eq", 2) => Ok(equals(operands[0], operands[1]).into()),
        ("ne", 2) => Ok((!equals(operands[0], operands[1])).into()),
        ("lt", 2) => order(Ordering::is_lt),
        ("le", 2) => order(Ordering::is_le),
        ("gt", 2) => order(Ordering::is_gt),
        ("ge", 2) => order(Ordering::is_ge),
        ("size", 1) => size(),
        ("empty", 1) => size().map(|size| (size == 0).into()),
        ("initialized", 1) => Ok((!operands[0].is_unset()).into()),
        _ => return Ok(None),
    };
    number.map(Some)
}
