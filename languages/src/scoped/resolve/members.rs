//! Finds a member in its type or module: through bases, and in the blocks that extend a type.

use concord_model::{Kind, Name, Usage, joined};
use itertools::Itertools;

use super::lookup::Wanted;
use super::resolver::Resolver;
use super::value::{Bindings, Found, Handle, LEVELS, Value};
use crate::scoped::parsed::{ScopeKind, Sort};
use crate::scoped::symbols::overrides;

/// Whether `member` is written in a block that implements an interface.
fn is_of_interface(member: &Handle) -> bool {
    let block = &member.parsed.scopes[member.definition().scope];
    block.kind == ScopeKind::Impl && !block.bases.is_empty()
}

impl Resolver<'_> {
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

    /// A member of the class whose body is `scope`, be it its own or inherited.
    pub(super) fn class_member(&self, scope: &Handle, owner: &Value, wanted: Wanted) -> Found {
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
        if name.is_empty() {
            return Found::Unknown;
        }
        let forwarder = Wanted { name: &name, usage: Usage::Call, arguments: None };
        let is_implemented =
            |it: &Found| matches!(it, Found::Definitions(all, _) if is_of_interface(&all[0]));
        self.follow(class, Some(wanted.name), || {
            let found = self.extension(class, class.scope_name(), owner, forwarder);
            let function = self.value_found(found.filter(is_implemented).unwrap_or_default());
            let Some(target) = self.given_by(function) else { return Found::Unknown };
            let found = self.member(class, &target, wanted);
            // The type may have an interface itself with no code that shows it, as by a `derive`.
            Some(found).filter(|it| it.is_inside() && !is_implemented(it)).unwrap_or_default()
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
                        all.push(member);
                    }
                }
            }
        }
        // A type's own method comes before an interface's. Which of several interfaces is meant, only
        // the types of the arguments could tell.
        let all = all.into_iter().min_set_by_key(is_of_interface);
        self.doubt_if(
            all.len() > 1
                && (is_of_interface(&all[0])
                    || all[0].file != all[1].file
                    || !owner.arguments().is_empty()),
        );
        (!all.is_empty()).then_some(Found::Definitions(all, bindings))
    }
}
