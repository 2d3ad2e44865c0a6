//! What the syntax alone says of a file's names: how each is used, and which locals it can see.

use std::ops::RangeInclusive;

use concord_model::Place;
use rustc_hash::FxHashMap;

use crate::tablegen::parse::tree::{
    ClassRef, Definition, Expr, Form, Ident, Item, ItemKind, Operation, Statement, Suffix, Type,
};

/// The part that a name plays where it is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// A value. So is any name that the parser had to skip.
    Value,
    /// A type, or the class in `def A : Class` or in `Class<1>`.
    Type,
    /// A parent of a `defm` or of a multiclass.
    Multiclass,
    /// The `name` of `let name = 1`, or of `Class<name = 1>`.
    Assigned,
    /// The `name` of `record.name`.
    Selected,
}

/// A template argument, an iterator, a `defvar` in a block, or a variable of a bang operator.
pub struct Local<'a> {
    pub name: &'a Ident,
    /// Where it can be used.
    pub scope: RangeInclusive<Place>,
}

/// The scopes of one file. Each list has the outer before the inner.
#[derive(Default)]
pub struct Scopes<'a> {
    /// For each name that is not a value.
    usages: FxHashMap<Place, Usage>,
    locals: Vec<Local<'a>>,
    /// Each class, multiclass, `def` and `defm`, from its name to its end.
    definitions: Vec<RangeInclusive<Place>>,
}

impl<'a> Scopes<'a> {
    /// Walks the statements of a file.
    pub fn new(statements: &'a [Statement]) -> Self {
        let mut scopes = Self::default();
        statements.iter().for_each(|statement| scopes.statement(statement));
        scopes
    }

    /// How the name at `place` is used.
    pub fn usage(&self, place: Place) -> Usage {
        self.usages.get(&place).copied().unwrap_or(Usage::Value)
    }

    /// Whether the name of a local is declared at `place`.
    pub fn declares_local(&self, place: Place) -> bool {
        self.locals.iter().any(|local| local.name.place == place)
    }

    /// The local that `name` declares or means at `place`.
    pub fn local(&self, name: &str, place: Place) -> Option<&Local<'a>> {
        let is_value = self.usage(place) == Usage::Value;
        self.locals.iter().rfind(|local| {
            local.name.place == place
                || (is_value && local.scope.contains(&place) && local.name.text == name)
        })
    }

    /// Where the innermost definition around `place` has its name.
    pub fn definition_around(&self, place: Place) -> Option<Place> {
        self.definitions
            .iter()
            .rfind(|extent| extent.contains(&place))
            .map(|extent| *extent.start())
    }

    fn statement(&mut self, statement: &'a Statement) {
        match &statement.form {
            Form::Class(record) | Form::Def(record) => {
                self.definition(record, Usage::Type, statement.end)
            }
            Form::Multiclass(multiclass) | Form::Defm(multiclass) => {
                self.definition(multiclass, Usage::Multiclass, statement.end)
            }
            Form::Defvar(variable) => self.item(variable),
            Form::Deftype(_, ty) => self.ty(ty),
            Form::Defset(_, ty, body) => {
                self.ty(ty);
                self.block(body);
            }
            Form::Foreach(iterator, values, body) => {
                let start = body.first().map_or(statement.end, |first| first.start);
                self.locals.push(Local { name: iterator, scope: start..=statement.end });
                self.value(values);
                self.block(body);
            }
            Form::If(condition, then, otherwise) => {
                self.value(condition);
                self.block(then);
                self.block(otherwise);
            }
            Form::Let(items, body) => {
                items.iter().for_each(|item| self.item(item));
                self.block(body);
            }
            Form::Check(operands) => operands.iter().for_each(|operand| self.value(operand)),
            Form::Include(_) | Form::Directive(_) | Form::Empty => {}
        }
    }

    /// Statements within another, where a `defvar` is local.
    fn block(&mut self, statements: &'a [Statement]) {
        let Some(last) = statements.last() else { return };
        for statement in statements {
            if let Form::Defvar(variable) = &statement.form {
                self.locals.push(Local { name: &variable.name, scope: variable.end..=last.end });
            }
            self.statement(statement);
        }
    }

    fn definition(&mut self, definition: &'a Definition, parent_usage: Usage, end: Place) {
        self.definitions.push(definition.name.place..=end);
        for argument in &definition.template_arguments {
            self.locals.push(Local { name: &argument.name, scope: argument.name.place..=end });
            self.item(argument);
        }
        for parent in &definition.parents {
            self.class_ref(parent, parent_usage);
            parent.arguments.iter().for_each(|argument| self.value(&argument.value));
        }
        for item in &definition.body {
            if let ItemKind::Defvar = item.kind {
                self.locals.push(Local { name: &item.name, scope: item.end..=end });
            }
            self.item(item);
        }
        definition.name_value.iter().chain(&definition.checks).for_each(|value| self.value(value));
        self.block(&definition.statements);
    }

    fn item(&mut self, item: &'a Item) {
        match &item.kind {
            ItemKind::Declaration(ty) => self.ty(ty),
            ItemKind::Let => self.mark(&item.name, Usage::Assigned),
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
            Expr::Suffixed(_, suffixes) => {
                for suffix in suffixes {
                    if let Suffix::Field(name) = suffix {
                        self.mark(name, Usage::Selected);
                    }
                }
            }
            _ => {}
        });
    }

    fn operation(&mut self, operation: &'a Operation) {
        operation.ty.iter().for_each(|ty| self.ty(ty));
        let variables = match &*operation.name {
            "foreach" | "filter" => 0..1,
            "foldl" => 2..4,
            _ => return,
        };
        for variable in operation.operands.get(variables).unwrap_or_default() {
            if let Expr::Ident(name) = variable {
                self.locals.push(Local { name, scope: operation.last_operand.clone() });
            }
        }
    }

    fn class_ref(&mut self, class: &ClassRef, usage: Usage) {
        self.mark(&class.name, usage);
        for name in class.arguments.iter().flat_map(|argument| &argument.name) {
            self.mark(name, Usage::Assigned);
        }
    }

    fn ty(&mut self, ty: &Type) {
        self.usages.insert(ty.innermost, Usage::Type);
    }

    fn mark(&mut self, name: &Ident, usage: Usage) {
        self.usages.insert(name.place, usage);
    }
}
