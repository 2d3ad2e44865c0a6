//! Evaluates values, lazily: only what a name or a wanted field depends on.

use std::cell::Cell;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::arena::{Arena, ENTRY_BYTES, statement_limit};
use super::fault::{Outcome, fault, quoted};
use super::values::{
    ANONYMOUS, Arguments, Assignment, Binding, Bits, Class, DagPart, Frame, Layer, Moment, Passing,
    Record, Scope, Thunk, Value,
};
use crate::limits::TABLEGEN_DEPTH;
use crate::tablegen::parse::tree::{
    Argument, ClassRef, Expr, Id, Ident, Item, RangePiece, Suffix, Type, id,
};

/// An operator's operands are freed when it is done, so up to this many are not paid for.
const FREE_OPERANDS: usize = 8;

/// What a name at the top of a root stands for.
pub enum Global<'a> {
    /// With its index among all `def`s.
    Record(&'a Record<'a>, usize),
    Defset(&'a [Value<'a>]),
    Defvar(&'a Thunk<'a>),
}

/// What makes two of `Class<arguments>` one record.
#[derive(PartialEq, Eq, Hash)]
pub struct Instance<'a> {
    pub class: Id,
    /// `C<1>` and `C<n = 1>` are two records, as they are to `llvm-tblgen`.
    pub positional: usize,
    /// For each template argument that is given.
    pub values: &'a [Option<Value<'a>>],
}

/// What a root has defined so far. The other files of this folder add fields and operators to it.
pub struct Evaluator<'a> {
    pub arena: Arena<'a>,
    pub globals: FxHashMap<Id, Global<'a>>,
    pub classes: FxHashMap<Id, &'a Class<'a>>,
    pub deftypes: FxHashMap<Id, Type>,
    /// The records of the `def`s that have run, in order.
    pub defs: Vec<&'a Record<'a>>,
    pub instances: FxHashMap<Instance<'a>, &'a Record<'a>>,
    /// By class and field, the item that first gives the class that field.
    pub declarations: FxHashMap<(Id, Id), Option<&'a Item>>,
    /// By class and field, the item that sets it to a literal whatever the class's arguments are.
    pub constants: FxHashMap<(Id, Id), Assignment<'a>>,
    /// Whether a class derives from another.
    pub derives: FxHashMap<(Id, Id), bool>,
    /// The fields that have been asked for. One has no value while it is being worked out.
    pub fields: FxHashMap<(&'a Record<'a>, Id), Option<Value<'a>>>,
    /// Those that were compiled lately.
    pub regexes: FxHashMap<&'a str, Regex>,
    /// That of the value being worked out.
    pub moment: Moment,
    pub name_id: Id,
    /// Whether a person reads its values, and not only the names that are made of them.
    pub is_for_reader: bool,
    anonymous_names: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    /// One with nothing defined.
    pub fn new(arena: Arena<'a>) -> Self {
        Self {
            arena,
            globals: FxHashMap::default(),
            classes: FxHashMap::default(),
            deftypes: FxHashMap::default(),
            defs: Vec::new(),
            instances: FxHashMap::default(),
            declarations: FxHashMap::default(),
            constants: FxHashMap::default(),
            derives: FxHashMap::default(),
            fields: FxHashMap::default(),
            regexes: FxHashMap::default(),
            moment: Moment::default(),
            name_id: id("NAME"),
            is_for_reader: false,
            anonymous_names: 0,
            depth: 0,
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        fn of<K, V>(table: &FxHashMap<K, V>) -> usize {
            table.capacity() * size_of::<(K, V)>()
        }
        let of_classes = of(&self.declarations) + of(&self.constants) + of(&self.derives);
        let of_records = of(&self.globals) + of(&self.instances) + of(&self.fields);
        self.arena.bytes() + of_classes + of_records + size_of_val(&self.defs[..])
    }

    /// Runs `step` one level deeper, within the limit on recursion.
    pub fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.arena.work(1)?;
        if self.depth >= TABLEGEN_DEPTH {
            return Err(statement_limit(format!("recurses more than {TABLEGEN_DEPTH} deep")));
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    /// Runs `step` as if it were `moment`.
    pub fn at<T>(&mut self, moment: Moment, step: impl FnOnce(&mut Self) -> T) -> T {
        let present = std::mem::replace(&mut self.moment, moment);
        let outcome = step(self);
        self.moment = present;
        outcome
    }

    /// A name that no other record has.
    pub fn anonymous_name(&mut self) -> Outcome<&'a str> {
        self.anonymous_names += 1;
        Ok(self.arena.string(&format!("anonymous_{}{ANONYMOUS}", self.anonymous_names))?)
    }

    /// Gives `name` a meaning at the top, and returns whether it had none.
    pub fn define(&mut self, name: Id, global: Global<'a>) -> Outcome<bool> {
        self.arena.hold(ENTRY_BYTES)?;
        Ok(self.globals.insert(name, global).is_none())
    }

    /// `outer`, with one more binding.
    pub fn bind(&self, binding: Binding<'a>, outer: Scope<'a>) -> Outcome<Scope<'a>> {
        let names = if let Binding::Arguments(names, _) = binding { names.len() } else { 1 };
        let size = names + outer.map_or(0, |outer| outer.size);
        self.arena.put(Frame { binding, outer, size }).map(Some)
    }

    /// `expr` in `scope`, to be worked out as the value of `item` when that is first used.
    pub fn thunk(
        &self,
        item: &'a Item,
        expr: &'a Expr,
        scope: Scope<'a>,
    ) -> Outcome<&'a Thunk<'a>> {
        self.arena.put(self.unforced(item, expr, scope))
    }

    fn unforced(&self, item: &'a Item, expr: &'a Expr, scope: Scope<'a>) -> Thunk<'a> {
        let (ty, moment) = (item.declared_type(), self.moment);
        Thunk { expr, scope, ty, passing: Passing::Converted, moment, value: Cell::new(None) }
    }

    /// `scope`, after a `defvar`.
    pub fn bind_defvar(&self, variable: &'a Item, scope: Scope<'a>) -> Outcome<Scope<'a>> {
        let thunk = self.thunk(variable, &variable.value, scope)?;
        self.bind(Binding::Defvar(variable.name.id, thunk), scope)
    }

    /// Matches what is `given` in the scope `caller` to a template's `parameters`.
    pub fn arguments(
        &self,
        parameters: &'a [Item],
        given: &'a ClassRef,
        caller: Scope<'a>,
        passing: Passing,
    ) -> Outcome<Arguments<'a>> {
        self.arena.scan(given.arguments.len() * (parameters.len() + 1))?;
        let thunks = self.arena.slice(parameters.iter().map(|_| Cell::new(None)))?;
        for (position, Argument { name, value }) in given.arguments.iter().enumerate() {
            let index = name.as_ref().map_or(Some(position), |name| {
                parameters.iter().position(|parameter| parameter.name.id == name.id)
            });
            if let Some(index) = index.filter(|&index| index < parameters.len()) {
                let thunk = Thunk { passing, ..self.unforced(&parameters[index], value, caller) };
                thunks[index].set(Some(self.arena.put(thunk)?));
            }
        }
        Ok(thunks)
    }

    /// The scope within a class or a multiclass that stands in `outer`, where `NAME` is `name`.
    pub fn template_scope(
        &self,
        name: &'a str,
        parameters: &'a [Item],
        arguments: Arguments<'a>,
        outer: Scope<'a>,
    ) -> Outcome<Scope<'a>> {
        let named = self.bind(Binding::Value(self.name_id, Value::Str(name)), outer)?;
        self.bind(Binding::Arguments(parameters, arguments), named)
    }

    /// The value of `thunk`, which is worked out only once.
    pub fn force(&mut self, thunk: &'a Thunk<'a>) -> Outcome<Value<'a>> {
        if let Some(value) = thunk.value.get() {
            return Ok(value);
        }
        let mut value = self.at(thunk.moment, |this| this.value(thunk.expr, thunk.scope))?;
        if let Some(&ty) = thunk.ty {
            value = match (value, self.converted(value, ty)?) {
                (Value::Int(given), Value::Bits(bits)) if thunk.passing == Passing::Inherited => {
                    Value::Bits(self.arena.put(Bits { number: Some(given), ..*bits })?)
                }
                (_, converted) => converted,
            };
        }
        thunk.value.set(Some(value));
        Ok(value)
    }

    fn local(&mut self, name: &Ident, scope: Scope<'a>) -> Outcome<Option<Value<'a>>> {
        self.arena.scan(scope.map_or(0, |frame| frame.size))?;
        for frame in std::iter::successors(scope, |frame| frame.outer) {
            match frame.binding {
                Binding::Value(id, value) if id == name.id => return Ok(Some(value)),
                Binding::Defvar(id, thunk) if id == name.id => return self.force(thunk).map(Some),
                Binding::Arguments(parameters, thunks) => {
                    let Some(index) = parameters.iter().position(|item| item.name.id == name.id)
                    else {
                        continue;
                    };
                    if thunks[index].get().is_none() {
                        // A default sees the parameters before it.
                        let earlier = Binding::Arguments(&parameters[..index], thunks);
                        let (item, scope) = (&parameters[index], self.bind(earlier, frame.outer)?);
                        thunks[index].set(Some(self.thunk(item, &item.value, scope)?));
                    }
                    return thunks[index].get().map(|thunk| self.force(thunk)).transpose();
                }
                Binding::Fields(record, layer) => {
                    if let Some(declaration) = self.declaration(layer, name.id)? {
                        return match self.loop_variable(record, name.id)? {
                            Some(value) => Ok(Some(value)),
                            None => self.own_field(record, declaration).map(Some),
                        };
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The variable of a `foreach` around `record`. `llvm-tblgen` fills those in by name before it
    /// resolves fields, so one hides a field of its name, even from the record's classes.
    fn loop_variable(&self, record: &Record<'a>, name: Id) -> Outcome<Option<Value<'a>>> {
        for Layer { scope, .. } in record.layers() {
            self.arena.scan(scope.map_or(0, |frame| frame.size))?;
            for frame in std::iter::successors(scope, |frame| frame.outer) {
                if let Binding::Value(id, value) = frame.binding
                    && id == name
                {
                    return Ok(Some(value));
                }
            }
        }
        Ok(None)
    }

    /// The record, set or variable that is called `name` at the top.
    pub fn global(&mut self, name: &str) -> Outcome<Value<'a>> {
        self.arena.scan(name.len())?;
        match self.globals.get(&id(name)) {
            Some(&Global::Record(record, _)) => Ok(Value::Record(record)),
            Some(&Global::Defset(members)) => Ok(Value::List(members)),
            Some(&Global::Defvar(thunk)) => self.force(thunk),
            None => fault(format!("{} is not defined", quoted(name))),
        }
    }

    /// What `expr` stands for in `scope`.
    pub fn value(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<Value<'a>> {
        self.nested(|this| this.evaluate(expr, scope, false))
    }

    /// The identifiers that `expr` uses.
    pub fn names_in(&self, expr: &Expr) -> Outcome<Vec<Id>> {
        let (mut names, mut parts) = (Vec::new(), 0);
        expr.walk(&mut |part| {
            parts += 1;
            if let Expr::Ident(name) = part {
                names.push(name.id);
            }
        });
        self.arena.work(parts)?;
        Ok(names)
    }

    /// Whether the condition `expr` is true.
    pub fn holds(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<bool> {
        Ok(self.value(expr, scope)?.int()? != 0)
    }

    /// In a record's name and after `#`, an identifier that is no local stands for its own text.
    pub fn name(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<&'a str> {
        let value = self.pasted(expr, scope)?;
        self.text(value)
    }

    fn pasted(&mut self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<Value<'a>> {
        self.nested(|this| this.evaluate(expr, scope, true))
    }

    /// `value` as it is pasted into a name.
    pub fn text(&self, value: Value<'a>) -> Outcome<&'a str> {
        match value {
            Value::Record(record) => Ok(record.name),
            Value::Int(_) | Value::Bits(_) => Ok(self.arena.string(&value.int()?.to_string())?),
            _ => value.string(),
        }
    }

    /// What `each` gives for every one of `items`.
    pub fn map<T, U>(
        &mut self,
        items: &'a [T],
        mut each: impl FnMut(&mut Self, &'a T) -> Outcome<U>,
    ) -> Outcome<&'a [U]> {
        let mut results = self.arena.room(items.len())?;
        for item in items {
            results.push(each(self, item)?);
        }
        Ok(results.into_bump_slice())
    }

    /// As [`Self::map`], for operands, which are not kept.
    pub fn operands<T, U>(
        &mut self,
        items: &'a [T],
        mut each: impl FnMut(&mut Self, &'a T) -> Outcome<U>,
    ) -> Outcome<Vec<U>> {
        self.arena.hold(items.len().saturating_sub(FREE_OPERANDS) * size_of::<U>())?;
        items.iter().map(|item| each(self, item)).collect()
    }

    fn evaluate(&mut self, expr: &'a Expr, scope: Scope<'a>, is_name: bool) -> Outcome<Value<'a>> {
        match expr {
            Expr::Unset => Ok(Value::Unset),
            &Expr::Int(number) => Ok(Value::Int(number)),
            &Expr::Binary(number, width) => self.bits_of(number, width),
            Expr::Code(text) if self.is_for_reader => Ok(Value::Code(text)),
            Expr::Str(text) | Expr::Code(text) => Ok(Value::Str(text)),
            Expr::Ident(name) => match self.local(name, scope)? {
                Some(value) => Ok(value),
                None if is_name => Ok(Value::Str(&name.text)),
                None => self.global(&name.text),
            },
            Expr::List(items, _) => {
                self.map(items, |this, item| this.value(item, scope)).map(Value::List)
            }
            Expr::Bits(parts) => {
                let parts = self.operands(parts, |this, part| this.value(part, scope))?;
                self.concatenated_bits(&parts)
            }
            Expr::Dag(parts) => {
                let parts = self.map(parts, |this, part| {
                    let name = part.name.as_deref();
                    Ok(DagPart { value: this.value(&part.value, scope)?, name })
                });
                parts.map(Value::Dag)
            }
            Expr::Instance(class) => self.instance(class, scope).map(Value::Record),
            Expr::Suffixed(whole, suffixes) => {
                let whole = self.value(whole, scope)?;
                suffixes.iter().try_fold(whole, |whole, suffix| self.part(whole, suffix, scope))
            }
            Expr::Ranges(pieces) => self.ranges(pieces, scope),
            Expr::Paste(parts) => self.paste(parts, scope, is_name),
            Expr::Operation(operation) => self.operation(operation, scope),
        }
    }

    fn paste(&mut self, parts: &'a [Expr], scope: Scope<'a>, is_name: bool) -> Outcome<Value<'a>> {
        let first = self.nested(|this| this.evaluate(&parts[0], scope, is_name))?;
        if let Value::List(_) = first {
            let mut lists = self.operands(&parts[1..], |this, part| this.value(part, scope))?;
            lists.insert(0, first);
            return self.concatenated_lists(&lists);
        }
        let mut is_code = matches!(first, Value::Code(_));
        let first = self.text(first)?;
        let rest = self.operands(&parts[1..], |this, part| {
            let value = this.pasted(part, scope)?;
            is_code |= matches!(value, Value::Code(_));
            this.text(value)
        })?;
        let text = self.arena.joined([first].into_iter().chain(rest.iter().copied()), "")?;
        Ok(if is_code { Value::Code(text) } else { Value::Str(text) })
    }

    /// The field, elements or bits of `whole` that `suffix` picks.
    fn part(
        &mut self,
        whole: Value<'a>,
        suffix: &'a Suffix,
        scope: Scope<'a>,
    ) -> Outcome<Value<'a>> {
        self.arena.work(1)?;
        match (suffix, whole) {
            (Suffix::Field(name), Value::Record(record)) => self.field(record, name),
            // An encoding may take bits from a record that pseudo instructions leave unset.
            (Suffix::Field(_), Value::Unset) if self.is_for_reader => Ok(Value::Unset),
            (Suffix::Field(_), _) => whole.mismatch("a record"),
            (Suffix::Elements(indexes), _) => {
                let indexes = self.value(indexes, scope)?;
                self.elements(whole.list()?, indexes)
            }
            (Suffix::Bits(indexes), _) => {
                let indexes = self.value(indexes, scope)?.list()?;
                self.picked_bits(whole, indexes)
            }
        }
    }

    fn ranges(&mut self, pieces: &'a [RangePiece], scope: Scope<'a>) -> Outcome<Value<'a>> {
        let lists = self.operands(pieces, |this, RangePiece { first, last }| {
            match (this.value(first, scope)?, last) {
                (list @ Value::List(_), None) => Ok(list),
                (single, None) => this.arena.slice([single].into_iter()).map(Value::List),
                (first, Some(last)) => {
                    let (first, last) = (first.int()?, this.value(last, scope)?.int()?);
                    let step = if first <= last { 1 } else { -1 };
                    this.sequence(first, last.saturating_add(step), step)
                }
            }
        })?;
        if let [only] = lists[..] { Ok(only) } else { self.concatenated_lists(&lists) }
    }
}
