//! The operators on strings.

use super::numbers::equals;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::{DagPart, Value};

/// `text` from the byte `start` on.
fn from(text: &str, start: i64) -> Outcome<&str> {
    let rest = usize::try_from(start).ok().and_then(|start| text.get(start..));
    rest.map_or_else(|| fault("a position is beyond its string"), Ok)
}

impl<'a> Evaluator<'a> {
    /// `None` if `name` is no such operator.
    pub fn string_operation(
        &mut self,
        name: &str,
        operands: &[Value<'a>],
    ) -> Outcome<Option<Value<'a>>> {
        Ok(Some(match (name, operands) {
            ("strconcat", _) => self.concatenated_strings(operands)?,
            ("interleave", &[items, separator]) => {
                let texts = self.map(items.list()?, |this, &item| this.text(item))?;
                Value::Str(self.arena.joined(texts.iter().copied(), separator.string()?)?)
            }
            ("repr", &[Value::Record(_)]) => return fault("`!repr` of a record is not known"),
            ("repr", &[value]) => Value::Str(self.repr(value)?),
            ("tolower", &[text]) => self.recased(text, str::make_ascii_lowercase)?,
            ("toupper", &[text]) => self.recased(text, str::make_ascii_uppercase)?,
            ("subst", &[Value::Str(old), Value::Str(new), Value::Str(text)]) if !old.is_empty() => {
                Value::Str(self.arena.joined(text.split(old), new)?)
            }
            ("subst", &[old, new, value]) if equals(value, old) => new,
            ("subst", &[_, _, value]) => value,
            ("substr", [text, start, length @ ..]) => {
                let rest = from(text.string()?, start.int()?)?;
                let length = length.first().map_or(Ok(i64::MAX), |length| length.int())?;
                let Ok(length) = usize::try_from(length) else {
                    return fault("a length is negative");
                };
                Value::Str(&rest[..rest.floor_char_boundary(length)])
            }
            ("find", [text, sought, start @ ..]) => {
                let start = start.first().map_or(Ok(0), |start| start.int())?;
                let found = from(text.string()?, start)?.find(sought.string()?);
                Value::Int(found.map_or(-1, |at| start + at as i64))
            }
            ("match", &[text, regex]) => {
                Value::of_bool(self.matches(text.string()?, regex.string()?)?)
            }
            _ => return Ok(None),
        }))
    }

    /// `!strconcat`.
    pub fn concatenated_strings(&self, strings: &[Value<'a>]) -> Outcome<Value<'a>> {
        let texts = strings.iter().map(|text| text.string()).collect::<Outcome<Vec<_>>>()?;
        self.arena.joined(texts.iter().copied(), "").map(Value::Str)
    }

    fn recased(&self, text: Value<'a>, change: fn(&mut str)) -> Outcome<Value<'a>> {
        let copy = self.arena.string(text.string()?)?;
        change(copy);
        Ok(Value::Str(copy))
    }

    /// `value` as `llvm-tblgen` prints it within a record.
    fn repr(&mut self, value: Value<'a>) -> Outcome<&'a str> {
        let (open, parts, close) = match value {
            Value::Unset => return Ok("?"),
            Value::Int(_) | Value::Record(_) => return self.text(value),
            Value::Str(text) => return self.arena.joined(["\"", text, "\""], ""),
            Value::Bits(bits) => {
                let digits = bits.each.iter().rev().map(|bit| match bit {
                    Some(true) => "1",
                    Some(false) => "0",
                    None => "?",
                });
                ("{ ", self.arena.slice(digits)?, " }")
            }
            Value::List(items) => {
                ("[", self.map(items, |this, &item| this.nested(|this| this.repr(item)))?, "]")
            }
            Value::Dag(parts) => {
                let parts = self.map(parts, |this, &part| this.repr_of_dag_part(part))?;
                let space = if parts.len() > 1 { " " } else { "" };
                (self.arena.joined(["(", parts[0], space], "")?, &parts[1..], ")")
            }
        };
        self.arena.joined([open, self.arena.joined(parts.iter().copied(), ", ")?, close], "")
    }

    fn repr_of_dag_part(&mut self, DagPart { value, name }: DagPart<'a>) -> Outcome<&'a str> {
        let value = self.nested(|this| this.repr(value))?;
        name.map_or(Ok(value), |name| self.arena.joined([value, name], ":$"))
    }
}
