//! The bang operators.

use std::cmp::Ordering;

use super::evaluator::Evaluator;
use super::values::{Binding, Outcome, Scope, Value, fault};
use crate::tablegen::parse::tree::{Expr, Ident, Operation};

type Dag<'a> = Vec<(Value<'a>, Option<&'a str>)>;

impl<'a> Evaluator<'a> {
    /// Applies an operator. Those that choose or bind evaluate only the operands that they need.
    pub fn operation(&mut self, operation: &'a Operation, scope: Scope<'a>) -> Outcome<Value<'a>> {
        let with = |this: &Self, name: &Ident, value, scope| {
            this.bind(Binding::Value(name.id, value), scope)
        };
        match (&operation.name[..], &operation.operands[..]) {
            ("if", [condition, then, otherwise]) => {
                let holds = self.value(condition, scope)?.int()? != 0;
                self.value(if holds { then } else { otherwise }, scope)
            }
            ("cond", pairs) => {
                for [condition, value] in pairs.as_chunks().0 {
                    if self.value(condition, scope)?.int()? != 0 {
                        return self.value(value, scope);
                    }
                }
                fault("no condition of `!cond` holds")
            }
            ("foreach", [Expr::Ident(name), whole, each]) => {
                let whole = self.value(whole, scope)?;
                self.mapped(whole, &mut |this, item| {
                    this.value(each, with(this, name, item, scope))
                })
            }
            ("filter", [Expr::Ident(name), items, condition]) => {
                let mut kept = Vec::new();
                for &item in self.value(items, scope)?.list()? {
                    if self.value(condition, with(self, name, item, scope))?.int()? != 0 {
                        kept.push(item);
                    }
                }
                self.list_of(&kept)
            }
            ("foldl", [start, items, Expr::Ident(total), Expr::Ident(name), each]) => {
                let (start, items) = (self.value(start, scope)?, self.value(items, scope)?.list()?);
                items.iter().try_fold(start, |sum, &item| {
                    self.value(each, with(self, name, item, with(self, total, sum, scope)))
                })
            }
            (name, operands) => {
                let operands = self.values(operands, scope)?;
                match &operation.ty {
                    Some(ty) if matches!(name, "cast" | "isa" | "exists") => {
                        self.typed(name, &ty.name, &operands)
                    }
                    _ => self.strict(name, &operands),
                }
            }
        }
    }

    fn mapped(
        &mut self,
        whole: Value<'a>,
        each: &mut dyn FnMut(&mut Self, Value<'a>) -> Outcome<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let Value::Dag(parts) = whole else {
            let items =
                whole.list()?.iter().map(|&item| each(self, item)).collect::<Outcome<Vec<_>>>()?;
            return self.list_of(&items);
        };
        let part = |&(part, name): &(Value<'a>, _)| match part {
            Value::Dag(_) => Ok((self.nested(|this| this.mapped(part, each))?, name)),
            _ => Ok((each(self, part)?, name)),
        };
        let parts = parts.iter().map(part).collect::<Outcome<_>>()?;
        self.dag_of(parts)
    }

    fn dag_of(&mut self, parts: Dag<'a>) -> Outcome<Value<'a>> {
        self.spend(2 * parts.len())?;
        Ok(Value::Dag(self.arena.alloc_slice_copy(&parts)))
    }

    fn typed(&mut self, name: &str, ty: &Ident, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
        let &[value] = operands else { return fault(format!("`!{name}` takes one operand")) };
        let is_builtin =
            matches!(&ty.text[..], "string" | "code" | "int" | "bit" | "bits" | "list" | "dag");
        Ok(match (name, &ty.text[..], value) {
            (_, _, Value::Unset) if name == "cast" => value,
            ("cast", "string" | "code", _) => Value::Str(self.text(value)?),
            ("cast", _, Value::Str(record)) if !is_builtin => self
                .global(record)?
                .map_or_else(|| fault(format!("`{record}` is not defined")), Ok)?,
            ("cast", ..) => value,
            ("exists", _, _) => match self.global(value.string()?)? {
                Some(Value::Record(record)) => Value::of_bool(self.is_a(record, ty.id)?),
                _ => Value::of_bool(false),
            },
            (_, _, Value::Record(record)) => Value::of_bool(self.is_a(record, ty.id)?),
            (_, ty, value) => Value::of_bool(matches!(
                (ty, value),
                ("string" | "code", Value::Str(_))
                    | ("int" | "bit" | "bits", Value::Int(_) | Value::Bits(..))
                    | ("list", Value::List(_))
                    | ("dag", Value::Dag(_))
            )),
        })
    }

    /// An operator that needs all its operands.
    fn strict(&mut self, name: &str, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
        if let Some(number) = arithmetic(name, operands)? {
            return Ok(Value::Int(number));
        }
        Ok(match (name, operands) {
            ("strconcat", _) => self.joined(
                &operands.iter().map(|text| text.string()).collect::<Outcome<Vec<_>>>()?,
                "",
            )?,
            ("interleave", &[items, separator]) => {
                let texts = items
                    .list()?
                    .iter()
                    .map(|&item| self.text(item))
                    .collect::<Outcome<Vec<_>>>()?;
                self.joined(&texts, separator.string()?)?
            }
            ("repr", &[value]) => Value::Str(self.text(value)?),
            ("tolower", &[text]) => self.joined(&[&text.string()?.to_ascii_lowercase()], "")?,
            ("toupper", &[text]) => self.joined(&[&text.string()?.to_ascii_uppercase()], "")?,
            ("subst", &[Value::Str(old), Value::Str(new), Value::Str(text)]) if !old.is_empty() => {
                self.joined(&text.split(old).collect::<Vec<_>>(), new)?
            }
            ("subst", &[old, new, value]) => {
                if value.equals(old) {
                    new
                } else {
                    value
                }
            }
            ("substr", [text, start, length @ ..]) => {
                let rest = text.string()?.get(start.int()? as usize..).unwrap_or_default();
                let length = length.first().map_or(Ok(i64::MAX), |length| length.int())?;
                Value::Str(&rest[..rest.floor_char_boundary(length as usize)])
            }
            ("find", [text, sought, start @ ..]) => {
                let (start, sought) =
                    (start.first().map_or(Ok(0), |start| start.int())? as usize, sought.string()?);
                let found = text.string()?.get(start..).and_then(|rest| rest.find(sought));
                Value::Int(found.map_or(-1, |at| (start + at) as i64))
            }
            ("initialized", &[value]) => Value::of_bool(!value.equals(Value::Unset)),
            _ => return self.on_lists(name, operands),
        })
    }

    fn on_lists(&mut self, name: &str, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
        match (name, operands) {
            ("listconcat", _) => self.concatenated(operands),
            ("listflatten", &[Value::List(lists @ [Value::List(_), ..])]) => {
                self.concatenated(lists)
            }
            ("listflatten", &[list]) => Ok(list),
            ("listsplat", &[item, count]) => {
                let count = self.sequence(0, count.int()?, 1)?.list()?.len();
                self.list_of(&vec![item; count])
            }
            ("listremove", &[items, removed]) => {
                let (items, removed) = (items.list()?, removed.list()?);
                self.spend(items.len() * removed.len() / 16)?;
                let kept =
                    items.iter().filter(|item| !removed.iter().any(|other| other.equals(**item)));
                self.list_of(&kept.copied().collect::<Vec<_>>())
            }
            ("head", &[Value::List([head, ..])]) => Ok(*head),
            ("tail", &[Value::List([_, tail @ ..])]) => Ok(Value::List(tail)),
            ("range", &[Value::List(items)]) => self.sequence(0, items.len() as i64, 1),
            ("range", &[end]) => self.sequence(0, end.int()?, 1),
            ("range", &[first, end]) => self.sequence(first.int()?, end.int()?, 1),
            ("range", &[first, end, step]) => self.sequence(first.int()?, end.int()?, step.int()?),
            _ => self.on_dags(name, operands),
        }
    }

    fn on_dags(&mut self, name: &str, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
        let index = |parts: &[(Value, Option<&str>)], key: Value| {
            let found = match key {
                Value::Str(name) => {
                    parts.iter().skip(1).position(|&(_, other)| other == Some(name))
                }
                key => usize::try_from(key.int()?).ok().filter(|&index| index + 1 < parts.len()),
            };
            found.map_or_else(|| fault("a dag has no such argument"), |index| Ok(index + 1))
        };
        let changed = |parts: &[(Value<'a>, Option<&'a str>)], index: usize, part| {
            [&parts[..index], &[part], &parts[index + 1..]].concat()
        };
        let parts: Dag = match (name, operands) {
            ("getdagop" | "getop", &[Value::Dag(parts)]) => return Ok(parts[0].0),
            ("getdagarg", &[Value::Dag(parts), key]) => return Ok(parts[index(parts, key)?].0),
            ("getdagname", &[Value::Dag(parts), key]) => {
                return Ok(parts[index(parts, key)?].1.map_or(Value::Unset, Value::Str));
            }
            ("setdagop" | "setop", &[Value::Dag(parts), operator]) => {
                changed(parts, 0, (operator, None))
            }
            ("setdagarg", &[Value::Dag(parts), key, value]) => {
                changed(parts, index(parts, key)?, (value, parts[index(parts, key)?].1))
            }
            ("setdagname", &[Value::Dag(parts), key, name]) => changed(
                parts,
                index(parts, key)?,
                (parts[index(parts, key)?].0, name.string().ok()),
            ),
            ("con", [Value::Dag(first), ..]) => {
                let arguments =
                    operands.iter().map(|dag| Ok(&dag.dag()?[1..])).collect::<Outcome<Vec<_>>>()?;
                [&first[..1], &arguments.concat()].concat()
            }
            ("dag", &[operator, values, names]) => {
                let (values, names) =
                    (values.list().unwrap_or_default(), names.list().unwrap_or_default());
                let argument = |index: usize| {
                    (
                        values.get(index).copied().unwrap_or(Value::Unset),
                        names.get(index).and_then(|name| name.string().ok()),
                    )
                };
                [(operator, None)]
                    .into_iter()
                    .chain((0..values.len().max(names.len())).map(argument))
                    .collect()
            }
            _ => return fault(format!("`!{name}` is not known, or not with these operands")),
        };
        self.dag_of(parts)
    }
}

/// `None` if `name` is no operator that gives a number.
fn arithmetic(name: &str, operands: &[Value]) -> Outcome<Option<i64>> {
    let fold = |join: fn(i64, i64) -> i64| {
        operands[1..]
            .iter()
            .try_fold(operands[0].int()?, |total, next| Ok(join(total, next.int()?)))
    };
    let order = |wanted: fn(Ordering) -> bool| match (operands[0], operands[1]) {
        (Value::Str(a), Value::Str(b)) => Ok(wanted(a.cmp(b)).into()),
        (a, b) => Ok(wanted(a.int()?.cmp(&b.int()?)).into()),
    };
    let size = || match operands[0] {
        Value::Str(text) => Ok(text.len() as i64),
        Value::Dag(parts) => Ok(parts.len() as i64 - 1),
        list => Ok(list.list()?.len() as i64),
    };
    let number = match (name, operands.len()) {
        ("add", 2..) => fold(i64::wrapping_add),
        ("sub", 2) => fold(i64::wrapping_sub),
        ("mul", 2..) => fold(i64::wrapping_mul),
        ("div", 2) => operands[0]
            .int()?
            .checked_div(operands[1].int()?)
            .map_or_else(|| fault("it divides by zero"), Ok),
        ("and", 2..) => fold(|a, b| a & b),
        ("or", 2..) => fold(|a, b| a | b),
        ("xor", 2..) => fold(|a, b| a ^ b),
        ("shl", 2) => fold(|a, b| a.wrapping_shl(b as u32)),
        ("sra", 2) => fold(|a, b| a.wrapping_shr(b as u32)),
        ("srl", 2) => fold(|a, b| a.cast_unsigned().wrapping_shr(b as u32).cast_signed()),
        ("not", 1) => Ok((operands[0].int()? == 0).into()),
        ("logtwo", 1) => operands[0]
            .int()?
            .checked_ilog2()
            .map_or_else(|| fault("`!logtwo` needs a positive number"), |log| Ok(log.into())),
        ("eq", 2) => Ok(operands[0].equals(operands[1]).into()),
        ("ne", 2) => Ok((!operands[0].equals(operands[1])).into()),
        ("lt", 2) => order(Ordering::is_lt),
        ("le", 2) => order(Ordering::is_le),
        ("gt", 2) => order(Ordering::is_gt),
        ("ge", 2) => order(Ordering::is_ge),
        ("size", 1) => size(),
        ("empty", 1) => size().map(|size| (size == 0).into()),
        _ => return Ok(None),
    };
    number.map(Some)
}
