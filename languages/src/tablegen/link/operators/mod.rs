//! The bang operators, as appendix A of the TableGen Programmer's Reference has them.

mod dags;
mod lazy;
mod lists;
mod numbers;
mod regex;
mod strings;

use super::evaluator::Evaluator;
use super::fault::{Outcome, fault, quoted};
use super::values::{Scope, Value};
use crate::tablegen::parse::tree::{Base, Expr, Operation, Type};

impl<'a> Evaluator<'a> {
    /// Applies an operator. Each file of this folder has some, and gives `None` for the others.
    pub fn operation(&mut self, operation: &'a Operation, scope: Scope<'a>) -> Outcome<Value<'a>> {
        let name = operation.name.as_str();
        if let Some(value) = self.lazy_operation(name, &operation.operands, scope)? {
            return Ok(value);
        }
        let operands = &self.operands(&operation.operands, |this, expr| this.value(expr, scope))?;
        self.arena.scan(operands.iter().map(|operand| operand.text_bytes()).sum())?;
        if let Some(ty) = &operation.ty
            && let Some(value) = self.typed_operation(operation, ty.ty, operands)?
        {
            Ok(value)
        } else if let Some(number) = numbers::operation(name, operands)? {
            Ok(Value::Int(number))
        } else if let Some(value) = self.string_operation(name, operands)? {
            Ok(value)
        } else if let Some(value) = self.list_operation(name, operands)? {
            Ok(value)
        } else if let Some(value) = self.dag_operation(name, operands)? {
            Ok(value)
        } else {
            let name = quoted(&format!("!{name:.80}"));
            fault(format!("{name} is not known, or not with these operands"))
        }
    }

    fn typed_operation(
        &mut self,
        operation: &Operation,
        ty: Type,
        operands: &[Value<'a>],
    ) -> Outcome<Option<Value<'a>>> {
        Ok(Some(match (operation.name.as_str(), ty.base, operands) {
            ("cast", _, &[value]) => self.cast(value, ty)?,
            ("isa", _, &[value]) => Value::of_bool(self.has_type(value, ty)?),
            ("exists", Base::Named(class), &[name]) => {
                Value::of_bool(self.exists(class, name.string()?)?)
            }
            ("instances", Base::Named(class), [] | [_]) => {
                // It is worked out as it is read, unless it must wait for its regular expression.
                let waits = !matches!(operation.operands[..], [] | [Expr::Str(_)]);
                let count = if waits { self.moment.run } else { self.moment.read };
                let regex = operands.first().map(|regex| regex.string()).transpose()?;
                self.instances_of(class, regex, count)?
            }
            ("getdagarg", _, &[dag, key]) => {
                let value = self.dag_argument(dag, key)?.value;
                if self.has_type(value, ty)? { value } else { Value::Unset }
            }
            _ => return Ok(None),
        }))
    }
}
