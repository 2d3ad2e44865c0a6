//! Works out what a call gives, and what it hands to a function among its arguments.

use std::rc::Rc;

use concord_model::{Kind, Name, Usage};
use itertools::Itertools;

use super::lookup::Wanted;
use super::resolver::Resolver;
use super::value::{Bindings, Found, Handle, LEVELS, Value};
use crate::scoped::parsed::{Expression, ExpressionId, ScopeKind, Sort};

impl Resolver<'_> {
    /// What `function` gives.
    pub(super) fn result(&self, function: &Handle) -> Value {
        match function.scope().result {
            Some(ty) => self.value(&function.to(ty)),
            None => self.either(function, &function.scope().returns),
        }
    }

    /// What a function gives, with the type arguments that it has. `None` for any other value.
    pub(super) fn given_by(&self, function: Value) -> Option<Value> {
        let Value::Function(scope, bindings) = function else { return None };
        Some(self.result(&scope).with(&bindings, LEVELS))
    }

    /// What a call of `callee` gives.
    pub(super) fn call(&self, callee: &Handle) -> Value {
        let arguments = callee.parsed.arguments.get(&callee.id).map_or(&[][..], Vec::as_slice);
        let found = self.find(callee, None, Some(arguments.len()));
        if let Expression::Member { of, name, .. } = &callee.parsed.expressions[callee.id]
            && !found.is_inside()
        {
            let known = self.library_call(callee, &self.value(&callee.to(*of)), name, arguments);
            if known != Value::Unknown {
                return known;
            }
        }
        if matches!(&found, Found::Definitions(all, _) if all[0].definition().sort == Sort::Property && all[0].parsed.rules.has_methods_apart)
        {
            return self.value_found(found);
        }
        // Only a type or a function is known by its call. Calling an object may give anything.
        let is_object = match &found {
            Found::Definitions(all, _) => {
                // Namesakes, such as a static method and a plain one, may give different things.
                self.doubt_if(
                    all.len() > 1
                        && callee.parsed.rules.is_dynamic
                        && all[0].definition().kind == Kind::Method,
                );
                all[0].definition().body.is_none() && all[0].definition().sort != Sort::Receiver
            }
            _ => matches!(callee.parsed.expressions[callee.id], Expression::Call(_)),
        };
        match self.value_found(self.chosen(found, callee, arguments)) {
            Value::Function(scope, known) => {
                let (mut bindings, result) = (
                    Bindings::clone(&known),
                    self.own_object(&scope, callee).unwrap_or_else(|| self.result(&scope)),
                );
                let parameters = scope.scope().parameters.iter().filter(|_| result.is_open());
                for (parameter, &argument) in parameters.zip(arguments) {
                    if let Some(ty) = parameter.and_then(|id| scope.parsed.definitions[id].ty) {
                        self.value(&scope.to(ty))
                            .unify(&self.value(&callee.to(argument)), &mut bindings);
                    }
                }
                result.with(&bindings, LEVELS)
            }
            class @ (Value::Class(..) | Value::All(_)) if !is_object => class,
            // By convention, this makes an object of an outside type.
            Value::Outside(name, held) if name.starts_with(char::is_uppercase) => {
                let is_holder =
                    held.is_empty() && !callee.parsed.rules.is_dynamic && arguments.len() == 1;
                Value::Outside(
                    name,
                    if is_holder { self.values_of(callee, arguments) } else { held },
                )
            }
            _ => Value::Unknown,
        }
    }

    /// The object of a call, if its `method` gives the type that it is called on, which may be a subclass.
    fn own_object(&self, method: &Handle, callee: &Handle) -> Option<Value> {
        let (scope, parsed) = (method.scope(), &method.parsed);
        let gives_its_own = matches!(parsed.expressions[scope.result?], Expression::This(_))
            && parsed.scopes[scope.parent?].kind == ScopeKind::Class;
        match callee.parsed.expressions[callee.id] {
            Expression::Member { of, .. } if gives_its_own => {
                Some(self.value(&callee.to(of))).filter(|it| matches!(it, Value::Class(..)))
            }
            _ => None,
        }
    }

    /// Of overloads, those whose parameters have the types of the most `arguments`.
    pub(super) fn chosen(&self, found: Found, call: &Handle, arguments: &[ExpressionId]) -> Found {
        let Found::Definitions(all, bindings) = found else { return found };
        if all.len() == 1 || !call.parsed.rules.has_overloads {
            return Found::Definitions(all, bindings);
        }
        let was_doubted = self.is_doubted.get();
        let given = self.values_of(call, arguments);
        let fit = |function: &Handle| {
            let Some(body) = function.definition().body.map(|it| function.to(it)) else {
                return (0, false);
            };
            let types = body
                .scope()
                .parameters
                .iter()
                .map(|it| it.map(|id| self.value_defined(&body.to(id))));
            let same = types
                .zip(given.iter())
                .filter(|(own, given)| own.as_ref().is_some_and(|it| it.is_like(given)));
            (same.count(), !body.scope().is_variadic)
        };
        let fittest = all.into_iter().max_set_by_key(fit);
        let homes = fittest.iter().map(|it| (it.file, it.definition().scope));
        self.is_doubted.set(was_doubted || !homes.into_iter().all_equal());
        Found::Definitions(fittest, bindings)
    }

    /// What the method `name` of a library's type gives.
    fn library_call(
        &self,
        call: &Handle,
        object: &Value,
        name: &str,
        arguments: &[ExpressionId],
    ) -> Value {
        let library = &call.parsed.rules.library;
        let first = || arguments.first().map(|&id| self.value(&call.to(id))).unwrap_or_default();
        match object {
            Value::Outside(own, held)
                if held.is_empty() && library.wrappers.has(own) && library.copies.has(name) =>
            {
                Value::Outside(own.clone(), Rc::new([first()]))
            }
            // It is a module, whose functions only share names with those methods.
            Value::Outside(own, held) if held.is_empty() && own.starts_with(char::is_lowercase) => {
                Value::Unknown
            }
            _ if library.copies.has(name) => object.clone(),
            Value::Generic(_) | Value::Unknown => Value::Unknown,
            _ if library.yields.has(name) => self.content(call, object, false),
            _ if library.keeps.has(name) => Value::holding(self.content(call, object, false)),
            _ if library.converts.has(name) => {
                self.given_by(first()).map(Value::holding).unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    /// What is handed to `parameter`, where its function is an argument of a call.
    pub(super) fn handed(&self, parameter: &Handle) -> Option<Value> {
        let function = &parameter.parsed.scopes[parameter.definition().scope];
        let own = function.parameters.iter().position(|&it| it == Some(parameter.id))?;
        let (callee, position) = function.callee?;
        let callee = parameter.to(callee);
        let found = Some(self.find(&callee, None, None)).filter(|it| !it.is_overloaded())?;
        if let Some(taker) = self.called(&callee, &self.value_found(found)) {
            let handed = self.parameter(&self.parameter(&taker, position)?, own);
            // The other arguments would tell what a type parameter stands for.
            return handed.filter(|it| !matches!(it, Value::Generic(_)));
        }
        match &callee.parsed.expressions[callee.id] {
            Expression::Member { of, name, .. }
                if own == 0 && callee.parsed.rules.library.visits.has(name) =>
            {
                Some(self.content(parameter, &self.value(&parameter.to(*of)), true))
            }
            _ => None,
        }
    }

    /// The function that a call of `callee` runs, which for a class is its constructor.
    pub(super) fn called(&self, from: &Handle, callee: &Value) -> Option<Value> {
        let constructor = Name::from(from.parsed.rules.constructor);
        let function = match callee {
            Value::Class(..) | Value::Generic(_) if !constructor.is_empty() => {
                let wanted = Wanted { name: &constructor, usage: Usage::Call, arguments: None };
                let found = self.member(from, callee, wanted);
                self.doubt_if(found.is_overloaded());
                self.value_found(found)
            }
            _ => callee.clone(),
        };
        Some(function).filter(|it| matches!(it, Value::Function(..)))
    }

    /// The type that is written for the parameter of `function` at `position`.
    fn parameter(&self, function: &Value, position: usize) -> Option<Value> {
        let Value::Function(scope, bindings) = function else { return None };
        let parameter = (*scope.scope().parameters.get(position)?)?;
        let ty = scope.parsed.definitions[parameter].ty?;
        Some(self.value(&scope.to(ty)).with(bindings, LEVELS))
    }
}
