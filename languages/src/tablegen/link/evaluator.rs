//! Evaluates values, lazily: only what a name or a wanted field depends on.

use std::cell::Cell;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::values::{
    Binding, Class, Fault, Frame, Layer, Outcome, Record, Scope, Thunk, Value, fault,
};
use crate::limits::{TABLEGEN_DEPTH, TABLEGEN_ROOT, TABLEGEN_STATEMENT};
use crate::tablegen::parse::tree::{
    Argument, ClassRef, Expr, Id, Ident, Item, ItemKind, RangePiece, Suffix, id,
};

/// What a name at the top of a root stands for.
pub enum Global<'a> {
    Value(Value<'a>),
    Defvar(&'a Thunk<'a>),
}

/// What a root has defined so far. The other files of this folder add fields and operators to it.
pub struct Evaluator<'a> {
    pub arena: &'a Bump,
    pub globals: FxHashMap<Id, Global<'a>>,
    pub classes: FxHashMap<Id, &'a Class<'a>>,
    /// Whether a class has a field, and whether it derives from another class.
    pub has_field: FxHashMap<(Id, Id), bool>,
    pub derives: FxHashMap<(Id, Id), bool>,
    pub name_id: Id,
    steps: u64,
    depth: usize,
    /// The counts at which the statement at the top must stop.
    most_steps: u64,
    most_bytes: usize,
}

/// The fault of passing a limit.
pub fn limit<T>(cause: String) -> Outcome<T> {
    Err(Box::new(Fault { cause, is_limit: true }))
}

impl<'a> Evaluator<'a> {
    /// One with nothing defined.
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            arena,
            globals: FxHashMap::default(),
            classes: FxHashMap::default(),
            has_field: FxHashMap::default(),
            derives: FxHashMap::default(),
            name_id: id("NAME"),
            steps: 0,
            depth: 0,
            most_steps: 0,
            most_bytes: 0,
        }
    }

    /// The arena doubles as it grows, so its unused end does not count.
    fn bytes(&self) -> usize {
        self.arena.allocated_bytes() - self.arena.chunk_capacity()
    }

    /// Starts to count for a new statement at the top.
    pub fn renew_allowance(&mut self) {
        self.most_steps = TABLEGEN_ROOT.steps.min(self.steps + TABLEGEN_STATEMENT.steps);
        self.most_bytes = TABLEGEN_ROOT.bytes.min(self.bytes() + TABLEGEN_STATEMENT.bytes);
    }

    /// Pays for `steps` steps, which may each take room for a value.
    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        let total = self.steps.saturating_add(steps as u64);
        if total > self.most_steps {
            return limit(format!("it takes more than {} steps", TABLEGEN_STATEMENT.steps));
        } else if self.bytes() + steps * size_of::<Value>() > self.most_bytes {
            return limit(format!("it takes more than {} MiB", TABLEGEN_STATEMENT.bytes >> 20));
        }
        self.steps = total;
        Ok(())
    }

    /// Runs `step` one level deeper, within the limit on recursion.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.spend(1)?;
        if self.depth >= TABLEGEN_DEPTH {
            return limit(format!("it recurses more than {TABLEGEN_DEPTH} deep"));
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    /// `outer`, with one more binding.
    pub fn bind(&self, binding: Binding<'a>, outer: Scope<'a>) -> Scope<'a> {
        Some(self.arena.alloc(Frame { binding, outer }))
    }

    /// The scope within a class or multiclass that is given arguments in `caller`.
    pub fn bind_arguments(
        &self,
        parameters: &'a [Item],
        given: &'a ClassRef,
        caller: Scope<'a>,
        outer: Scope<'a>,
    ) -> Scope<'a> {
        let thunks = self.arena.alloc_slice_fill_with(parameters.len(), |_| Cell::new(None));
        for (position, Argument { name, value: expr }) in given.arguments.iter().enumerate() {
            let index = name.as_ref().map_or(Some(position), |name| {
                parameters.iter().position(|parameter| parameter.name.id == name.id)
            });
            if let Some(slot) = index.and_then(|index| thunks.get(index)) {
                slot.set(Some(&*self.arena.alloc(Thunk::new(expr, caller))));
            }
        }
        self.bind(Binding::Arguments(parameters, thunks), outer)
    }

    fn force(&mut self, thunk: &'a Thunk<'a>) -> Outcome<Value<'a>> {
        if let Some(value) = thunk.value.get() {
            return Ok(value);
        }
        let value = self.value(thunk.expr, thunk.scope)?;
        thunk.value.set(Some(value));
        Ok(value)
    }

    fn local(&mut self, name: &Ident, mut scope: Scope<'a>) -> Outcome<Option<Value<'a>>> {
        while let Some(frame) = scope {
            match &frame.binding {
                Binding::Value(id, value) if *id == name.id => return Ok(Some(*value)),
                Binding::Defvar(id, thunk) if *id == name.id => return self.force(thunk).map(Some),
                Binding::Arguments(parameters, thunks) => {
                    if let Some(index) =
                        parameters.iter().position(|parameter| parameter.name.id == name.id)
                    {
                        let Item { kind, value, .. } = &parameters[index];
                        // A default sees the parameters before it.
                        let earlier = || {
                            self.bind(Binding::Arguments(&parameters[..index], thunks), frame.outer)
                        };
                        let thunk = thunks[index]
                            .get()
                            .unwrap_or_else(|| self.arena.alloc(Thunk::new(value, earlier())));
                        thunks[index].set(Some(thunk));
                        let width =
                            if let ItemKind::Declaration(ty) = kind { ty.width } else { None };
                        return Ok(Some(self.force(thunk)?.with_width(width)));
                    }
                }
                Binding::Fields(record, layer) if self.knows_field(layer, name.id)? => {
                    return self.field(record, name).map(Some);
                }
                _ => {}
            }
            scope = frame.outer;
        }
        Ok(None)
    }

    /// The record, set or variable that is called `name` at the top.
    pub fn global(&mut self, name: &str) -> Outcome<Option<Value<'a>>> {
        match self.globals.get(&id(name)) {
            Some(&Global::Value(value)) => Ok(Some(value)),
            Some(&Global::Defvar(thunk)) => self.force(thunk).map(Some),
            None => Ok(None),
        }
    }

    /// What `expr` stands for in `scope`.
    pub fn value(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<Value<'a>> {
        self.nested(|this| this.evaluate(expr, scope, false))
    }

    /// In a record's name and after `#`, an identifier that is no local stands for its own text.
    pub fn name(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<&'a str> {
        let value = self.nested(|this| this.evaluate(expr, scope, true))?;
        self.text(value)
    }

    /// `value` as it is pasted into a name.
    pub fn text(&self, value: Value<'a>) -> Outcome<&'a str> {
        match value {
            Value::Record(record) => Ok(record.name),
            Value::Int(number) | Value::Bits(number, _) => {
                Ok(bumpalo::format!(in self.arena, "{}", number).into_bump_str())
            }
            _ => value.string(),
        }
    }

    /// The string of `texts`, with `separator` between them.
    pub fn joined(&mut self, texts: &[&str], separator: &str) -> Outcome<Value<'a>> {
        self.spend(
            texts.iter().map(|text| text.len() + separator.len()).sum::<usize>()
                / size_of::<Value>(),
        )?;
        Ok(Value::Str(self.arena.alloc_str(&texts.join(separator))))
    }

    /// The list of `items`.
    pub fn list_of(&mut self, items: &[Value<'a>]) -> Outcome<Value<'a>> {
        self.spend(items.len())?;
        Ok(Value::List(self.arena.alloc_slice_copy(items)))
    }

    /// The list of the elements of all `lists`.
    pub fn concatenated(&mut self, lists: &[Value<'a>]) -> Outcome<Value<'a>> {
        let lists = lists.iter().map(|list| list.list()).collect::<Outcome<Vec<_>>>()?;
        self.spend(lists.iter().map(|list| list.len()).sum())?;
        Ok(Value::List(self.arena.alloc_slice_copy(&lists.concat())))
    }

    /// The value of each of `exprs`.
    pub fn values(&mut self, exprs: &'a [Expr], scope: Scope<'a>) -> Outcome<Vec<Value<'a>>> {
        exprs.iter().map(|expr| self.value(expr, scope)).collect()
    }

    fn evaluate(&mut self, expr: &'a Expr, scope: Scope<'a>, is_name: bool) -> Outcome<Value<'a>> {
        Ok(match expr {
            Expr::Unset => Value::Unset,
            Expr::Int(number) => Value::Int(*number),
            Expr::Binary(number, width) => Value::Bits(*number, *width),
            Expr::Str(text) => Value::Str(text),
            Expr::Ident(name) => match self.local(name, scope)? {
                Some(value) => value,
                None if is_name => Value::Str(&name.text),
                None => self
                    .global(&name.text)?
                    .map_or_else(|| fault(format!("`{}` is not defined", name.text)), Ok)?,
            },
            Expr::List(items, _) => {
                let items = self.values(items, scope)?;
                self.list_of(&items)?
            }
            Expr::Bits(parts) => concatenated_bits(self.values(parts, scope)?.into_iter().map(Ok))?,
            Expr::Dag(parts) => {
                let parts = parts
                    .iter()
                    .map(|part| Ok((self.value(&part.value, scope)?, part.name.as_deref())));
                let parts: Vec<_> = parts.collect::<Outcome<_>>()?;
                Value::Dag(self.arena.alloc_slice_copy(&parts))
            }
            Expr::Instance(class) => {
                let own =
                    Layer { parents: std::slice::from_ref(class), lets: None, body: &[], scope };
                Value::Record(self.arena.alloc(Record {
                    name: "anonymous",
                    own,
                    defm: None,
                    known: Cell::new(None),
                }))
            }
            Expr::Suffixed(whole, suffixes) => {
                let whole = self.value(whole, scope)?;
                suffixes.iter().try_fold(whole, |whole, suffix| self.part(whole, suffix, scope))?
            }
            Expr::Ranges(ranges) => self.ranges(ranges, scope)?,
            Expr::Paste(parts) => self.paste(parts, scope, is_name)?,
            Expr::Operation(operation) => self.operation(operation, scope)?,
        })
    }

    fn paste(&mut self, parts: &'a [Expr], scope: Scope<'a>, is_name: bool) -> Outcome<Value<'a>> {
        let first = self.nested(|this| this.evaluate(&parts[0], scope, is_name))?;
        if let Value::List(_) = first {
            let rest = self.values(&parts[1..], scope)?;
            return self.concatenated(&[&[first], &rest[..]].concat());
        }
        let mut texts = vec![self.text(first)?];
        for part in &parts[1..] {
            texts.push(self.name(part, scope)?);
        }
        self.joined(&texts, "")
    }

    /// The field, elements or bits of `whole` that `suffix` picks.
    fn part(
        &mut self,
        whole: Value<'a>,
        suffix: &'a Suffix,
        scope: Scope<'a>,
    ) -> Outcome<Value<'a>> {
        match (suffix, whole) {
            (Suffix::Field(name), Value::Record(record)) => self.field(record, name),
            (Suffix::Field(_), _) => whole.mismatch("a record"),
            (Suffix::Elements(indexes), _) => self.slice(whole.list()?, indexes, scope),
            (Suffix::Bits(indexes), _) => {
                let (number, indexes) = (whole.int()?, self.value(indexes, scope)?.list()?);
                let bit = |index: &Value| Ok(Value::Int(number >> index.int()?.clamp(0, 63) & 1));
                concatenated_bits(indexes.iter().map(bit))
            }
        }
    }

    fn slice(
        &mut self,
        items: &[Value<'a>],
        indexes: &'a Expr,
        scope: Scope<'a>,
    ) -> Outcome<Value<'a>> {
        let item = |index: &Value| match usize::try_from(index.int()?)
            .ok()
            .and_then(|index| items.get(index))
        {
            Some(&item) => Ok(item),
            None => fault("an index is beyond its list"),
        };
        match self.value(indexes, scope)? {
            Value::List(indexes) => {
                self.list_of(&indexes.iter().map(item).collect::<Outcome<Vec<_>>>()?)
            }
            index => item(&index),
        }
    }

    fn ranges(&mut self, ranges: &'a [RangePiece], scope: Scope<'a>) -> Outcome<Value<'a>> {
        let mut lists = Vec::new();
        for RangePiece { first, last } in ranges {
            lists.push(match (self.value(first, scope)?, last) {
                (list @ Value::List(_), None) => list,
                (single, None) => self.list_of(&[single])?,
                (first, Some(last)) => {
                    let (first, last) = (first.int()?, self.value(last, scope)?.int()?);
                    let step = if first <= last { 1 } else { -1 };
                    self.sequence(first, last.saturating_add(step), step)?
                }
            });
        }
        if let [only] = lists[..] { Ok(only) } else { self.concatenated(&lists) }
    }

    /// The numbers from `first` up to but not including `end`.
    pub fn sequence(&mut self, first: i64, end: i64, step: i64) -> Outcome<Value<'a>> {
        let span = (i128::from(end) - i128::from(first)) * i128::from(step.signum());
        let count = u32::try_from((span.max(0) as u128).div_ceil(step.unsigned_abs().max(1).into()))
            .unwrap_or(u32::MAX) as usize;
        self.spend(count)?;
        Ok(Value::List(self.arena.alloc_slice_fill_with(count, |index| {
            Value::Int(first.wrapping_add(step.wrapping_mul(index as i64)))
        })))
    }
}

/// The first part is the most significant.
fn concatenated_bits<'a>(
    mut parts: impl Iterator<Item = Outcome<Value<'a>>>,
) -> Outcome<Value<'a>> {
    let (number, width) = parts.try_fold((0i64, 0u8), |(number, total), part| {
        let (bits, width) = match part? {
            Value::Bits(bits, width) => (bits & !(-1i64).unbounded_shl(width.into()), width),
            Value::Unset => (0, 1),
            bit => (bit.int()? & 1, 1),
        };
        Ok::<_, Box<Fault>>((
            number.unbounded_shl(width.into()) | bits,
            total.saturating_add(width),
        ))
    })?;
    Ok(Value::Bits(number, width))
}
