//! Runs a root's statements, to learn which records they make and where.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluator::{Evaluator, Global, limit};
use super::values::{
    Binding, Class, DefinedMulticlass, Defm, Layer, Lets, Location, Outcome, Record, Scope, Thunk,
    Value, fault,
};
use crate::limits::{self, TABLEGEN_ROOT, TABLEGEN_STATEMENT};
use crate::tablegen::parse::tree::{
    ClassRef, Definition, Directive, Expr, Form, Id, Item, Statement, id,
};

/// A unit's files, by their place among its inputs.
pub trait Files<'a> {
    /// What a file says.
    fn statements(&self, file: usize) -> &'a [Statement];
    /// The file that the include on `line` of `file` means.
    fn included(&self, file: usize, line: u32) -> Option<usize>;
}

/// The running of one root, and what it has made.
pub struct Run<'a> {
    pub evaluator: Evaluator<'a>,
    files: &'a dyn Files<'a>,
    multiclasses: FxHashMap<Id, &'a DefinedMulticlass<'a>>,
    macros: FxHashSet<&'a str>,
    open_files: Vec<usize>,
    /// The members of the `defset`s that are open.
    sets: Vec<Vec<Value<'a>>>,
    most_records: usize,
    /// The named records, each with the place of its `def`.
    pub records: Vec<(&'a Record<'a>, Location)>,
    /// The first fault of each line, by file.
    pub faults: std::collections::BTreeMap<(usize, u32), String>,
}

/// Where a statement runs.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    file: usize,
    scope: Scope<'a>,
    lets: Option<&'a Lets<'a>>,
    /// Within a multiclass: the `defm` that it is run for, and what `NAME` is.
    defm: Option<(&'a Defm<'a>, &'a str)>,
    /// Within a loop or a multiclass, where one statement's budget serves all that it holds.
    is_repeated: bool,
    /// Within any block, where a `defvar` is local.
    is_nested: bool,
}

impl<'a> Run<'a> {
    /// Runs the first of `files`.
    pub fn of_root(evaluator: Evaluator<'a>, files: &'a dyn Files<'a>) -> Self {
        let mut run = Self {
            evaluator,
            files,
            multiclasses: FxHashMap::default(),
            macros: FxHashSet::default(),
            open_files: vec![0],
            sets: Vec::new(),
            most_records: 0,
            records: Vec::new(),
            faults: Default::default(),
        };
        // At the top, every fault is noted where it happens.
        _ = run.block(files.statements(0), Setting::default());
        run
    }

    fn block(&mut self, statements: &'a [Statement], mut setting: Setting<'a>) -> Outcome<()> {
        let mut conditionals = Vec::new();
        for statement in statements {
            if let Form::Directive(directive) = &statement.form {
                self.directive(directive, &mut conditionals);
            } else if !conditionals.contains(&false) {
                self.guarded(statement, &mut setting)?;
            }
        }
        Ok(())
    }

    /// `conditionals` says, of each that is open, whether its current branch is on.
    fn directive(&mut self, directive: &'a Directive, conditionals: &mut Vec<bool>) {
        match directive {
            Directive::Define(_) if conditionals.contains(&false) => {}
            Directive::Define(name) => _ = self.macros.insert(name),
            Directive::Ifdef(name) => conditionals.push(self.macros.contains(&**name)),
            Directive::Ifndef(name) => conditionals.push(!self.macros.contains(&**name)),
            Directive::Else => {
                if let Some(is_on) = conditionals.last_mut() {
                    *is_on = !*is_on;
                }
            }
            Directive::Endif => _ = conditionals.pop(),
        }
    }

    /// A fault costs the statement it is in. A limit costs the loop or `defm` around that, whole.
    fn guarded(&mut self, statement: &'a Statement, setting: &mut Setting<'a>) -> Outcome<()> {
        if let Some(error) = &statement.error {
            self.faults.entry((setting.file, error.line)).or_insert_with(|| error.cause.clone());
            return Ok(());
        }
        let made = self.records.len();
        if !setting.is_repeated {
            self.evaluator.renew_allowance();
            self.most_records = TABLEGEN_ROOT.records.min(made + TABLEGEN_STATEMENT.records);
        }
        match self.statement(statement, setting) {
            Err(fault) if fault.is_limit && setting.is_repeated => return Err(fault),
            Err(fault) => {
                if fault.is_limit {
                    self.records.truncate(made);
                }
                self.faults.entry((setting.file, statement.start.line)).or_insert(fault.cause);
            }
            Ok(()) => {}
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a Statement, setting: &mut Setting<'a>) -> Outcome<()> {
        let (arena, Setting { file, scope, lets, .. }) = (self.evaluator.arena, *setting);
        let inner = Setting { is_nested: true, ..*setting };
        match &statement.form {
            Form::Directive(_) | Form::Deftype(..) | Form::Check(_) | Form::Empty => {}
            Form::Include(target) => self.include(target, statement.start.line, *setting)?,
            Form::Class(class) => {
                let layer = Layer { parents: &class.parents, lets, body: &class.body, scope };
                let defined = arena.alloc(Class {
                    id: class.name.id,
                    parameters: &class.template_arguments,
                    layer,
                });
                // It was only announced before, so what was learnt of it no longer holds.
                if self.evaluator.classes.insert(class.name.id, defined).is_some() {
                    self.evaluator.has_field.clear();
                    self.evaluator.derives.clear();
                }
            }
            Form::Multiclass(syntax) => {
                _ = self.multiclasses.insert(
                    syntax.name.id,
                    arena.alloc(DefinedMulticlass { syntax, file, scope, lets }),
                )
            }
            Form::Def(def) => self.def(def, *setting)?,
            Form::Defm(defm) => self.defm(defm, *setting)?,
            Form::Defvar(Item { name, value, .. }) if setting.is_nested => {
                setting.scope =
                    self.evaluator.bind(Binding::Defvar(name.id, Thunk::new(value, scope)), scope)
            }
            Form::Defvar(Item { name, value, .. }) => {
                _ = self
                    .evaluator
                    .globals
                    .insert(name.id, Global::Defvar(arena.alloc(Thunk::new(value, scope))))
            }
            Form::Defset(name, _, body) => {
                self.sets.push(Vec::new());
                let outcome = self.block(body, *setting);
                let members = self.sets.pop().unwrap_or_default();
                self.evaluator
                    .globals
                    .insert(name.id, Global::Value(Value::List(arena.alloc_slice_copy(&members))));
                outcome?;
            }
            Form::Foreach(name, values, body) if self.may_name_records(body) => {
                for &value in self.evaluator.value(values, scope)?.list()? {
                    self.evaluator.spend(1 + body.len())?;
                    let scope = self.evaluator.bind(Binding::Value(name.id, value), scope);
                    self.block(body, Setting { scope, is_repeated: true, ..inner })?;
                }
            }
            Form::If(condition, then, otherwise)
                if self.may_name_records(then) || self.may_name_records(otherwise) =>
            {
                let holds = self.evaluator.value(condition, scope)?.int()? != 0;
                self.block(if holds { then } else { otherwise }, inner)?;
            }
            Form::Foreach(..) | Form::If(..) => {}
            Form::Let(items, body) => self.block(
                body,
                Setting { lets: Some(arena.alloc(Lets { items, scope, outer: lets })), ..inner },
            )?,
        }
        Ok(())
    }

    /// Patterns are most of a target's loops, and have no names.
    fn may_name_records(&self, statements: &[Statement]) -> bool {
        statements.iter().any(|statement| match &statement.form {
            // It is run so that its mistake is reported.
            _ if statement.error.is_some() => true,
            Form::Def(def) | Form::Defm(def) => def.name_value.is_some() || !self.sets.is_empty(),
            Form::Foreach(_, _, body) | Form::Let(_, body) => self.may_name_records(body),
            Form::If(_, then, otherwise) => {
                self.may_name_records(then) || self.may_name_records(otherwise)
            }
            Form::Defvar(_) | Form::Deftype(..) | Form::Check(_) | Form::Empty => false,
            _ => true,
        })
    }

    fn include(&mut self, target: &str, line: u32, setting: Setting<'a>) -> Outcome<()> {
        let Some(file) = self.files.included(setting.file, line) else {
            return fault(format!("the included file {target:?} is not in the tree"));
        };
        // A guarded file may be reached from itself once, and is then empty.
        if self.open_files.iter().filter(|&&open| open == file).count()
            > usize::from(self.is_guarded(file))
        {
            return fault(format!("the include of {target:?} is circular"));
        } else if self.open_files.len() > limits::EXPANSION_DEPTH {
            return fault(format!("includes nest more than {} deep", limits::EXPANSION_DEPTH));
        }
        self.evaluator.spend(100 * self.files.statements(file).len())?;
        self.open_files.push(file);
        let outcome = self.block(self.files.statements(file), Setting { file, ..setting });
        self.open_files.pop();
        outcome
    }

    fn is_guarded(&self, file: usize) -> bool {
        matches!(
            self.files.statements(file).first(),
            Some(Statement { form: Form::Directive(..), .. })
        )
    }

    /// In a multiclass, a name that does not use `NAME` comes after it.
    fn name(&mut self, name: &'a Expr, setting: Setting<'a>) -> Outcome<&'a str> {
        let own = self.evaluator.name(name, setting.scope)?;
        match setting.defm {
            Some((_, prefix)) if !self.uses_name(name, setting.scope, &mut Vec::new()) => {
                self.evaluator.joined(&[prefix, own], "")?.string()
            }
            _ => Ok(own),
        }
    }

    /// Whether `expr` uses `NAME`, itself or through a `defvar` that is not yet `seen`.
    fn uses_name(&self, expr: &Expr, scope: Scope<'a>, seen: &mut Vec<Id>) -> bool {
        let mut names = Vec::new();
        expr.walk(&mut |part| {
            if let Expr::Ident(name) = part {
                names.push(name.id);
            }
        });
        names.into_iter().any(|name| {
            let mut frames = std::iter::successors(scope, |frame| frame.outer);
            let defvar = frames.find_map(|frame| match &frame.binding {
                Binding::Defvar(id, thunk) if *id == name => Some(thunk),
                _ => None,
            });
            match defvar {
                _ if name == self.evaluator.name_id => true,
                Some(thunk) if !seen.contains(&name) => {
                    seen.push(name);
                    self.uses_name(thunk.expr, thunk.scope, seen)
                }
                _ => false,
            }
        })
    }

    fn def(&mut self, def: &'a Definition, setting: Setting<'a>) -> Outcome<()> {
        let name = def.name_value.as_ref().map(|name| self.name(name, setting)).transpose()?;
        let name = name.filter(|name| !name.is_empty() && !name.contains(ANONYMOUS));
        if name.is_none() && self.sets.is_empty() {
            return Ok(());
        } else if self.records.len() >= self.most_records {
            return limit(format!("it makes more than {} records", TABLEGEN_STATEMENT.records));
        }
        let own = Layer {
            parents: &def.parents,
            lets: setting.lets,
            body: &def.body,
            scope: setting.scope,
        };
        let record = Record {
            name: name.unwrap_or(ANONYMOUS),
            own,
            defm: setting.defm.map(|(defm, _)| defm),
            known: Cell::new(None),
        };
        let record = &*self.evaluator.arena.alloc(record);
        self.sets.iter_mut().for_each(|set| set.push(Value::Record(record)));
        if let Some(name) = name
            && self
                .evaluator
                .globals
                .insert(id(name), Global::Value(Value::Record(record)))
                .is_none()
        {
            self.records.push((record, (setting.file, def.name.place)));
        }
        // The record stands, even if a class that it names is missing.
        def.parents.iter().try_for_each(|parent| self.evaluator.class(&parent.name).map(drop))
    }

    fn defm(&mut self, defm: &'a Definition, setting: Setting<'a>) -> Outcome<()> {
        let name = match &defm.name_value {
            Some(name) => self.name(name, setting)?,
            None if self.sets.is_empty() => return Ok(()),
            None => ANONYMOUS,
        };
        // Its multiclasses come first, and then any classes.
        let is_class = |parent: &ClassRef| {
            !self.multiclasses.contains_key(&parent.name.id)
                && self.evaluator.classes.contains_key(&parent.name.id)
        };
        let (multiclasses, classes) = defm.parents.split_at(
            defm.parents.iter().skip(1).position(is_class).map_or(defm.parents.len(), |at| at + 1),
        );
        let layer = Layer { parents: classes, lets: setting.lets, body: &[], scope: setting.scope };
        let step = self.evaluator.arena.alloc(Defm {
            place: (setting.file, defm.name.place),
            layer,
            outer: setting.defm.map(|(defm, _)| defm),
        });
        multiclasses
            .iter()
            .try_for_each(|multiclass| self.instantiate(multiclass, setting.scope, (step, name), 0))
    }

    fn instantiate(
        &mut self,
        reference: &'a ClassRef,
        caller: Scope<'a>,
        defm: (&'a Defm<'a>, &'a str),
        depth: usize,
    ) -> Outcome<()> {
        let Some(&DefinedMulticlass { syntax, file, scope, lets }) =
            self.multiclasses.get(&reference.name.id).copied()
        else {
            return fault(format!("the multiclass `{}` is not defined", reference.name.text));
        };
        if depth + std::iter::successors(Some(defm.0), |defm| defm.outer).count()
            > limits::TABLEGEN_NESTING
        {
            return limit(format!("multiclasses nest more than {} deep", limits::TABLEGEN_NESTING));
        }
        self.evaluator.spend(1 + syntax.statements.len())?;
        let named =
            self.evaluator.bind(Binding::Value(self.evaluator.name_id, Value::Str(defm.1)), scope);
        let scope =
            self.evaluator.bind_arguments(&syntax.template_arguments, reference, caller, named);
        syntax
            .parents
            .iter()
            .try_for_each(|parent| self.instantiate(parent, scope, defm, depth + 1))?;
        self.block(
            &syntax.statements,
            Setting { file, scope, lets, defm: Some(defm), is_repeated: true, is_nested: true },
        )
    }
}

/// Stands in for the name that TableGen would number. No written name can hold it.
const ANONYMOUS: &str = "\0anonymous";
