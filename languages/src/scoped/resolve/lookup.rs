//! Finds a name in the scopes around it, and follows imports.

use concord_model::{Kind, Name, Usage};
use itertools::Itertools;

use super::resolver::Resolver;
use super::value::{Found, Handle, Value};
use crate::scoped::parsed::{Definition, Expression, ScopeKind, Sort, WHOLE_EXPORT};
use crate::scoped::paths::parent;
use crate::scoped::rules::Sight;

/// A name, and what its use asks of a definition.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: &'a Name,
    pub usage: Usage,
    /// How many arguments it is called with, where that chooses among overloads.
    pub arguments: Option<usize>,
}

impl Wanted<'_> {
    /// Whether `definition` can be what is meant.
    pub(super) fn admits(self, definition: &Handle) -> bool {
        let (Definition { kind, sort, body, .. }, rules) =
            (definition.definition(), definition.parsed.rules);
        let is_value = kind.is_function() || matches!(kind, Kind::Variable | Kind::Field);
        let takes = |count: usize| {
            let Some(function) = body.map(|body| &definition.parsed.scopes[body]) else {
                return true;
            };
            let own = function.parameters.len();
            own == count || (function.is_variadic && count + 1 >= own)
        };
        match self.usage {
            _ if matches!(sort, Sort::Alias | Sort::Property) => true,
            Usage::Other => true,
            usage if (usage == Usage::Macro) != (*kind == Kind::Macro) => false,
            Usage::Type | Usage::Base | Usage::Scope => !(is_value && rules.has_types_apart),
            // A constructor has the name of its class, which is what such a name means.
            _ if rules.has_overloads && is_constructor(definition) => false,
            Usage::Call if rules.has_methods_apart && is_value => {
                kind.is_function() && self.arguments.is_none_or(takes)
            }
            _ if rules.has_methods_apart => !kind.is_function() || self.usage == Usage::Address,
            _ => !(*kind == Kind::Namespace && definition.parsed.rules.modules.needs_no_import),
        }
    }
}

fn is_constructor(method: &Handle) -> bool {
    let class = method.to(method.definition().scope).defined_by();
    let is_named_alike =
        class.is_some_and(|class| class.definition().name == method.definition().name);
    is_named_alike && method.definition().kind == Kind::Method
}

/// Whether a use in `origin`, at the offset `at`, can name alone a `definition` of `scope`.
fn is_in_sight(definition: &Definition, scope: &Handle, origin: &Handle, at: usize) -> bool {
    let Definition { kind, sort, whole, body, .. } = definition;
    // A field that a parameter makes is that parameter too.
    let is_parameter = *sort == Sort::Generic || (*sort == Sort::Property && *kind == Kind::Field);
    if is_parameter || !matches!(scope.scope().kind, ScopeKind::Class | ScopeKind::Impl) {
        return definition.from <= at;
    }
    match scope.parsed.rules.member_sight {
        Sight::Nowhere => false,
        Sight::Everywhere => true,
        Sight::Body => {
            // The body runs from its top, and knows nothing of what methods assign.
            let is_statement = body.is_some() || scope.parsed.scope_at(definition.at) == scope.id;
            scope.id == origin.parsed.nearest(origin.id, |it| it != ScopeKind::Outside)
                && (kind.is_class() || (is_statement && whole.end <= at))
        }
    }
}

impl Resolver<'_> {
    /// What the last name of `expression` is. `usage` takes the place of its own.
    pub(super) fn find(
        &self,
        expression: &Handle,
        usage: Option<Usage>,
        arguments: Option<usize>,
    ) -> Found {
        let arguments = arguments.filter(|_| expression.parsed.rules.has_overloads);
        let wanted = |name, own| Wanted { name, usage: usage.unwrap_or(own), arguments };
        self.step(|| match &expression.parsed.expressions[expression.id] {
            Expression::Name { name, at, scope, usage } => {
                self.name(&expression.to(*scope), *at, wanted(name, *usage))
            }
            Expression::Member { of, name, usage } => {
                let (owner, wanted) = (self.value(&expression.to(*of)), wanted(name, *usage));
                let found = self.member(expression, &owner, wanted).known();
                found
                    .or_else(|| self.exported_beside(expression, &owner, wanted))
                    .unwrap_or_default()
            }
            Expression::Key { of, name, otherwise } => {
                match (self.value(&expression.to(*of)), otherwise) {
                    (Value::Outside(..), Some(plain)) => {
                        self.find(&expression.to(*plain), None, None)
                    }
                    (callee, _) if expression.parsed.rules.has_named_arguments => {
                        self.argument(expression, &callee, wanted(name, Usage::Write))
                    }
                    (owner, _) => self.member(expression, &owner, wanted(name, Usage::Write)),
                }
            }
            Expression::Apply { generic, .. } => {
                self.find(&expression.to(*generic), usage, arguments)
            }
            _ => Some(self.value(expression))
                .filter(|it| *it != Value::Unknown)
                .map_or(Found::Unknown, Found::Value),
        })
    }

    /// A parameter of what is called, or else a field of what is made.
    fn argument(&self, from: &Handle, owner: &Value, wanted: Wanted) -> Found {
        match self.called(from, owner) {
            Some(Value::Function(scope, _)) => {
                let mut parameters =
                    scope.scope().parameters.iter().flatten().map(|&id| scope.to(id));
                let parameter = parameters.find(|it| it.definition().name == wanted.name);
                parameter.map_or(Found::outside(wanted.name), |it| {
                    Found::Definitions(vec![it], Vec::new())
                })
            }
            _ => self.member(from, owner, wanted),
        }
    }

    fn name(&self, origin: &Handle, at: usize, wanted: Wanted) -> Found {
        let (rules, name) = (origin.parsed.rules, wanted.name);
        for scope in origin.parsed.outwards(origin.id).map(|id| origin.to(id)) {
            let is_seen = |it: &Definition| is_in_sight(it, &scope, origin, at);
            let is_class =
                scope.scope().kind == ScopeKind::Class && rules.member_sight == Sight::Everywhere;
            let member =
                is_class.then(|| self.class_member(&scope, &self.class_value(&scope), wanted));
            // A file's imports of everything come after what its own folder defines.
            let in_folder = || {
                (scope.id == 0 && rules.modules.suffixes.0.is_empty()).then(|| {
                    self.in_folder(
                        origin,
                        parent(self.codebase.file(origin.file).path),
                        false,
                        wanted,
                    )
                    .known()
                })?
            };
            let own = || self.defined(&scope, wanted, is_seen).known();
            let found = member.filter(Found::is_inside).or_else(own).or_else(in_folder);
            if let Some(found) = found.or_else(|| self.globbed(&scope, wanted)) {
                return found;
            }
            let is_macro = wanted.usage == Usage::Macro;
            if scope.scope().kind == ScopeKind::Module && rules.modules.needs_no_import && !is_macro
            {
                break;
            }
        }
        let module = (rules.modules.needs_no_import && wanted.usage != Usage::Macro)
            .then(|| self.import(origin, name));
        module
            .flatten()
            .map(Found::Value)
            .or_else(|| self.any_macro(origin, wanted))
            .unwrap_or(Found::outside(name))
    }

    /// A macro can be named far from its module. With several of one name, the nearest is a guess.
    pub(super) fn any_macro(&self, from: &Handle, wanted: Wanted) -> Option<Found> {
        let is_possible =
            from.parsed.rules.has_macros && matches!(wanted.usage, Usage::Macro | Usage::Other);
        let wanted = Wanted { usage: Usage::Macro, ..wanted };
        self.in_nearest_file(from, wanted, |_| is_possible)
    }

    /// What is defined at the top of the nearest file whose folder `fits`. It is a guess if another has it too.
    fn in_nearest_file(
        &self,
        from: &Handle,
        wanted: Wanted,
        fits: impl Fn(&str) -> bool,
    ) -> Option<Found> {
        let tops = self.declaring(from, "", wanted.name, fits);
        let mut all = tops
            .iter()
            .filter_map(|top| self.defined(top, wanted, |it| it.sort != Sort::Alias).known());
        let nearest = all.next()?;
        self.doubt_if(all.next().is_some());
        Some(nearest)
    }

    /// What `scope` itself defines or imports by name, among what `is_seen`.
    pub(super) fn defined(
        &self,
        scope: &Handle,
        wanted: Wanted,
        is_seen: impl Fn(&Definition) -> bool,
    ) -> Found {
        let named =
            scope.scope().names.get(wanted.name).into_iter().flatten().map(|&id| scope.to(id));
        let mut all =
            named.filter(|it| is_seen(it.definition()) && wanted.admits(it)).collect_vec();
        if let Some(latest) = all.iter().rposition(|it| it.definition().from > 0) {
            all = vec![all.swap_remove(latest)];
        }
        // An import from outside is often tried first, with the tree's own to fall back on.
        let mut outside = None;
        for (at, alias) in all.iter().enumerate() {
            if alias.definition().sort != Sort::Alias {
                let rest = all[at..].iter().filter(|it| it.definition().sort != Sort::Alias);
                return Found::Definitions(fittest(rest.cloned().collect(), wanted), Vec::new());
            }
            match self.aliased(alias, wanted.usage, wanted.arguments) {
                found if found.is_inside() => return found,
                found => outside = outside.or(found.known()),
            }
        }
        outside.unwrap_or_default()
    }

    /// What an import stands for: the first of its values that is in the tree, or else the last.
    pub(super) fn aliased(&self, alias: &Handle, usage: Usage, arguments: Option<usize>) -> Found {
        self.follow(alias, None, || {
            let values = alias.definition().values.iter();
            let all = values.map(|&value| self.find(&alias.to(value), Some(usage), arguments));
            all.find_or_last(Found::is_inside).unwrap_or_default()
        })
    }

    /// What another module defines, if it exports `owner` whole. It may have added that to its export.
    fn exported_beside(&self, from: &Handle, owner: &Value, wanted: Wanted) -> Option<Found> {
        let (Value::Class(scope, _) | Value::Function(scope, _)) = owner else { return None };
        let top = Some(scope.to(0)).filter(|it| it.file != from.file)?;
        let export = top.to(*top.scope().names.get(WHOLE_EXPORT)?.first()?);
        let is_it = self.value_found(self.aliased(&export, Usage::Read, None)).is_like(owner);
        is_it.then(|| self.defined(&top, wanted, |_| true)).filter(Found::is_inside)
    }

    /// What `scope` takes from the modules whose names it takes all of.
    pub(super) fn globbed(&self, scope: &Handle, wanted: Wanted) -> Option<Found> {
        let globs = Some(&scope.scope().globs).filter(|globs| !globs.is_empty())?;
        self.follow(scope, Some(wanted.name), || {
            globs.iter().find_map(|&glob| {
                // A module that lacks the name leaves no doubt behind.
                let was_doubted = self.is_doubted.get();
                let module = self.value_found(self.find(&scope.to(glob), None, None));
                let found = Some(self.member(scope, &module, wanted)).filter(Found::is_inside);
                self.is_doubted.update(|now| if found.is_some() { now } else { was_doubted });
                found
            })
        })
    }

    /// What the files of a folder define. With `is_tail`, that may be under any root.
    pub(super) fn in_folder(
        &self,
        from: &Handle,
        folder: &str,
        is_tail: bool,
        wanted: Wanted,
    ) -> Found {
        let is_it = |own: &str| {
            own.strip_suffix(folder)
                .is_some_and(|root| root.is_empty() || (is_tail && root.ends_with('/')))
        };
        self.in_nearest_file(from, wanted, is_it).unwrap_or_default()
    }
}

/// Of namesakes in one scope, those of the kind that the use is likeliest to mean.
fn fittest(all: Vec<Handle>, wanted: Wanted) -> Vec<Handle> {
    all.into_iter().max_set_by_key(|it| match (wanted.usage, it.definition().kind) {
        (Usage::Type | Usage::Base | Usage::Scope, _) | (Usage::Other, Kind::Namespace) => 0,
        (Usage::Other, _) => 1,
        (Usage::Call, kind) if kind.is_function() => 3,
        (_, kind) if kind.is_function() => 0,
        // A constant may have the name of an interface.
        (_, Kind::Variable) => 2,
        _ => 1,
    })
}
