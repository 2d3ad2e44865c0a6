//! The operators that evaluate only some of their operands, or one of them many times.

use super::numbers::equals;
use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault};
use crate::tablegen::link::values::{Binding, DagPart, Scope, Value};
use crate::tablegen::parse::tree::{Expr, Ident};

/// An operand that is evaluated for each value of a variable.
#[derive(Clone, Copy)]
struct Function<'a> {
    variable: &'a Ident,
    body: &'a Expr,
    scope: Scope<'a>,
}

/// What `!sort` orders by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Number(i64),
    Text(&'a str),
}

impl<'a> Evaluator<'a> {
    /// `None` if `name` is no such operator.
    pub fn lazy_operation(
        &mut self,
        name: &str,
        operands: &'a [Expr],
        scope: Scope<'a>,
    ) -> Outcome<Option<Value<'a>>> {
        let value = match (name, operands) {
            ("if", [condition, then, otherwise]) => {
                let chosen = if self.holds(condition, scope)? { then } else { otherwise };
                self.value(chosen, scope)
            }
            ("cond", clauses) => self.cond(clauses, scope),
            ("switch", [key, cases @ .., default]) if cases.len() % 2 == 0 => {
                let chosen = self.case(key, cases, scope)?;
                self.value(chosen.unwrap_or(default), scope)
            }
            ("and", [_, _, ..]) => self.short_circuit(operands, scope, |a, b| a & b, 0),
            ("or", [_, _, ..]) => self.short_circuit(operands, scope, |a, b| a | b, -1),
            ("foreach" | "filter" | "sort", [Expr::Ident(variable), whole, body]) => {
                let (whole, function) =
                    (self.value(whole, scope)?, Function { variable, body, scope });
                match name {
                    "foreach" => self.foreach(whole, function),
                    "filter" => self.filter(whole.list()?, function),
                    _ => self.sort(whole.list()?, function),
                }
            }
            ("foldl", [start, items, Expr::Ident(total), Expr::Ident(variable), body]) => {
                let (start, items) = (self.value(start, scope)?, self.value(items, scope)?.list()?);
                items.iter().try_fold(start, |so_far, &item| {
                    let scope = self.bind(Binding::Value(total.id, so_far), scope)?;
                    self.call(Function { variable, body, scope }, item)
                })
            }
            _ => return Ok(None),
        };
        value.map(Some)
    }

    fn cond(&mut self, clauses: &'a [Expr], scope: Scope<'a>) -> Outcome<Value<'a>> {
        for [condition, value] in clauses.as_chunks().0 {
            if self.holds(condition, scope)? {
                return self.value(value, scope);
            }
        }
        fault("no condition of `!cond` holds")
    }

    /// What stands after the first of `cases` that equals `key`.
    fn case(
        &mut self,
        key: &'a Expr,
        cases: &'a [Expr],
        scope: Scope<'a>,
    ) -> Outcome<Option<&'a Expr>> {
        let key = self.value(key, scope)?;
        for [case, value] in cases.as_chunks().0 {
            self.arena.scan(key.text_bytes())?;
            if equals(key, self.value(case, scope)?) {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Joins `operands` from the left, until the result is `settled` and the rest cannot change it.
    fn short_circuit(
        &mut self,
        operands: &'a [Expr],
        scope: Scope<'a>,
        join: fn(i64, i64) -> i64,
        settled: i64,
    ) -> Outcome<Value<'a>> {
        let mut result = !settled;
        for operand in operands {
            result = join(result, self.value(operand, scope)?.int()?);
            if result == settled {
                break;
            }
        }
        Ok(Value::Int(result))
    }

    fn call(&mut self, function: Function<'a>, argument: Value<'a>) -> Outcome<Value<'a>> {
        let scope = self.bind(Binding::Value(function.variable.id, argument), function.scope)?;
        self.value(function.body, scope)
    }

    fn foreach(&mut self, whole: Value<'a>, function: Function<'a>) -> Outcome<Value<'a>> {
        let Value::Dag(parts) = whole else {
            return self
                .map(whole.list()?, |this, &item| this.call(function, item))
                .map(Value::List);
        };
        let parts = self.map(parts, |this, &DagPart { value, name }| {
            let value = match value {
                Value::Dag(_) => this.nested(|this| this.foreach(value, function))?,
                _ => this.call(function, value)?,
            };
            Ok(DagPart { value, name })
        });
        parts.map(Value::Dag)
    }

    fn filter(&mut self, items: &[Value<'a>], condition: Function<'a>) -> Outcome<Value<'a>> {
        let mut kept = self.arena.room(items.len())?;
        for &item in items {
            if self.call(condition, item)?.int()? != 0 {
                kept.push(item);
            }
        }
        Ok(Value::List(kept.into_bump_slice()))
    }

    /// Items with equal keys keep their order.
    fn sort(&mut self, items: &[Value<'a>], key_of: Function<'a>) -> Outcome<Value<'a>> {
        let comparisons_each = items.len().max(1).ilog2() as usize;
        let mut keyed = self.arena.room(items.len())?;
        for (index, &item) in items.iter().enumerate() {
            let key = self.call(key_of, item)?.as_plain();
            self.arena.work(comparisons_each)?;
            self.arena.scan(comparisons_each * key.text_bytes())?;
            let key =
                if let Value::Str(text) = key { Key::Text(text) } else { Key::Number(key.int()?) };
            keyed.push((key, index));
        }
        keyed.sort_unstable();
        self.arena.slice(keyed.iter().map(|&(_, index)| items[index])).map(Value::List)
    }
}
