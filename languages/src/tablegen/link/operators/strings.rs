//! The operators on strings.

use super::numbers::equals;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::Value;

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
                let items = items.list()?;
                let texts = self.map(items, |this, &item| this.text(item))?;
                let text = self.arena.joined(texts.iter().copied(), separator.string()?)?;
                // To `llvm-tblgen`, the first item never makes it code.
                Value::made_from(text, items.get(1..).unwrap_or_default())
            }
            ("repr", &[Value::Record(_)]) => return fault("`!repr` of a record is not known"),
            ("repr", &[value]) => Value::Str(self.repr(value)?),
            ("tolower", &[text]) => self.recased(text, str::make_ascii_lowercase)?,
            ("toupper", &[text]) => self.recased(text, str::make_ascii_uppercase)?,
            ("subst", &[old, new, value]) => self.substituted(old, new, value)?,
            ("substr", [text, start, length @ ..]) => {
                let rest = from(text.string()?, start.int()?)?;
                let length = length.first().map_or(Ok(i64::MAX), |length| length.int())?;
                let Ok(length) = usize::try_from(length) else {
                    return fault("a length is negative");
                };
                Value::made_from(&rest[..rest.floor_char_boundary(length)], &[*text])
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
        Ok(Value::made_from(self.arena.joined(texts.iter().copied(), "")?, strings))
    }

    fn substituted(&self, old: Value<'a>, new: Value<'a>, value: Value<'a>) -> Outcome<Value<'a>> {
        match [old, new, value].map(Value::as_plain) {
            [Value::Str(old), Value::Str(new), Value::Str(text)] if !old.is_empty() => {
                self.arena.joined(text.split(old), new).map(Value::Str)
            }
            _ => Ok(if equals(value, old) { new } else { value }),
        }
    }

    fn recased(&self, text: Value<'a>, change: fn(&mut str)) -> Outcome<Value<'a>> {
        let copy = self.arena.string(text.string()?)?;
        change(copy);
        Ok(Value::Str(copy))
    }
}
