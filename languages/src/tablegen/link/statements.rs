//! Runs a root's statements, to learn which records they make and where.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::{root_limit, statement_limit};
use super::evaluator::{Evaluator, Global};
use super::fault::{Outcome, fault, quoted};
use super::files::Files;
use super::symbols::{Named, symbol_bytes};
use super::values::{
    ANONYMOUS, Binding, Class, DefinedMulticlass, Defm, Layer, Lets, Moment, Passing, Record,
    Scope, Value,
};
use crate::limits::{
    EXPANSION_DEPTH, TABLEGEN_DEPTH, TABLEGEN_NESTING, TABLEGEN_ROOT, TABLEGEN_STATEMENT,
};
use crate::tablegen::parse::Conditionals;
use crate::tablegen::parse::tree::{
    ClassRef, Definition, Directive, Expr, Form, Id, Ident, Statement, id,
};

/// What each statement of an included file costs, so that includes cannot multiply without end.
const STEPS_TO_INCLUDE: usize = 100;

/// The running of one root, and what it has made.
pub struct Run<'a> {
    pub evaluator: Evaluator<'a>,
    files: &'a Files,
    multiclasses: FxHashMap<Id, &'a DefinedMulticlass<'a>>,
    macros: FxHashSet<&'a str>,
    open_files: Vec<usize>,
    /// How many records there were when the statement at the top began.
    earlier_records: usize,
    /// The classes whose records become symbols even with no name, and those derived from them.
    named_by_rules: FxHashSet<Id>,
    /// The classes that were announced and then defined, each with the file of the announcement.
    pub announced: Vec<(usize, &'a Ident)>,
    /// The records that become symbols.
    pub records: Vec<Named<'a>>,
    /// The first fault of each line, by file.
    pub faults: BTreeMap<(usize, u32), String>,
}

/// Where a statement runs.
#[derive(Clone, Copy, Default)]
struct Setting<'a> {
    file: usize,
    scope: Scope<'a>,
    lets: Option<&'a Lets<'a>>,
    /// Within a multiclass: the `defm` that it is run for, and what `NAME` is.
    defm: Option<(&'a Defm<'a>, &'a str)>,
    /// Within a loop or a multiclass, where one statement's quota serves all that it holds.
    is_repeated: bool,
    /// Within any block, where a `defvar` is local.
    is_nested: bool,
    /// Whether a `defset` or `!instances` can reach a record with no name, so that it must be made.
    needs_anonymous: bool,
    /// Within a loop, an `if` or a multiclass: how many `def`s had run when that was read.
    read: Option<usize>,
    /// How many blocks and included files are open.
    depth: usize,
}

impl<'a> Run<'a> {
    /// Runs the first of `files`. Records of the classes `named_by_rules` need no name of their own.
    pub fn of_root(
        evaluator: Evaluator<'a>,
        files: &'a Files,
        named_by_rules: FxHashSet<Id>,
    ) -> Self {
        Self::new(evaluator, files, files.list_instances(), named_by_rules)
    }

    /// The same, but it always makes the records that have no name, such as patterns.
    pub fn with_anonymous(evaluator: Evaluator<'a>, files: &'a Files) -> Self {
        Self::new(evaluator, files, true, FxHashSet::default())
    }

    fn new(
        evaluator: Evaluator<'a>,
        files: &'a Files,
        needs_anonymous: bool,
        named_by_rules: FxHashSet<Id>,
    ) -> Self {
        let mut run = Self {
            evaluator,
            files,
            multiclasses: FxHashMap::default(),
            macros: FxHashSet::default(),
            open_files: vec![0],
            earlier_records: 0,
            named_by_rules,
            announced: Vec::new(),
            records: Vec::new(),
            faults: BTreeMap::new(),
        };
        let top = Setting { needs_anonymous, ..Setting::default() };
        // At the top, every fault is noted where it happens.
        _ = run.block(files.statements(0), top);
        run
    }

    /// Returns the scope at its end.
    fn block(
        &mut self,
        statements: &'a [Statement],
        mut setting: Setting<'a>,
    ) -> Outcome<Scope<'a>> {
        setting.depth += 1;
        if setting.depth > TABLEGEN_DEPTH {
            return Err(statement_limit(format!("recurses more than {TABLEGEN_DEPTH} deep")));
        }
        self.evaluator.arena.work(1 + statements.len())?;
        let mut conditionals = Conditionals::default();
        for statement in statements {
            match &statement.form {
                Form::Directive(directive) => self.directive(directive, &mut conditionals)?,
                _ if conditionals.is_on() => self.guarded(statement, &mut setting)?,
                _ => {}
            }
        }
        Ok(setting.scope)
    }

    fn directive(&mut self, directive: &'a Directive, open: &mut Conditionals) -> Outcome<()> {
        if let Directive::Define(name) | Directive::Ifdef(name) | Directive::Ifndef(name) =
            directive
        {
            self.evaluator.arena.scan(name.len())?;
        }
        match directive {
            Directive::Define(name) if open.is_on() => _ = self.macros.insert(name),
            Directive::Define(_) => {}
            Directive::Ifdef(name) => open.open(self.macros.contains(&**name)),
            Directive::Ifndef(name) => open.open(!self.macros.contains(&**name)),
            Directive::Else => open.flip(),
            Directive::Endif => open.close(),
        }
        Ok(())
    }

    /// A fault costs the statement it is in. A limit costs the loop or `defm` around that, whole.
    fn guarded(&mut self, statement: &'a Statement, setting: &mut Setting<'a>) -> Outcome<()> {
        if let Some(error) = &statement.error {
            self.faults.entry((setting.file, error.line)).or_insert_with(|| error.cause.clone());
            return Ok(());
        }
        let (made, run) = (self.records.len(), self.evaluator.defs.len());
        self.evaluator.moment = Moment { read: setting.read.unwrap_or(run), run, is_final: false };
        if !setting.is_repeated {
            self.start_statement();
        }
        let outcome = self.statement(statement, setting);
        if !setting.is_repeated {
            // What the statement around does next must not suffer for this one.
            self.start_statement();
        }
        match outcome {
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

    fn start_statement(&mut self) {
        self.evaluator.arena.start_statement();
        self.earlier_records = self.records.len();
    }

    fn statement(&mut self, statement: &'a Statement, setting: &mut Setting<'a>) -> Outcome<()> {
        let (Setting { file, scope, lets, .. }, read) = (*setting, self.evaluator.moment.read);
        let inner = Setting { is_nested: true, read: Some(read), ..*setting };
        match &statement.form {
            Form::Directive(_) | Form::Check(_) | Form::Empty => {}
            Form::Include(target) => setting.scope = self.include(target, *setting)?,
            Form::Class(class) => self.class(class, *setting)?,
            Form::Multiclass(syntax) => {
                let multiclass = DefinedMulticlass { syntax, file, scope, lets, read };
                self.multiclasses.insert(syntax.name.id, self.evaluator.arena.put(multiclass)?);
            }
            Form::Def(def) => self.def(def, *setting)?,
            Form::Defm(defm) => self.defm(defm, *setting)?,
            Form::Defvar(variable) if setting.is_nested => {
                setting.scope = self.evaluator.bind_defvar(variable, scope)?;
            }
            Form::Defvar(variable) => {
                let thunk = self.evaluator.thunk(variable, &variable.value, scope)?;
                self.evaluator.define(variable.name.id, Global::Defvar(thunk))?;
            }
            Form::Deftype(name, ty) => {
                self.evaluator.deftypes.insert(name.id, self.evaluator.unaliased(ty.ty));
            }
            Form::Defset(name, _, body) => {
                let first = self.evaluator.defs.len();
                setting.scope = self.block(body, Setting { needs_anonymous: true, ..*setting })?;
                let members = self.evaluator.defs[first..].iter().map(|&def| Value::Record(def));
                let members = self.evaluator.arena.slice(members)?;
                self.evaluator.define(name.id, Global::Defset(members))?;
            }
            Form::Foreach(name, values, body) if self.may_make_records(body, setting)? => {
                for &value in self.evaluator.value(values, scope)?.list()? {
                    let scope = self.evaluator.bind(Binding::Value(name.id, value), scope)?;
                    self.block(body, Setting { scope, is_repeated: true, ..inner })?;
                }
            }
            Form::If(condition, then, otherwise)
                if self.may_make_records(then, setting)?
                    || self.may_make_records(otherwise, setting)? =>
            {
                let holds = self.evaluator.holds(condition, scope)?;
                self.block(if holds { then } else { otherwise }, inner)?;
            }
            Form::Foreach(..) | Form::If(..) => {}
            Form::Let(items, body) => {
                let lets =
                    Some(self.evaluator.arena.put(Lets { file, items, scope, outer: lets })?);
                self.block(body, Setting { lets, is_nested: true, ..*setting })?;
            }
        }
        Ok(())
    }

    /// Patterns are most of a target's loops, and have no names.
    fn may_make_records(&self, statements: &[Statement], setting: &Setting) -> Outcome<bool> {
        for statement in statements {
            self.evaluator.arena.work(1)?;
            let may = match &statement.form {
                // It is run so that its mistake is reported.
                _ if statement.error.is_some() => true,
                Form::Def(def) | Form::Defm(def) => {
                    def.name_value.is_some()
                        || setting.needs_anonymous
                        || self.is_named_by_rules(def)
                }
                Form::Foreach(_, _, body) | Form::Let(_, body) => {
                    self.may_make_records(body, setting)?
                }
                Form::If(_, then, otherwise) => {
                    self.may_make_records(then, setting)?
                        || self.may_make_records(otherwise, setting)?
                }
                Form::Defvar(_) | Form::Check(_) | Form::Empty => false,
                _ => true,
            };
            if may {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An included file is part of the block that includes it, so this returns the scope at its end.
    fn include(&mut self, target: &str, setting: Setting<'a>) -> Outcome<Scope<'a>> {
        self.evaluator.arena.scan(target.len())?;
        let Some(file) = self.files.included(setting.file, target) else {
            return fault(format!("the included file {target:?} is not in the tree"));
        };
        let statements = self.files.statements(file);
        // A guarded file may be reached from itself once, and is then empty.
        let is_guarded = matches!(statements, [Statement { form: Form::Directive(_), .. }, ..]);
        if self.open_files.iter().filter(|&&open| open == file).count() > usize::from(is_guarded) {
            return fault(format!("the include of {target:?} is circular"));
        } else if self.open_files.len() > EXPANSION_DEPTH {
            return fault(format!("includes nest more than {EXPANSION_DEPTH} deep"));
        }
        self.evaluator.arena.work(STEPS_TO_INCLUDE * statements.len())?;
        self.open_files.push(file);
        let outcome = self.block(statements, Setting { file, ..setting });
        self.open_files.pop();
        outcome
    }

    /// The name of a `def` or a `defm`. In a multiclass, one that does not use `NAME` follows it.
    fn name(&mut self, definition: &'a Definition, setting: Setting<'a>) -> Outcome<&'a str> {
        let Some(name) = &definition.name_value else { return self.evaluator.anonymous_name() };
        let own = self.evaluator.name(name, setting.scope)?;
        self.evaluator.arena.scan(own.len())?;
        match setting.defm {
            Some((_, prefix)) if !self.uses_name(name, setting.scope)? => {
                self.evaluator.arena.joined([prefix, own], "")
            }
            _ => Ok(own),
        }
    }

    /// Whether `expr` uses `NAME`, itself or through a `defvar`.
    fn uses_name(&self, expr: &'a Expr, scope: Scope<'a>) -> Outcome<bool> {
        let (mut pending, mut seen) = (vec![(expr, scope)], FxHashSet::default());
        while let Some((expr, scope)) = pending.pop() {
            for name in self.evaluator.names_in(expr)? {
                if name == self.evaluator.name_id {
                    return Ok(true);
                }
                self.evaluator.arena.scan(scope.map_or(0, |frame| frame.size))?;
                let mut frames = std::iter::successors(scope, |frame| frame.outer);
                let defvar = frames.find_map(|frame| match frame.binding {
                    Binding::Defvar(id, thunk) if id == name => Some(thunk),
                    _ => None,
                });
                if let Some(thunk) = defvar
                    && seen.insert(std::ptr::from_ref(thunk))
                {
                    pending.push((thunk.expr, thunk.scope));
                }
            }
        }
        Ok(false)
    }

    fn is_named_by_rules(&self, definition: &Definition) -> bool {
        definition.parents.iter().any(|parent| self.named_by_rules.contains(&parent.name.id))
    }

    fn class(&mut self, class: &'a Definition, setting: Setting<'a>) -> Outcome<()> {
        let (Setting { file, scope, lets, .. }, name) = (setting, &class.name);
        if self.is_named_by_rules(class) {
            self.named_by_rules.insert(name.id);
        }
        let earlier =
            self.evaluator.classes.get(&name.id).filter(|it| !std::ptr::eq(it.name, name));
        self.announced.extend(earlier.map(|earlier| (earlier.layer.file, earlier.name)));
        let layer = Layer { file, parents: &class.parents, lets, body: &class.body, scope };
        self.evaluator.define_class(Class { name, parameters: &class.template_arguments, layer })
    }

    fn def(&mut self, def: &'a Definition, setting: Setting<'a>) -> Outcome<()> {
        let is_named_by_rules = self.is_named_by_rules(def);
        if def.name_value.is_none() && !setting.needs_anonymous && !is_named_by_rules {
            return Ok(());
        }
        let name = self.name(def, setting)?;
        let (Setting { lets, scope, .. }, index) = (setting, self.evaluator.defs.len());
        let record = self.evaluator.arena.put(Record {
            name,
            place: def.name.place,
            own: Layer { file: setting.file, parents: &def.parents, lets, body: &def.body, scope },
            instance_of: None,
            defm: setting.defm.map(|(defm, _)| defm),
            moment: Moment { read: index, run: index, is_final: true },
        })?;
        let is_new = self.evaluator.define(id(name), Global::Record(record, index))?;
        self.evaluator.defs.push(record);
        if name.is_empty() || name.contains(ANONYMOUS) {
            return if is_named_by_rules { self.add_named(record) } else { Ok(()) };
        } else if is_new {
            self.add_named(record)?;
        }
        // The record stands, even if a class that it names is missing.
        self.evaluator.arena.scan(def.parents.len())?;
        def.parents.iter().try_for_each(|parent| self.evaluator.class(&parent.name).map(drop))
    }

    fn add_named(&mut self, record: &'a Record<'a>) -> Outcome<()> {
        let steps = record.steps();
        let (top_file, top) = steps[0];
        let more_than = |limit| format!("makes more than {limit} records");
        if !self.files.is_wanted(top_file) {
            return self.evaluator.arena.scan(steps.len());
        } else if self.records.len() - self.earlier_records >= TABLEGEN_STATEMENT.records {
            return Err(statement_limit(more_than(TABLEGEN_STATEMENT.records)));
        } else if self.records.len() >= TABLEGEN_ROOT.records {
            return Err(root_limit(more_than(TABLEGEN_ROOT.records)));
        }
        let name = match self.evaluator.qualified_name(record) {
            _ if record.name.is_empty() || record.name.contains(ANONYMOUS) => None,
            Ok(name) => Some(name),
            Err(fault) if fault.is_limit => return Err(fault),
            Err(fault) => {
                self.faults.entry((top_file, top.line)).or_insert(fault.cause);
                Some(record.name)
            }
        };
        self.evaluator.arena.hold(steps.len() * symbol_bytes(name.map_or(0, str::len)))?;
        self.records.push(Named { record, name });
        Ok(())
    }

    fn defm(&mut self, defm: &'a Definition, setting: Setting<'a>) -> Outcome<()> {
        if defm.name_value.is_none() && !setting.needs_anonymous {
            return Ok(());
        }
        let name = self.name(defm, setting)?;
        // Its multiclasses come first, and then any classes.
        let is_class = |parent: &ClassRef| {
            !self.multiclasses.contains_key(&parent.name.id)
                && self.evaluator.classes.contains_key(&parent.name.id)
        };
        self.evaluator.arena.work(defm.parents.len())?;
        let (multiclasses, classes) = defm.parents.split_at(
            defm.parents.iter().skip(1).position(is_class).map_or(defm.parents.len(), |at| at + 1),
        );
        let layer = Layer {
            file: setting.file,
            parents: classes,
            lets: setting.lets,
            body: &[],
            scope: setting.scope,
        };
        let step = self.evaluator.arena.put(Defm {
            place: (setting.file, defm.name.place),
            layer,
            outer: setting.defm.map(|(defm, _)| defm),
        })?;
        let level = std::iter::successors(Some(step), |defm| defm.outer).count();
        let within =
            Setting { defm: Some((step, name)), is_repeated: true, is_nested: true, ..setting };
        self.instantiate(multiclasses, Passing::Converted, name, within, level)
    }

    /// Runs each of `multiclasses`, whose arguments are given in the scope of `caller`. `level`
    /// counts the multiclasses that are open.
    fn instantiate(
        &mut self,
        multiclasses: &'a [ClassRef],
        passing: Passing,
        name: &'a str,
        caller: Setting<'a>,
        level: usize,
    ) -> Outcome<()> {
        let moment = self.evaluator.moment;
        for given in multiclasses {
            let Some(&&DefinedMulticlass { syntax, file, scope, lets, read }) =
                self.multiclasses.get(&given.name.id)
            else {
                return fault(format!(
                    "the multiclass {} is not defined",
                    quoted(&given.name.text)
                ));
            };
            if level > TABLEGEN_NESTING {
                let cause = format!("nests multiclasses more than {TABLEGEN_NESTING} deep");
                return Err(statement_limit(cause));
            }
            self.evaluator.moment = moment;
            let parameters = &syntax.template_arguments;
            let arguments = self.evaluator.arguments(parameters, given, caller.scope, passing)?;
            let scope = self.evaluator.template_scope(name, parameters, arguments, scope)?;
            let depth = caller.depth + 1;
            let within = Setting { file, scope, lets, read: Some(read), depth, ..caller };
            self.instantiate(&syntax.parents, Passing::Inherited, name, within, level + 1)?;
            self.block(&syntax.statements, within)?;
        }
        Ok(())
    }
}
