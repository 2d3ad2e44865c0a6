//! Finds a name in the scopes around it, and a member in its type or module.

use concord_model::{Kind, Name, Usage, joined};
use itertools::Itertools;

use super::resolver::Resolver;
use super::value::{Bindings, Found, Handle, LEVELS, Value};
use crate::scoped::parsed::{Definition, Expression, ScopeKind, Sort, WHOLE_EXPORT};
use crate::scoped::paths::parent;
use crate::scoped::rules::Sight;
use crate::scoped::symbols::overrides;

/// A name, and what its use asks of a definition.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: &'a Name,
    pub usage: Usage,
    /// How many arguments it is called with, where that chooses among overloads.
    pub arguments: Option<usize>,
}

impl Wanted<'_> {
    fn admits(self, definition: &Handle) -> bool {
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

/// Whether `found` is written in a block that implements an interface.
fn is_of_interface(found: &Found) -> bool {
    let Found::Definitions(all, _) = found else { return false };
    let block = &all[0].parsed.scopes[all[0].definition().scope];
    block.kind == ScopeKind::Impl && !block.bases.is_empty()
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
            Expression::Key { of, name, otherwise, is_argument } => {
                match (self.value(&expression.to(*of)), otherwise) {
                    (Value::Outside(..), Some(plain)) => {
                        self.find(&expression.to(*plain), None, None)
                    }
                    (callee, _) if *is_argument => {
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
    fn any_macro(&self, from: &Handle, wanted: Wanted) -> Option<Found> {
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
    fn defined(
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

    fn globbed(&self, scope: &Handle, wanted: Wanted) -> Option<Found> {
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
    fn in_folder(&self, from: &Handle, folder: &str, is_tail: bool, wanted: Wanted) -> Found {
        let is_it = |own: &str| {
            own.strip_suffix(folder)
                .is_some_and(|root| root.is_empty() || (is_tail && root.ends_with('/')))
        };
        self.in_nearest_file(from, wanted, is_it).unwrap_or_default()
    }

    /// A member of `owner`, as the file of `from` sees it.
    pub(super) fn member(&self, from: &Handle, owner: &Value, wanted: Wanted) -> Found {
        let (rules, name) = (from.parsed.rules, wanted.name);
        self.step(|| match owner {
            Value::Unknown => Found::Unknown,
            Value::Tuple(_) => Found::outside(name),
            Value::All(all) => all
                .iter()
                .map(|it| self.member(from, it, wanted))
                .find(Found::is_inside)
                .unwrap_or_default(),
            Value::Class(scope, _) if scope.scope().kind == ScopeKind::Module => {
                let inner =
                    || self.submodule(scope, name).filter(|_| scope.id == 0).map(Found::Value);
                let found = self.defined(scope, wanted, |_| true).known().or_else(inner);
                found
                    .or_else(|| self.globbed(scope, wanted))
                    .or_else(|| self.any_macro(scope, wanted))
                    .unwrap_or_default()
            }
            Value::Class(scope, _) => match self.class_member(scope, owner, wanted) {
                Found::Unknown => self.forwarded(scope, owner, wanted),
                found => found,
            },
            Value::Function(scope, _) => {
                self.extension(scope, scope.scope_name(), owner, wanted).unwrap_or_default()
            }
            Value::Folder(path) => {
                let is_package = rules.modules.suffixes.0.is_empty();
                let own = is_package
                    .then(|| self.in_folder(from, path, rules.modules.has_many_roots, wanted));
                let may_nest =
                    rules.modules.nests && !(is_package && name.starts_with(char::is_uppercase));
                let inner = || {
                    may_nest.then(|| self.module_at(from, &joined(path, name)))?.map(Found::Value)
                };
                own.and_then(Found::known).or_else(inner).unwrap_or(Found::outside(name))
            }
            Value::Generic(generic) => {
                let bounds =
                    generic.definition().values.iter().map(|&bound| self.value(&generic.to(bound)));
                let mut all = bounds.map(|bound| self.member(from, &bound, wanted));
                all.find(Found::is_inside).unwrap_or_default()
            }
            Value::Outside(type_name, arguments) => {
                let held =
                    || match arguments.first().filter(|_| rules.library.wrappers.has(type_name))? {
                        Value::Unknown => Some(Found::Unknown),
                        held => self.member(from, held, wanted).known(),
                    };
                self.extension(from, type_name, owner, wanted)
                    .or_else(held)
                    .unwrap_or(Found::outside(name))
            }
        })
    }

    fn class_member(&self, scope: &Handle, owner: &Value, wanted: Wanted) -> Found {
        let generics = scope.scope().generics.iter().map(|&id| scope.to(id));
        let bindings: Bindings = generics.zip(owner.arguments().iter().cloned()).collect();
        let own = self.defined(scope, wanted, |it| it.sort != Sort::Generic);
        // A field gives way to a method of its name, for a call.
        let is_settled = matches!(&own, Found::Definitions(all, _)
            if wanted.usage != Usage::Call || all[0].definition().kind != Kind::Field);
        if !is_settled && let Some(found) = self.extension(scope, scope.scope_name(), owner, wanted)
        {
            return found;
        }
        let may_overload = wanted.arguments.is_some_and(|count| count > 0);
        let (inherited, is_open) = if own.is_inside() && !may_overload {
            Default::default()
        } else {
            self.inherited(scope, wanted)
        };
        let found = match (own, inherited) {
            (Found::Definitions(mut all, _), Found::Definitions(others, inner)) => {
                let is_overridden = |base: &Handle| {
                    all.iter().any(|it| {
                        overrides(&it.definition().signature, &base.definition().signature)
                    })
                };
                let others = others.into_iter().filter(|it| !is_overridden(it)).collect_vec();
                all.extend(others);
                Found::Definitions(all, inner)
            }
            (own, inherited) => own.known().unwrap_or(inherited),
        };
        match found {
            Found::Definitions(all, inner) => {
                let inner = inner
                    .into_iter()
                    .map(|(generic, value)| (generic, value.with(&bindings, LEVELS)));
                Found::Definitions(all, inner.chain(bindings.iter().cloned()).collect())
            }
            Found::Unknown if is_open => Found::outside(wanted.name),
            found => found,
        }
    }

    /// A member of what `owner` stands in for, as a guard or a smart pointer does.
    fn forwarded(&self, class: &Handle, owner: &Value, wanted: Wanted) -> Found {
        let name = Name::from(class.parsed.rules.forwarder);
        let forwarder = Wanted { name: &name, usage: Usage::Call, arguments: None };
        if name.is_empty() {
            return Found::Unknown;
        }
        self.follow(class, Some(wanted.name), || {
            let found = self.extension(class, class.scope_name(), owner, forwarder);
            let found = found.filter(is_of_interface).map(|it| self.value_found(it));
            let Some(Value::Function(function, bindings)) = found else { return Found::Unknown };
            let found = self.member(class, &self.result(&function).with(&bindings, LEVELS), wanted);
            // The type may have an interface itself with no code that shows it, as by a `derive`.
            Some(found).filter(|it| it.is_inside() && !is_of_interface(it)).unwrap_or_default()
        })
    }

    /// A member that `class` has from its bases, and whether some base is outside the tree.
    fn inherited(&self, class: &Handle, wanted: Wanted) -> (Found, bool) {
        self.follow(class, Some(wanted.name), || {
            let (mut is_open, mut far) = (false, None);
            for base in self.bases_of(class).into_iter().chain(self.implemented_by(class)) {
                let found = self.member(class, &base, wanted);
                let is_own = matches!((&found, &base), (Found::Definitions(all, _), Value::Class(scope, _)) if all[0].is_member_of(scope));
                if !found.is_inside() {
                    is_open |= found.known().is_some();
                } else if is_own || !class.parsed.rules.has_equal_bases {
                    // Which of a far base and a later one comes first depends on all the others.
                    self.doubt_if(far.is_some());
                    return (found, false);
                } else {
                    far.get_or_insert(found);
                }
            }
            far.map_or((Found::Unknown, is_open), |found| (found, false))
        })
    }

    /// What `class` is written to derive from. A variant has the members of its enum.
    pub(super) fn bases_of(&self, class: &Handle) -> Vec<Value> {
        let variant = class.defined_by().filter(|it| it.definition().kind == Kind::Enumerator);
        let of_enum = variant.map(|it| self.class_value(&it.to(it.definition().scope)));
        class
            .scope()
            .bases
            .iter()
            .map(|&(base, _)| self.value(&class.to(base)))
            .chain(of_enum)
            .collect()
    }

    /// The interfaces of the tree that blocks in its own file implement for `class`.
    fn implemented_by(&self, class: &Handle) -> Vec<Value> {
        let blocks = class.parsed.implementations.get(class.scope_name()).into_iter().flatten();
        let all = blocks.flat_map(|&block| self.bases_of(&class.to(block)));
        all.filter(|base| matches!(base, Value::Class(..))).collect()
    }

    /// A member that is written outside the type `owner`, which is called `type_name`.
    fn extension(
        &self,
        near: &Handle,
        type_name: &str,
        owner: &Value,
        wanted: Wanted,
    ) -> Option<Found> {
        if type_name.is_empty() || !near.parsed.rules.has_extensions {
            return None;
        }
        let (mut all, mut bindings) = (Vec::new(), Vec::new());
        for top in self.declaring(near, type_name, wanted.name, |_| true) {
            for member in
                top.parsed.extensions.get(wanted.name).into_iter().flatten().map(|&id| top.to(id))
            {
                let block = top.to(member.definition().scope);
                let holder = Some(member.clone())
                    .filter(|it| it.definition().owner.is_some())
                    .or(block.defined_by());
                let Some((written, name)) = holder.and_then(|it| it.definition().owner.clone())
                else {
                    continue;
                };
                if name == type_name && wanted.admits(&member) {
                    let written = self.value(&top.to(written));
                    if written.is_like(owner) {
                        written.unify(owner, &mut bindings);
                        all.push((!block.scope().bases.is_empty(), member));
                    }
                }
            }
        }
        // A type's own method comes before an interface's. Which of several interfaces is meant, only
        // the types of the arguments could tell.
        let all = all.into_iter().min_set_by_key(|(is_of_interface, _)| *is_of_interface);
        if all.len() > 1
            && (all[0].0 || all[0].1.file != all[1].1.file || !owner.arguments().is_empty())
        {
            self.doubt();
        }
        (!all.is_empty()).then(|| {
            Found::Definitions(all.into_iter().map(|(_, member)| member).collect(), bindings)
        })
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
