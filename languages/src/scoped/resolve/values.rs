//! Works out what an expression is of, from the types that are written, made or returned.

use std::rc::Rc;

use concord_model::Kind;
use itertools::Itertools;

use super::resolver::Resolver;
use super::value::{Found, Handle, LEVELS, Value};
use crate::scoped::parsed::{Definition, Expression, ExpressionId, ScopeKind, Sort};

/// The name by which a map is known where no library's type names it.
const MAP: &str = "{}";

impl Resolver<'_> {
    /// What `expression` is of.
    pub(super) fn value(&self, expression: &Handle) -> Value {
        let key = (expression.file, expression.id);
        let known = self.values.borrow().get(&key).cloned();
        let (value, is_doubted) = known.unwrap_or_else(|| {
            self.values.borrow_mut().insert(key, (Value::Unknown, false));
            let was_doubted = self.is_doubted.replace(false);
            let value = self.step(|| self.evaluate(expression)).with(&Vec::new(), LEVELS);
            let outcome = (value, self.is_doubted.replace(was_doubted));
            self.values.borrow_mut().insert(key, outcome.clone());
            outcome
        });
        self.doubt_if(is_doubted && value != Value::Unknown);
        value
    }

    /// What each of some expressions in `file` is of.
    pub(super) fn values_of(&self, file: &Handle, all: &[ExpressionId]) -> Rc<[Value]> {
        all.iter().map(|&id| self.value(&file.to(id))).collect()
    }

    fn evaluate(&self, at: &Handle) -> Value {
        let value = |id: &ExpressionId| self.value(&at.to(*id));
        match &at.parsed.expressions[at.id] {
            Expression::Unknown => Value::Unknown,
            Expression::Literal => Value::Outside("".into(), Rc::default()),
            Expression::Name { .. } | Expression::Member { .. } | Expression::Key { .. } => {
                match self.value_found(self.find(at, None, None)) {
                    Value::Outside(name, _) if at.parsed.rules.library.unknown.has(&name) => {
                        Value::Unknown
                    }
                    value => value,
                }
            }
            Expression::Import(spelling) => {
                self.import(at, spelling).unwrap_or(Value::Outside(spelling.clone(), Rc::default()))
            }
            Expression::Module { scope, levels } => self.module_around(&at.to(*scope), *levels),
            Expression::This(scope) => self.this(&at.to(*scope)),
            Expression::Super(scope) => {
                let class = at.to(at.parsed.nearest(*scope, ScopeKind::has_members));
                let bases = self.bases_of(&class);
                self.doubt_if(bases.len() > 1 && at.parsed.rules.is_dynamic);
                bases.into_iter().next().unwrap_or_default()
            }
            Expression::Scope(scope) if at.to(*scope).scope().kind.is_function() => {
                Value::Function(at.to(*scope), Rc::default())
            }
            Expression::Scope(scope) if at.to(*scope).scope().kind.has_members() => {
                self.class_value(&at.to(*scope))
            }
            Expression::Scope(_) => Value::Unknown,
            Expression::Call(callee) => self.call(&at.to(*callee)),
            Expression::Apply { generic, arguments } => {
                self.applied(&at.to(*generic), self.values_of(at, arguments))
            }
            Expression::Tuple(all) => Value::Tuple(self.values_of(at, all)),
            Expression::List(of) => Value::holding(value(of)),
            Expression::Map(of) => Value::Outside(MAP.into(), Rc::new([value(of)])),
            Expression::Content(of) | Expression::Index { of, .. } => {
                self.content(at, &value(of), false)
            }
            Expression::Each(of) => self.content(at, &value(of), true),
            Expression::Part { of, position, variant } => {
                self.part(at, &value(of), *position, variant.as_ref().map(value))
            }
            Expression::All(all) => Value::All(self.values_of(at, all)),
            Expression::Either(all) => self.either(at, all),
        }
    }

    /// What the thing that a lookup gave is of.
    pub(super) fn value_found(&self, found: Found) -> Value {
        match found {
            Found::Unknown => Value::Unknown,
            Found::Value(value) => value,
            // An interface may be declared in parts, or beside the class of its name.
            Found::Definitions(all, bindings)
                if all.len() > 1
                    && all.iter().any(|it| it.definition().kind == Kind::Interface) =>
            {
                Value::All(all.iter().map(|it| self.step(|| self.value_defined(it))).collect())
                    .with(&bindings, LEVELS)
            }
            Found::Definitions(all, bindings) => {
                self.step(|| self.value_defined(&all[0])).with(&bindings, LEVELS)
            }
        }
    }

    /// What a definition is of.
    pub(super) fn value_defined(&self, handle: &Handle) -> Value {
        let definition = handle.definition();
        match (definition.ty, definition.body.map(|body| handle.to(body))) {
            _ if definition.sort == Sort::Generic => Value::Generic(handle.clone()),
            (Some(ty), _) => Some(self.value(&handle.to(ty)))
                .filter(|it| *it != Value::Unknown)
                .unwrap_or_else(|| self.either(handle, &definition.values)),
            (_, Some(body)) if definition.sort == Sort::Property => self.result(&body),
            (_, Some(body)) if body.scope().kind.is_function() => {
                Value::Function(body, Rc::default())
            }
            (_, Some(body)) => self.class_value(&body),
            _ if definition.values.is_empty() => self.handed(handle).unwrap_or_default(),
            _ => self.either(handle, &definition.values),
        }
    }

    /// A class as its own code sees it.
    pub(super) fn class_value(&self, scope: &Handle) -> Value {
        Value::Class(
            scope.clone(),
            scope.scope().generics.iter().map(|&id| Value::Generic(scope.to(id))).collect(),
        )
    }

    /// A class, with any interfaces of its name.
    fn with_its_parts(&self, class: &Handle) -> Value {
        let namesakes = class.defined_by().and_then(|own| {
            let Definition { scope, name, .. } = own.definition();
            class.parsed.scopes[*scope].names.get(name).cloned()
        });
        let parts = namesakes.into_iter().flatten().map(|id| &class.parsed.definitions[id]);
        let parts = parts.filter(|it| it.kind == Kind::Interface).filter_map(|it| it.body);
        match [class.id]
            .into_iter()
            .chain(parts)
            .unique()
            .map(|id| self.class_value(&class.to(id)))
            .exactly_one()
        {
            Ok(only) => only,
            Err(all) => Value::All(all.collect()),
        }
    }

    /// What one of some expressions in `file` is of.
    pub(super) fn either(&self, file: &Handle, all: &[ExpressionId]) -> Value {
        self.one_of(all.iter().map(|&id| self.value(&file.to(id))))
    }

    /// Of several values, the first in the tree. It is a guess if another is of something else there.
    fn one_of(&self, values: impl Iterator<Item = Value>) -> Value {
        let values = values.filter(|it| *it != Value::Unknown);
        let mut telling = values.max_set_by_key(|it| match it {
            Value::Outside(_, held) => usize::from(held.iter().any(|it| *it != Value::Unknown)),
            _ => 2,
        });
        let is_variant = |it: &Value| matches!(it, Value::Class(scope, _) if scope.defined_by().is_some_and(|it| it.definition().kind == Kind::Enumerator));
        let differ = telling
            .iter()
            .filter(|it| matches!(it, Value::Class(..)) && !is_variant(it))
            .tuple_windows()
            .any(|(a, b)| !a.is_like(b));
        self.doubt_if(differ);
        telling.drain(..).next().unwrap_or_default()
    }

    fn this(&self, scope: &Handle) -> Value {
        let is_dynamic = scope.parsed.rules.is_dynamic && scope.parsed.rules.has_extensions;
        for around in scope.parsed.outwards(scope.id).map(|id| scope.to(id)) {
            let definition =
                around.defined_by().filter(|_| around.scope().kind != ScopeKind::Closure);
            if let Some((owner, _)) =
                definition.as_ref().and_then(|it| it.definition().owner.clone())
            {
                return self.value(&around.to(owner));
            }
            let is_method = around
                .scope()
                .parent
                .is_some_and(|it| around.to(it).scope().kind == ScopeKind::Class);
            match around.scope().kind {
                ScopeKind::Class => return self.with_its_parts(&around),
                // There any function has a `this` of its own, and one with a name may be a constructor.
                ScopeKind::Function if is_dynamic && !is_method => {
                    return definition
                        .map_or(Value::Unknown, |_| Value::Function(around, Rc::default()));
                }
                _ => {}
            }
        }
        Value::Unknown
    }

    fn module_around(&self, scope: &Handle, levels: usize) -> Value {
        let mut module = scope.to(scope.parsed.nearest(scope.id, |it| it == ScopeKind::Module));
        for _ in 0..levels {
            module = match (module.scope().parent, self.import(&module, "..")) {
                (Some(outer), _) => {
                    module.to(module.parsed.nearest(outer, |it| it == ScopeKind::Module))
                }
                (None, Some(Value::Class(above, _))) => above,
                _ => return Value::Unknown,
            };
        }
        Value::Class(module, Rc::default())
    }

    fn applied(&self, generic: &Handle, arguments: Rc<[Value]>) -> Value {
        let found = self.find(generic, None, None);
        let body = match &found {
            Found::Definitions(all, _) => all[0].definition().body.map(|body| all[0].to(body)),
            _ => None,
        };
        match (self.value_found(found), body) {
            (value, Some(body)) => {
                let generics = body.scope().generics.iter().map(|&id| body.to(id));
                value.with(&generics.zip(arguments.iter().cloned()).collect(), LEVELS)
            }
            (Value::Outside(name, _), _) => match &generic.parsed.rules.library {
                it if it.transparent.has(&name) => arguments.first().cloned().unwrap_or_default(),
                it if it.unions.has(&name) => self.one_of(arguments.iter().cloned()),
                it if it.tuples.has(&name) => Value::Tuple(arguments),
                _ => Value::Outside(name, arguments),
            },
            (value, _) => value,
        }
    }

    /// What a container holds, for a key or `in_a_loop`.
    pub(super) fn content(&self, from: &Handle, container: &Value, in_a_loop: bool) -> Value {
        let library = &from.parsed.rules.library;
        match container {
            Value::Outside(name, held) if name == MAP || library.maps.has(name) => {
                held.last().filter(|_| !in_a_loop).cloned().unwrap_or_default()
            }
            Value::Outside(name, held) => match held.first() {
                Some(inner) if library.wrappers.has(name) => self.content(from, inner, in_a_loop),
                first => first.cloned().unwrap_or_default(),
            },
            Value::Tuple(parts) => {
                let mut known = parts.iter().filter(|it| **it != Value::Unknown);
                known.all_equal_value().cloned().unwrap_or_default()
            }
            // It may be a list under another name.
            Value::Class(scope, _) => self.follow(scope, Some(""), || {
                self.bases_of(scope)
                    .first()
                    .map_or(Value::Unknown, |base| self.content(from, base, in_a_loop))
            }),
            _ => Value::Unknown,
        }
    }

    fn part(&self, from: &Handle, whole: &Value, position: usize, variant: Option<Value>) -> Value {
        let at = |all: &[Value], position: usize| all.get(position).cloned().unwrap_or_default();
        match (variant.as_ref().unwrap_or(whole), whole) {
            (Value::Class(scope, _), _) => {
                let Some(&part) = scope.scope().parts.get(position) else { return Value::Unknown };
                let mut bindings = Vec::new();
                for own in [self.class_value(scope)].into_iter().chain(self.bases_of(scope)) {
                    own.unify(whole, &mut bindings);
                }
                self.value(&scope.to(part)).with(&bindings, LEVELS)
            }
            (Value::Outside(name, _), Value::Outside(_, held)) if variant.is_some() => {
                let mut known = from.parsed.rules.library.variants.iter();
                known
                    .position(|it| it.has(name))
                    .map_or(Value::Unknown, |position| at(held, position))
            }
            (Value::Tuple(parts), _) => at(parts, position),
            _ => Value::Unknown,
        }
    }
}
