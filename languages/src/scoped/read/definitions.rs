//! Reads what a file defines and binds, in the order in which it is written.

use concord_model::{Kind, Name, Usage};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::expressions::UNKNOWN;
use super::grammar::{Depth, Grammar};
use super::matches::{Match, children};
use super::reader::Reader;
use crate::scoped::parsed::{
    Definition, DefinitionId, Expression, ExpressionId, Parsed, ScopeId, ScopeKind, Sort, Target,
    WHOLE_EXPORT,
};
use crate::scoped::rules::Rules;
use crate::stack;

/// Of the values that are assigned to one variable, so many are kept.
const VALUES: usize = 8;

/// Reads `text`, or says what is too much about it.
pub fn read(
    grammar: &'static Grammar,
    rules: &'static Rules,
    text: &str,
    depth: Depth,
) -> Result<Parsed, String> {
    grammar.with_matches(text, depth, |mut matches, too_deep| {
        matches.sort_by_key(|found| found.pattern);
        let reader = Reader::new(text, rules, &matches);
        let mut definer =
            Definer { reader, outer: FxHashMap::default(), by_start: FxHashMap::default() };
        let start =
            |it: &&Match| it.part("target").or(it.part("name")).unwrap_or(it.node).start_byte();
        let in_order = matches.iter().sorted_by_key(start).collect_vec();
        // An import may look like a pattern. What a method assigns may be defined further down.
        let turn = |it: &&&Match| {
            (it.head != "import", it.detail == "field" && it.part("owner").is_some())
        };
        in_order.iter().sorted_by_key(turn).for_each(|found| definer.define(found));
        in_order.iter().for_each(|found| definer.describe(found));
        let mut reader = definer.reader;
        // A lone name is one that nothing else has claimed.
        let (lone, others): (Vec<&Match>, Vec<_>) =
            reader.values.values().partition(|it| it.head == "identifier");
        for found in others.into_iter().sorted_by_key(|it| it.node.start_byte()).chain(lone) {
            reader.expression(found.node);
        }
        for found in matches.iter().filter(|it| it.head == "use") {
            let used = reader.expression(found.node);
            reader.mark(used, found.detail.parse().unwrap_or_default());
        }
        Parsed { mentions: reader.mentions.into_values().collect(), too_deep, ..reader.parsed }
    })
}

struct Definer<'m, 't> {
    reader: Reader<'m, 't>,
    /// The names that a function takes from another scope, and whether that is the file's.
    outer: FxHashMap<(ScopeId, Name), bool>,
    /// Where several patterns fit one name, the first counts.
    by_start: FxHashMap<usize, DefinitionId>,
}

/// What all the names of one pattern share.
struct Binding<'m, 't> {
    found: &'m Match<'t>,
    scope: ScopeId,
}

impl<'t> Definer<'_, 't> {
    fn define(&mut self, found: &Match<'t>) {
        let scope = self.reader.scope_at(found.node);
        match (found.head, found.part("name")) {
            ("definition", Some(name)) if !self.by_start.contains_key(&name.start_byte()) => {
                self.definition(found, name);
            }
            ("import", name) => self.import(found, name, scope),
            ("bind" | "parameter", _) => self.binding(found),
            ("outer", _) => {
                _ = self
                    .outer
                    .insert((scope, self.reader.name(found.node)), found.detail == "global")
            }
            _ => {}
        }
    }

    /// Adds to a scope what a match says of it. All names are defined by now.
    fn describe(&mut self, found: &Match<'t>) {
        let (reader, node) = (&mut self.reader, found.node);
        let wanted: fn(ScopeKind) -> bool = match found.head {
            "base" | "part" => ScopeKind::has_members,
            "result" | "return" => ScopeKind::is_function,
            "glob" | "bound" => |_| true,
            _ => return,
        };
        let id = reader.parsed.nearest(reader.scope_around(node), wanted);
        // The base of a class with no name is written before its body.
        let (written, id) = match found.part("value") {
            Some(written) if found.head == "base" => (written, reader.scope_at(node)),
            _ => (node, id),
        };
        let (value, text) = (reader.expression(written), reader.name(written));
        match found.head {
            "base" => reader.mark(value, Usage::Base),
            "glob" => reader.mark(value, found.detail.parse().unwrap_or(Usage::Scope)),
            "return" => {}
            _ => reader.mark(value, Usage::Type),
        }
        let bounded = found.part("name").map(|name| reader.name(name)).unwrap_or_default();
        let scope = &mut reader.parsed.scopes[id];
        match found.head {
            "base" => scope.bases.push((value, text)),
            "part" => scope.parts.push(value),
            "glob" => scope.globs.push(value),
            "result" => scope.result = Some(value),
            "return" if scope.returns.len() < VALUES => scope.returns.push(value),
            "bound" => {
                let generics =
                    reader.parsed.outwards(id).flat_map(|it| &reader.parsed.scopes[it].generics);
                let generic =
                    generics.copied().find(|&it| reader.parsed.definitions[it].name == bounded);
                generic.inspect(|&it| reader.parsed.definitions[it].values.push(value));
            }
            _ => {}
        }
    }

    fn blank(&self, name: Node, whole: Node, scope: ScopeId) -> Definition {
        let is_quoted = self
            .reader
            .text
            .as_bytes()
            .get(name.start_byte())
            .is_some_and(|it| b"\"'".contains(it));
        Definition {
            name: self.reader.name(name),
            kind: Kind::Variable,
            sort: Sort::Plain,
            at: name.start_byte() + usize::from(is_quoted),
            whole: whole.byte_range(),
            from: 0,
            scope,
            body: None,
            owner: None,
            ty: None,
            values: Vec::new(),
            signature: Name::default(),
            is_symbol: false,
        }
    }

    fn definition(&mut self, found: &Match<'t>, name: Node<'t>) {
        let reader = &mut self.reader;
        let (kind, sort) = match found.detail {
            "generic" => (Kind::Typedef, Sort::Generic),
            "property" => (Kind::Method, Sort::Property),
            "component" => (Kind::Field, Sort::Property),
            "embedded" => (Kind::Field, Sort::Embedded),
            "impl" => (Kind::Class, Sort::Impl),
            "module" => (Kind::Namespace, Sort::Plain),
            kind => (kind.parse().unwrap_or(Kind::Variable), Sort::Plain),
        };
        let has_body =
            !matches!(kind, Kind::Variable | Kind::Field | Kind::Macro) && sort != Sort::Generic;
        let body = reader
            .scopes
            .get(&found.part("body").unwrap_or(found.node).id())
            .copied()
            .filter(|_| has_body);
        let mut scope = reader.scope_at(name);
        if let Some(body) =
            body.filter(|&it| reader.parsed.scopes[it].range.contains(&name.start_byte()))
        {
            scope = reader.parsed.scopes[body].parent.unwrap_or(0);
        }
        if kind == Kind::Field {
            scope = reader.parsed.nearest(scope, ScopeKind::has_members);
        }
        let mut new = Definition { kind, sort, body, ..self.blank(name, found.node, scope) };
        let reader = &mut self.reader;
        new.ty = reader.type_of(found);
        new.values.extend(reader.value_of(found));
        if found.detail == "module" {
            new.values.push(reader.add(Expression::Import(format!("./{}", new.name).into())));
        }
        let written = found.part("signature").map(|it| reader.name(it)).unwrap_or_default();
        new.signature = written
            .trim_start_matches('(')
            .strip_suffix(')')
            .unwrap_or_default()
            .split_whitespace()
            .join(" ")
            .into();
        if let Some(owner) = found.part("owner")
            && !self.give_owner(&mut new, owner, if sort == Sort::Impl { name } else { owner })
        {
            return;
        }
        let id = self.add(new, name);
        let scopes = &mut self.reader.parsed.scopes;
        body.inspect(|&body| _ = scopes[body].definition.get_or_insert(id));
        scopes[scope].generics.extend((sort == Sort::Generic).then_some(id));
    }

    /// Makes `new` a member of what `owner` stands for. False if that is no type, and not `self`.
    fn give_owner(&mut self, new: &mut Definition, owner: Node<'t>, owner_name: Node) -> bool {
        let (name, reader) = (self.reader.name(owner_name), &mut self.reader);
        let parsed = &reader.parsed;
        let is_receiver = |scope: ScopeId| {
            let named = parsed.scopes[scope].names.get(&name)?;
            Some(parsed.definitions[named[0]].sort == Sort::Receiver)
        };
        let at = reader.scope_at(owner);
        let is_this = reader.values.get(&owner.id()).is_some_and(|it| it.head == "this");
        if new.sort == Sort::Impl
            || !(is_this || parsed.outwards(at).find_map(is_receiver) == Some(true))
        {
            new.owner = Some((reader.expression(owner), name));
            return new.kind != Kind::Field;
        }
        let holder = parsed
            .nearest(at, |kind| kind.has_members() || (is_this && kind == ScopeKind::Function));
        let class = Some(holder)
            .into_iter()
            .chain(parsed.scopes[holder].parent)
            .find(|&it| parsed.scopes[it].kind == ScopeKind::Class);
        match (class, parsed.scopes[holder].definition.map(|it| &parsed.definitions[it])) {
            (Some(class), _) => new.scope = class,
            // A constructor that is a plain function, or a method on its prototype.
            (None, Some(function)) if function.kind.is_function() => {
                new.scope = function.scope;
                let (owner, name) = (function.owner.clone(), function.name.clone());
                new.owner = owner.or_else(|| Some((reader.add(Expression::Scope(holder)), name)));
            }
            _ => return false,
        }
        true
    }

    /// Keeps `new`, unless it only assigns to a variable that its scope has.
    fn add(&mut self, mut new: Definition, name: Node) -> DefinitionId {
        let parsed = &mut self.reader.parsed;
        let (id, scope) = (parsed.definitions.len(), &parsed.scopes[new.scope]);
        let in_impl =
            scope.definition.filter(|_| scope.kind == ScopeKind::Impl && new.sort != Sort::Generic);
        let is_member =
            matches!(scope.kind, ScopeKind::Class | ScopeKind::Impl) || new.owner.is_some();
        new.kind = match new.kind {
            Kind::Function if is_member => Kind::Method,
            Kind::Variable if scope.kind == ScopeKind::Class => Kind::Field,
            kind => kind,
        };
        let is_variable = matches!(new.kind, Kind::Variable | Kind::Field);
        let is_named = scope.kind.has_members() && (new.scope == 0 || scope.definition.is_some());
        new.is_symbol = match new.sort {
            Sort::Alias => false,
            // Python declares its type parameters for a whole file, and others may import them.
            Sort::Generic => new.scope == 0,
            _ => is_named || !is_variable || new.owner.is_some(),
        };
        let namesakes = if new.owner.is_some() {
            parsed.extensions.get(&new.name)
        } else {
            scope.names.get(&new.name)
        };
        let owner_name = |it: &Definition| it.owner.as_ref().map(|(_, name)| name.clone());
        let earlier = namesakes.into_iter().flatten().copied().take(VALUES).find(|&it| {
            let old = &parsed.definitions[it];
            let is_assignable =
                matches!(old.kind, Kind::Variable | Kind::Field) || old.sort == Sort::Property;
            is_assignable && old.sort != Sort::Alias && owner_name(old) == owner_name(&new)
        });
        self.by_start.insert(name.start_byte(), earlier.unwrap_or(id));
        if let Some(old) =
            earlier.filter(|_| is_variable && new.sort != Sort::Alias && !parsed.rules.shadows)
        {
            let Definition { ty, values, .. } = &mut parsed.definitions[old];
            *ty = ty.or(new.ty);
            values.extend(new.values.into_iter().take(VALUES.saturating_sub(values.len())));
            self.reader.mention(name, Target::Assignment(old));
            return old;
        }
        let lists = match new.sort {
            Sort::Impl => {
                parsed.implementations.entry(new.name.clone()).or_default().extend(new.body);
                vec![]
            }
            _ if new.owner.is_some() => vec![&mut parsed.extensions],
            _ if in_impl.is_some() => {
                vec![&mut parsed.extensions, &mut parsed.scopes[new.scope].names]
            }
            _ => vec![&mut parsed.scopes[new.scope].names],
        };
        lists.into_iter().for_each(|list| list.entry(new.name.clone()).or_default().push(id));
        let is_use = matches!(new.sort, Sort::Impl | Sort::Alias | Sort::Embedded);
        parsed.definitions.push(new);
        if !is_use {
            self.reader.mentions.remove(&name.start_byte());
            self.reader.mention(name, Target::Definition(id));
        }
        id
    }

    fn import(&mut self, found: &Match<'t>, name: Option<Node<'t>>, scope: ScopeId) {
        let reader = &mut self.reader;
        let Some(of) = reader.part(found, "value") else { return };
        let mut member = |name: &str| {
            reader.add(Expression::Member { of, name: name.into(), usage: Usage::Other })
        };
        let values = match (found.part("key"), found.detail) {
            (Some(key), _) => vec![reader.member_named(of, key, Usage::Other)],
            (None, "default") => vec![member("default"), member(WHOLE_EXPORT)],
            (None, "whole") => vec![member(WHOLE_EXPORT), of],
            (None, _) => vec![of],
        };
        values.iter().for_each(|&value| reader.mark(value, Usage::Other));
        let node = name.or(found.part("value")).unwrap_or(found.node);
        let mut new =
            Definition { sort: Sort::Alias, values, ..self.blank(node, found.node, scope) };
        if let Some(fixed) = found.fixed_name {
            (new.name, new.scope) = (fixed.into(), 0);
        } else if self.by_start.contains_key(&node.start_byte()) {
            return;
        } else if name.is_none() {
            new.name = package_name(&new.name).into();
        }
        // With a fixed name, the node may be that of a definition too.
        let id = self.add(new, if found.fixed_name.is_some() { found.node } else { node });
        if found.fixed_name.is_none() {
            self.reader.mention(node, Target::Definition(id));
        }
    }

    fn binding(&mut self, found: &Match<'t>) {
        let (reader, target) = (&mut self.reader, found.part("target").unwrap_or(found.node));
        let mut scope = reader.scope_at(target);
        if found.head == "parameter" || found.detail == "hoisted" {
            scope = reader.parsed.nearest(scope, |kind| kind.is_function() || kind.has_members());
        }
        let is_known = self.by_start.contains_key(&target.start_byte());
        let value = match found.detail {
            "receiver" => {
                reader.type_of(found).or_else(|| Some(reader.add(Expression::This(scope))))
            }
            _ => reader.type_of(found).or(reader.value_of(found)),
        };
        let value = value.map(|of| match found.fixed_name {
            Some(method) => {
                let callee =
                    reader.add(Expression::Member { of, name: method.into(), usage: Usage::Call });
                reader.add(Expression::Call(callee))
            }
            None => of,
        });
        let defined = self.bind(target, value, &Binding { found, scope });
        let function = &mut self.reader.parsed.scopes[scope];
        if found.head == "parameter" && found.detail != "receiver" && !is_known {
            function.parameters.push(defined);
            function.is_variadic |= found.detail == "rest";
        }
    }

    /// Binds the names of a pattern to the parts of `value`. It gives the definition, if it is one name.
    fn bind(
        &mut self,
        node: Node<'t>,
        value: Option<ExpressionId>,
        binding: &Binding<'_, 't>,
    ) -> Option<DefinitionId> {
        let reader = &mut self.reader;
        let is_name = reader.parsed.rules.binders.has(node.kind());
        let Some(&pattern) = reader.patterns.get(&node.id()) else {
            return is_name.then(|| self.bind_name(node, value, binding))?;
        };
        let variant = reader.part(pattern, "callee");
        let mut value = reader.type_of(pattern).or(value);
        if let Some(key) = pattern.part("key") {
            let (of, name) = (value.unwrap_or(UNKNOWN), reader.name(key));
            // In `{ name }`, the name is the new variable's.
            value = Some(match pattern.part("target") == Some(key) {
                true => reader.add(Expression::Member { of, name, usage: Usage::Read }),
                false => reader.member_named(of, key, Usage::Read),
            });
        }
        if is_name || pattern.part("target").is_some_and(|it| Some(it) == pattern.part("key")) {
            let target = pattern.part("target")?;
            reader.parsed.shorthands.extend(value.map(|field| (target.start_byte(), field)));
            let id = self.bind_name(target, value, binding)?;
            let new = &mut self.reader.parsed.definitions[id];
            (new.ty, new.values) = (None, Vec::from_iter(value));
            return None;
        }
        let mut inner = pattern.part("target").map_or_else(|| children(node), |only| vec![only]);
        inner.retain(|&it| ![pattern.part("callee"), pattern.part("type")].contains(&Some(it)));
        let is_positional = variant.is_some() || (pattern.head == "tuple" && inner.len() > 1);
        for (position, node) in inner.into_iter().enumerate() {
            let value = value.or(variant.map(|_| UNKNOWN)).map(|of| match pattern.detail {
                _ if is_positional => self.reader.add(Expression::Part { of, position, variant }),
                "rest" => UNKNOWN,
                "list" => self.reader.add(Expression::Each(of)),
                _ => of,
            });
            stack::with_room(|| self.bind(node, value, binding));
        }
        None
    }

    fn bind_name(
        &mut self,
        node: Node<'t>,
        value: Option<ExpressionId>,
        binding: &Binding,
    ) -> Option<DefinitionId> {
        let (Binding { found, scope }, parsed) = (binding, &self.reader.parsed);
        let mut new = self.blank(node, found.node, *scope);
        let is_constant =
            parsed.rules.has_constant_patterns && new.name.starts_with(char::is_uppercase);
        if is_constant || new.name == "_" || self.by_start.contains_key(&node.start_byte()) {
            return None;
        }
        if let Some(&is_global) = self.outer.get(&(*scope, new.name.clone())) {
            let has_it = |it: &ScopeId| parsed.scopes[*it].names.contains_key(&new.name);
            let home =
                parsed.outwards(*scope).skip(1).filter(|&it| !is_global || it == 0).find(has_it);
            // It may be defined further down, and then this is a plain use.
            new.scope = home?;
        }
        // The alternatives of one pattern each bind the same variable.
        let latest = parsed.scopes[*scope].names.get(&new.name).and_then(|all| all.last().copied());
        let is_of_this_pattern = |it: &DefinitionId| {
            found
                .part("target")
                .is_some_and(|all| all.byte_range().contains(&parsed.definitions[*it].at))
        };
        if let Some(first) = latest.filter(is_of_this_pattern) {
            self.reader.mention(node, Target::Assignment(first));
            return None;
        }
        new.from = found.part("after").map_or(0, |after| after.end_byte());
        new.sort = if found.detail == "receiver" { Sort::Receiver } else { Sort::Plain };
        if found.part("type").is_some() {
            new.ty = value
        } else {
            new.values.extend(value)
        }
        Some(self.add(new, node))
    }
}

/// The name that a package usually has, by its path: `yaml` for `example.org/go-yaml.v3/v2`.
fn package_name(path: &str) -> &str {
    let is_version =
        |step: &&str| step.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|step| !is_version(step)).unwrap_or(path);
    let stem = last.split('.').next().unwrap_or(last).trim_end_matches("-go");
    stem.rsplit('-').next().unwrap_or(stem)
}
