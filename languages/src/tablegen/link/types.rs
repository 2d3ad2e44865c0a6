//! Converts values to the types that are declared for them, and tests their types.

use super::evaluator::Evaluator;
use super::fault::Outcome;
use super::values::{Bit, Bits, Value};
use crate::tablegen::parse::tree::{Base, Type};

impl<'a> Evaluator<'a> {
    /// `ty`, with any name from a `deftype` replaced.
    pub fn unaliased(&self, ty: Type) -> Type {
        let Base::Named(name) = ty.base else { return ty };
        let Some(alias) = self.deftypes.get(&name) else { return ty };
        Type { lists: ty.lists.saturating_add(alias.lists), base: alias.base }
    }

    /// `value` as a `ty`. Only numbers change, and a value of another type is left as it is.
    pub fn converted(&mut self, value: Value<'a>, ty: Type) -> Outcome<Value<'a>> {
        let Type { lists, base } = self.unaliased(ty);
        match (value, lists, base) {
            (Value::Bits(Bits { each: [Bit::Unset], .. }), 0, Base::Bit) => Ok(Value::Unset),
            (Value::Bits(_), 0, Base::Bit | Base::Int) => Ok(value.as_number()),
            (Value::Int(_) | Value::Bits(_), 0, Base::Bits(width)) => self.as_bits(value, width),
            (Value::List(items), 1.., Base::Bit | Base::Int | Base::Bits(_)) => {
                self.arena.scan(items.len())?;
                let is_int = |item: &Value| matches!(item, Value::Int(_));
                if !matches!(base, Base::Bits(_)) && items.iter().all(is_int) {
                    return Ok(value);
                }
                let element = Type { lists: lists - 1, base };
                self.nested(|this| this.map(items, |this, &item| this.converted(item, element)))
                    .map(Value::List)
            }
            _ => Ok(value),
        }
    }

    /// `!cast`.
    pub fn cast(&mut self, value: Value<'a>, ty: Type) -> Outcome<Value<'a>> {
        match (value, self.unaliased(ty)) {
            (Value::Unset, _) | (Value::Code(_), Type { lists: 0, base: Base::String }) => {
                Ok(value)
            }
            (_, Type { lists: 0, base: Base::String }) => self.text(value).map(Value::Str),
            (Value::Str(name) | Value::Code(name), Type { lists: 0, base: Base::Named(_) }) => {
                self.global(name)
            }
            _ => self.converted(value, ty),
        }
    }

    /// `!isa`: whether the type of `value` converts to `ty`.
    pub fn has_type(&mut self, value: Value<'a>, ty: Type) -> Outcome<bool> {
        let Type { lists, base } = self.unaliased(ty);
        Ok(match (value.as_plain(), lists, base) {
            (Value::Int(_), 0, Base::Bit | Base::Int | Base::Bits(_))
            | (Value::Bits(_), 0, Base::Int)
            | (Value::Str(_), 0, Base::String)
            | (Value::Dag(_), 0, Base::Dag) => true,
            (Value::Bits(bits), 0, Base::Bit) => bits.each.len() == 1,
            (Value::Bits(bits), 0, Base::Bits(width)) => bits.each.len() == width,
            (Value::Record(record), 0, Base::Named(class)) => self.is_a(record, class)?,
            (Value::List(items), 1.., _) => {
                let element = Type { lists: lists - 1, base };
                for &item in items {
                    if !self
                        .nested(|this| Ok(item == Value::Unset || this.has_type(item, element)?))?
                    {
                        return Ok(false);
                    }
                }
                true
            }
            _ => false,
        })
    }
}
