//! What the syntax alone says of a file's names: how each is used, and which locals it can see.

use std::ops::RangeInclusive;

use concord_model::Place;
use rustc_hash::FxHashMap;

use super::nest::Nest;
use crate::tablegen::parse::tree::{
    ClassRef, Definition, Expr, Form, Ident, Item, ItemKind, Operation, Statement, Suffix, TypeRef,
};

/// The part that a name plays where it is written.
#[derive(Clone, Copy)]
pub enum Usage<'a> {
    /// A value. So is any name that the parser had to skip.
    Value,
    /// A type, or the class in `def A : Class` or in `Class<1>`.
    Type,
    /// A parent of a `defm` or of a multiclass.
    Multiclass,
    /// The `name` of `let name = 1`, or of `Class<name = 1>`.
    Assigned,
    /// The `name` of `record.name`, with all that stands before its dot.
    Selected(Selection<'a>),
}

/// A value, and the suffixes that pick a part of it.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub whole: &'a Expr,
    pub suffixes: &'a [Suffix],
}

/// A template argument, an iterator, a `defvar` in a block, or a variable of a bang operator.
#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: &'a Ident,
    /// The last place where it can be used.
    pub end: Place,
    pub source: Source<'a>,
}

/// What tells the type of a local.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Type(&'a TypeRef),
    /// Its value, or the list of its values.
    Value(&'a Expr),
}

/// The scopes of one file.
pub struct Scopes<'a> {
    usages: FxHashMap<Place, Usage<'a>>,
    declared: FxHashMap<Place, Local<'a>>,
    locals: FxHashMap<&'a str, Nest<Local<'a>>>,
    definitions: Nest<Place>,
}

impl<'a> Scopes<'a> {
    /// Walks the statements of a file.
    pub fn new(statements: &'a [Statement]) -> Self {
        let mut walk = Walk::default();
        statements.iter().for_each(|statement| walk.statement(statement, None));
        let Walk { usages, declared, locals, definitions } = walk;
        let locals = locals.into_iter().map(|(name, all)| (name, Nest::new(all))).collect();
        Self { usages, declared, locals, definitions: Nest::new(definitions) }
    }

    /// How the name at `place` is used.
    pub fn usage(&self, place: Place) -> Usage<'a> {
        self.usages.get(&place).copied().unwrap_or(Usage::Value)
    }

    /// Whether the name of a local is declared at `place`.
    pub fn declares_local(&self, place: Place) -> bool {
        self.declared.contains_key(&place)
    }

    /// The local that `name` declares or means at `place`.
    pub fn local(&self, name: &str, place: Place) -> Option<&Local<'a>> {
        match (self.declared.get(&place), self.usage(place)) {
            (None, Usage::Value) => self.locals.get(name)?.at(place),
            (declared, _) => declared,
        }
    }

    /// Where the innermost definition around `place` has its name.
    pub fn definition_around(&self, place: Place) -> Option<Place> {
        self.definitions.at(place).copied()
    }
}

/// The first class or `def` among `statements`, in any block but that of a multiclass.
fn first_record(statements: &[Statement]) -> Option<&Definition> {
    statements.iter().find_map(|statement| match &statement.form {
        Form::Class(record) | Form::Def(record) => Some(&**record),
        Form::Foreach(_, _, body) | Form::Let(_, body) | Form::If(_, body, _) => first_record(body),
        _ => None,
    })
}

/// Gathers what [`Scopes`] holds.
#[derive(Default)]
struct Walk<'a> {
    /// For each name that is not a value.
    usages: FxHashMap<Place, Usage<'a>>,
    /// By the place of its name.
    declared: FxHashMap<Place, Local<'a>>,
    /// By name, each with the places where it can be used.
    locals: FxHashMap<&'a str, Vec<(RangeInclusive<Place>, Local<'a>)>>,
    /// Each class, multiclass, `def` and `defm`, from its name to its end.
    definitions: Vec<(RangeInclusive<Place>, Place)>,
}

impl<'a> Walk<'a> {
    fn declare(&mut self, name: &'a Ident, scope: RangeInclusive<Place>, source: Source<'a>) {
        let local = Local { name, end: *scope.end(), source };
        self.declared.insert(name.place, local);
        self.locals.entry(&name.text).or_default().push((scope, local));
    }

    /// `block_end` is where a `defvar` stops being seen. At the top, it is global.
    fn statement(&mut self, statement: &'a Statement, block_end: Option<Place>) {
        match &statement.form {
            Form::Class(record) | Form::Def(record) => {
                self.definition(record, Usage::Type, statement.end)
            }
            Form::Multiclass(multiclass) | Form::Defm(multiclass) => {
                self.definition(multiclass, Usage::Multiclass, statement.end)
            }
            Form::Defvar(variable) => {
                if let Some(end) = block_end {
                    self.declare(
                        &variable.name,
                        variable.end..=end,
                        Source::Value(&variable.value),
                    );
                }
                self.item(variable);
            }
            Form::Deftype(_, ty) => self.ty(ty),
            // Its braces open no scope.
            Form::Defset(_, ty, body) => {
                self.ty(ty);
                body.iter().for_each(|statement| self.statement(statement, block_end));
            }
            Form::Foreach(iterator, values, body) => {
                let start = body.first().map_or(statement.end, |first| first.start);
                self.declare(iterator, start..=statement.end, Source::Value(values));
                self.value(values);
                self.block(body);
            }
            Form::If(condition, then, otherwise) => {
                self.value(condition);
                self.block(then);
                self.block(otherwise);
            }
            Form::Let(items, body) => {
                let record = first_record(body).map(|record| record.name.place);
                for item in items {
                    // The field that it sets is one of each record in its body.
                    if let Some(record) = record {
                        self.definitions.push((item.name.place..=item.name.place, record));
                    }
                    self.item(item);
                }
                self.block(body);
            }
            Form::Check(operands) => operands.iter().for_each(|operand| self.value(operand)),
            Form::Include(_) | Form::Directive(_) | Form::Empty => {}
        }
    }

    /// Statements within another, where a `defvar` is local.
    fn block(&mut self, statements: &'a [Statement]) {
        let end = statements.last().map(|last| last.end);
        statements.iter().for_each(|statement| self.statement(statement, end));
    }

    fn definition(&mut self, definition: &'a Definition, parent_usage: Usage<'a>, end: Place) {
        self.definitions.push((definition.name.place..=end, definition.name.place));
        for argument in &definition.template_arguments {
            if let ItemKind::Declaration(ty) = &argument.kind {
                self.declare(&argument.name, argument.name.place..=end, Source::Type(ty));
            }
            self.item(argument);
        }
        for parent in &definition.parents {
            self.class_ref(parent, parent_usage);
            parent.arguments.iter().for_each(|argument| self.value(&argument.value));
        }
        for item in &definition.body {
            if let ItemKind::Defvar = item.kind {
                self.declare(&item.name, item.end..=end, Source::Value(&item.value));
            }
            self.item(item);
        }
        definition.name_value.iter().chain(&definition.checks).for_each(|value| self.value(value));
        self.block(&definition.statements);
    }

    fn item(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Declaration(ty) => self.ty(ty),
            ItemKind::Let | ItemKind::LetAppend | ItemKind::LetPrepend => {
                self.mark(&item.name, Usage::Assigned)
            }
            ItemKind::LetBits(ranges) => {
                self.mark(&item.name, Usage::Assigned);
                self.value(ranges);
            }
            ItemKind::Defvar => {}
        }
        self.value(&item.value);
    }

    fn value(&mut self, value: &'a Expr) {
        value.walk(&mut |part| match part {
            Expr::Instance(class) => self.class_ref(class, Usage::Type),
            Expr::List(_, Some(ty)) => self.ty(ty),
            Expr::Operation(operation) => self.operation(operation),
            Expr::Suffixed(whole, suffixes) => {
                for (index, suffix) in suffixes.iter().enumerate() {
                    if let Suffix::Field(name) = suffix {
                        let before = Selection { whole, suffixes: &suffixes[..index] };
                        self.mark(name, Usage::Selected(before));
                    }
                }
            }
            _ => {}
        });
    }

    fn operation(&mut self, operation: &'a Operation) {
        operation.ty.iter().for_each(|ty| self.ty(ty));
        let mut declare = |variable: &'a Expr, values| {
            if let Expr::Ident(name) = variable {
                self.declare(name, operation.last_operand.clone(), Source::Value(values));
            }
        };
        match (operation.name.as_str(), &operation.operands[..]) {
            ("foreach" | "filter" | "sort", [variable, values, ..]) => declare(variable, values),
            ("foldl", [start, values, total, variable, ..]) => {
                declare(total, start);
                declare(variable, values);
            }
            _ => {}
        }
    }

    fn class_ref(&mut self, class: &ClassRef, usage: Usage<'a>) {
        self.mark(&class.name, usage);
        for name in class.arguments.iter().flat_map(|argument| &argument.name) {
            self.mark(name, Usage::Assigned);
        }
    }

    fn ty(&mut self, ty: &TypeRef) {
        self.mark(&ty.name, Usage::Type);
    }

    fn mark(&mut self, name: &Ident, usage: Usage<'a>) {
        self.usages.insert(name.place, usage);
    }
}
