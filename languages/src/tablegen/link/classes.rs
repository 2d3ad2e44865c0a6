//! What derives from a class: `def`s, other classes, and the records of `Class<arguments>`.

use std::cmp::Ordering;

use super::arena::ENTRY_BYTES;
use super::evaluator::{Evaluator, Global, Instance};
use super::fault::{Outcome, fault, quoted};
use super::values::{Arguments, Class, Layer, Moment, Passing, Record, Scope, Value};
use crate::tablegen::parse::tree::{ClassRef, Id, Ident, id};

impl<'a> Evaluator<'a> {
    /// Adds a class, in place of any that only announced it.
    pub fn define_class(&mut self, class: Class<'a>) -> Outcome<()> {
        if self.classes.insert(class.name.id, self.arena.put(class)?).is_some() {
            // What was learnt of the announced class no longer holds.
            self.declarations = Default::default();
            self.constants = Default::default();
            self.derives = Default::default();
        }
        Ok(())
    }

    /// The class called `name`.
    pub fn class(&self, name: &Ident) -> Outcome<&'a Class<'a>> {
        match self.classes.get(&name.id) {
            Some(class) => Ok(class),
            None => fault(format!("the class {} is not defined", quoted(&name.text))),
        }
    }

    /// Whether `record` derives from the class `ancestor`.
    pub fn is_a(&mut self, record: &'a Record<'a>, ancestor: Id) -> Outcome<bool> {
        for layer in record.layers() {
            if self.any_derives(layer.parents, ancestor)? {
                return Ok(true);
            }
        }
        Ok(record.instance_of == Some(ancestor))
    }

    /// The root's last record that derives from `class`.
    pub fn last_of(&mut self, class: Id) -> Outcome<Option<&'a Record<'a>>> {
        for index in (0..self.defs.len()).rev() {
            let record = self.defs[index];
            if self.is_a(record, class)? {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn any_derives(&mut self, parents: &'a [ClassRef], ancestor: Id) -> Outcome<bool> {
        self.arena.work(1 + parents.len())?;
        for parent in parents {
            let Some(&class) = self.classes.get(&parent.name.id) else { continue };
            let derives = match self.derives.get(&(class.name.id, ancestor)) {
                Some(&known) => known,
                None => {
                    let derives = class.name.id == ancestor
                        || self.nested(|this| this.any_derives(class.layer.parents, ancestor))?;
                    self.arena.hold(ENTRY_BYTES)?;
                    *self.derives.entry((class.name.id, ancestor)).or_insert(derives)
                }
            };
            if derives {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The record of `Class<arguments>`. The same arguments give the same record.
    pub fn instance(&mut self, given: &'a ClassRef, caller: Scope<'a>) -> Outcome<&'a Record<'a>> {
        let class = self.class(&given.name)?;
        let arguments = self.arguments(class.parameters, given, caller, Passing::Converted)?;
        let key = match self.instance_key(given, arguments) {
            Ok(key) => Some(key),
            Err(fault) if fault.is_limit => return Err(fault),
            // The argument at fault may never be needed.
            Err(_) => None,
        };
        if let Some(known) = key.as_ref().and_then(|key| self.instances.get(key)) {
            return Ok(known);
        }
        let name = self.anonymous_name()?;
        let scope = self.template_scope(name, class.parameters, arguments, class.layer.scope)?;
        let record = self.arena.put(Record {
            name,
            place: class.name.place,
            own: Layer { scope, ..class.layer },
            instance_of: Some(class.name.id),
            defm: None,
            moment: Moment { is_final: true, ..self.moment },
        })?;
        if let Some(key) = key {
            self.arena.hold(ENTRY_BYTES)?;
            self.instances.insert(key, record);
        }
        Ok(record)
    }

    fn instance_key(
        &mut self,
        given: &ClassRef,
        arguments: Arguments<'a>,
    ) -> Outcome<Instance<'a>> {
        let values = self.map(arguments, |this, thunk| {
            let Some(thunk) = thunk.get() else { return Ok(None) };
            let value = this.force(thunk)?;
            this.pay_to_hash(value)?;
            Ok(Some(value))
        })?;
        let positional = given.arguments.iter().filter(|given| given.name.is_none()).count();
        Ok(Instance { class: given.name.id, positional, values })
    }

    /// Values share their parts, so one that takes little memory may still be vast.
    fn pay_to_hash(&mut self, value: Value<'a>) -> Outcome<()> {
        self.nested(|this| match value {
            Value::List(items) => items.iter().try_for_each(|&item| this.pay_to_hash(item)),
            Value::Dag(parts) => parts.iter().try_for_each(|part| {
                this.arena.scan(part.name.map_or(0, str::len))?;
                this.pay_to_hash(part.value)
            }),
            Value::Bits(bits) => this.arena.work(bits.each.len()),
            _ => this.arena.scan(value.text_bytes()),
        })
    }

    /// `!exists`: whether a record of `class` is called `name`.
    pub fn exists(&mut self, class: Id, name: &str) -> Outcome<bool> {
        let Moment { run, is_final, .. } = self.moment;
        match self.globals.get(&id(name)) {
            // A record can see itself.
            Some(&Global::Record(record, index)) if index <= run || !is_final => {
                self.is_a(record, class)
            }
            _ => Ok(false),
        }
    }

    /// `!instances`: the records of `class` among the first `count`, in the order of their names.
    pub fn instances_of(
        &mut self,
        class: Id,
        regex: Option<&'a str>,
        count: usize,
    ) -> Outcome<Value<'a>> {
        let mut records = Vec::new();
        for index in 0..count {
            let record = self.defs[index];
            if self.is_a(record, class)?
                && regex.map_or(Ok(true), |regex| self.matches(record.name, regex))?
            {
                self.arena.work(record.name.len())?;
                records.push(record);
            }
        }
        records.sort_by(|a, b| numeric_order(a.name, b.name));
        self.arena.slice(records.into_iter().map(Value::Record)).map(Value::List)
    }
}

/// LLVM's order of names, in which `r2` comes before `r10`.
fn numeric_order(a: &str, b: &str) -> Ordering {
    /// Digits that follow each other are one run, and any other byte is a run by itself.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Run<'a> {
        first: u8,
        length: usize,
        bytes: &'a [u8],
    }

    fn runs(name: &str) -> impl Iterator<Item = Run<'_>> {
        let chunks = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        chunks.map(|bytes| {
            let first = if bytes[0].is_ascii_digit() { b'0' } else { bytes[0] };
            Run { first, length: bytes.len(), bytes }
        })
    }

    runs(a).cmp(runs(b))
}
