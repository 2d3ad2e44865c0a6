//! Makes expressions of nodes.

use concord_model::Usage;
use tree_sitter::Node;

use super::matches::{Match, children};
use super::reader::Reader;
use crate::scoped::parsed::{Expression, ExpressionId, Target};
use crate::stack;

/// The first expression of every file.
pub const UNKNOWN: ExpressionId = 0;
/// A list of imports is sought among so many before a name.
const NESTED_PREFIXES: usize = 64;

impl<'t> Reader<'_, 't> {
    /// The value of `node`.
    pub fn expression(&mut self, node: Node<'t>) -> ExpressionId {
        if let Some(&known) = self.built.get(&node.id()) {
            return known;
        }
        self.built.insert(node.id(), UNKNOWN);
        let made = match (self.values.get(&node.id()), self.scopes.get(&node.id())) {
            (Some(&found), _) => stack::with_room(|| self.build(found)),
            (None, Some(&scope)) => self.add(Expression::Scope(scope)),
            (None, None) => UNKNOWN,
        };
        self.built.insert(node.id(), made);
        made
    }

    /// The value of one part of a match.
    pub fn part(&mut self, found: &Match<'t>, name: &'static str) -> Option<ExpressionId> {
        found.part(name).map(|node| self.expression(node))
    }

    /// The type that a match gives, whose names are uses of types.
    pub fn type_of(&mut self, found: &Match<'t>) -> Option<ExpressionId> {
        self.part(found, "type").inspect(|&ty| self.mark(ty, Usage::Type))
    }

    /// The value that a match gives, outright or from a container.
    pub fn value_of(&mut self, found: &Match<'t>) -> Option<ExpressionId> {
        let each = self.part(found, "each").map(|all| self.add(Expression::Each(all)));
        let held = self.part(found, "held").map(|all| self.add(Expression::Content(all)));
        each.or(held).or_else(|| self.part(found, "value"))
    }

    fn each(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> Vec<ExpressionId> {
        nodes.into_iter().map(|node| self.expression(node)).collect()
    }

    fn build(&mut self, found: &Match<'t>) -> ExpressionId {
        let (node, scope) = (found.node, self.scope_at(found.node));
        // With no part that says, a node stands for its children.
        let inner = || match Vec::from_iter(found.all("value")) {
            none if none.is_empty() => children(node),
            values => values,
        };
        let expression = match (found.head, found.detail) {
            ("identifier", _) => return self.identifier(node, found.detail),
            ("member", _) => return self.member(found).unwrap_or(UNKNOWN),
            ("path", _) => return self.path(None, node),
            ("same", _) | ("embedded", "type") => {
                return inner().last().map_or(UNKNOWN, |&inner| self.expression(inner));
            }
            ("unread" | "embedded", _) => return UNKNOWN,
            ("call", "new") => return self.callee(found),
            ("call", _) => Expression::Call(self.callee(found)),
            ("all", _) => Expression::All(self.each(inner())),
            ("key", _) => return self.key(found),
            ("apply", _) => {
                let generic = self.part(found, "callee").unwrap_or(UNKNOWN);
                let mut arguments =
                    self.each(found.part("arguments").map(children).unwrap_or_default());
                // A lifetime is no argument that anything is of.
                arguments.retain(|&it| !matches!(self.parsed.expressions[it], Expression::Literal));
                arguments.iter().for_each(|&argument| self.mark(argument, Usage::Type));
                Expression::Apply { generic, arguments }
            }
            ("tuple", _) => match self.each(children(node))[..] {
                [only] => return only,
                ref all => Expression::Tuple(all.into()),
            },
            ("index", _) => match &self.each(children(node))[..] {
                [of, keys @ ..] => Expression::Index { of: *of, keys: keys.into() },
                [] => return UNKNOWN,
            },
            ("either", _) => Expression::Either(self.each(inner())),
            ("list" | "map" | "content", _) => {
                let of = inner().first().map_or(UNKNOWN, |&first| self.expression(first));
                match found.head {
                    "list" => Expression::List(of),
                    "map" => Expression::Map(of),
                    _ => Expression::Content(of),
                }
            }
            ("this", _) => Expression::This(scope),
            ("super", _) => Expression::Super(scope),
            ("module", "here") => Expression::Module { scope, levels: 0 },
            ("module", "above") => {
                Expression::Module { scope, levels: self.name(node).matches("::").count() + 1 }
            }
            ("module", _) => return self.mentioned(node, Expression::Import(self.name(node))),
            _ => Expression::Literal,
        };
        self.add(expression)
    }

    fn mentioned(&mut self, node: Node, expression: Expression) -> ExpressionId {
        let id = self.add(expression);
        self.mention(node, Target::Expression(id));
        id
    }

    fn identifier(&mut self, node: Node<'t>, usage: &str) -> ExpressionId {
        let (name, at) = (self.name(node), node.start_byte());
        let mut lists = self.prefixes.range(..=at).rev().take(NESTED_PREFIXES);
        let list = lists.find(|(_, list)| at < list.node.end_byte()).map(|(_, &list)| list);
        let usage = usage.parse().unwrap_or(Usage::Read);
        let expression = match list.and_then(|list| self.part(list, "value")) {
            Some(of) => Expression::Member { of, name, usage },
            None => Expression::Name { name, at, scope: self.scope_at(node), usage },
        };
        self.mentioned(node, expression)
    }

    /// The member of `of` that `key` names. A number is a position.
    pub fn member_named(&mut self, of: ExpressionId, key: Node, usage: Usage) -> ExpressionId {
        let name = self.name(key);
        if let Ok(position) = name.parse() {
            return self.add(Expression::Part { of, position, variant: None });
        }
        self.mentioned(key, Expression::Member { of, name, usage })
    }

    fn member(&mut self, found: &Match<'t>) -> Option<ExpressionId> {
        let (of, key) = (self.part(found, "object")?, found.part("key")?);
        if found.detail == "path" {
            self.mark(of, Usage::Scope);
        }
        let is_type = self.values.get(&key.id()).is_some_and(|it| it.detail == "type");
        Some(self.member_named(of, key, if is_type { Usage::Type } else { Usage::Read }))
    }

    /// Each name within `node` is a member of the one before.
    fn path(&mut self, mut before: Option<ExpressionId>, node: Node<'t>) -> ExpressionId {
        for step in children(node) {
            before = Some(match before {
                None => self.expression(step),
                Some(_) if step.child_count() > 0 => self.path(before, step),
                Some(of) => {
                    self.mark(of, Usage::Scope);
                    self.member_named(of, step, Usage::Other)
                }
            });
        }
        self.built.insert(node.id(), before.unwrap_or(UNKNOWN));
        before.unwrap_or(UNKNOWN)
    }

    /// What a call calls. Its arguments are kept for that.
    fn callee(&mut self, found: &Match<'t>) -> ExpressionId {
        let callee = self.member(found).or_else(|| self.part(found, "callee")).unwrap_or(UNKNOWN);
        self.mark(callee, Usage::Call);
        let nodes = found.part("arguments").map(children).unwrap_or_default();
        for (position, node) in nodes.iter().enumerate() {
            if let Some(&scope) = self.scopes.get(&node.id()) {
                self.parsed.scopes[scope].callee = Some((callee, position));
            }
        }
        let arguments = self.each(nodes);
        self.parsed.arguments.insert(callee, arguments);
        callee
    }

    fn key(&mut self, found: &Match<'t>) -> ExpressionId {
        let (name, of) = (self.name(found.node), self.value_of(found).unwrap_or(UNKNOWN));
        let otherwise = (found.detail == "or").then(|| {
            let (at, scope) = (found.node.start_byte(), self.scope_at(found.node));
            self.add(Expression::Name { name: name.clone(), at, scope, usage: Usage::Read })
        });
        let key = Expression::Key { of, name, otherwise };
        if found.detail == "and" {
            let field = self.add(key);
            self.parsed.shorthands.insert(found.node.start_byte(), field);
            return self.identifier(found.node, "");
        }
        // In a literal of no known type, it would define a field.
        self.mentions.remove(&found.node.start_byte());
        self.mentioned(found.node, key)
    }

    /// Says how the last name of an expression is used.
    pub fn mark(&mut self, expression: ExpressionId, new: Usage) {
        let inner = match &mut self.parsed.expressions[expression] {
            Expression::Name { usage, .. } | Expression::Member { usage, .. } => {
                let is_vaguer = new == Usage::Type && *usage != Usage::Read;
                return *usage = if is_vaguer { *usage } else { new };
            }
            Expression::Apply { generic, .. } => vec![*generic],
            Expression::Index { of, keys } if matches!(new, Usage::Type | Usage::Base) => {
                let (generic, arguments) = (*of, std::mem::take(keys));
                stack::with_room(|| arguments.iter().for_each(|&it| self.mark(it, Usage::Type)));
                self.parsed.expressions[expression] = Expression::Apply { generic, arguments };
                vec![generic]
            }
            Expression::Tuple(all) | Expression::Either(all) if new != Usage::Call => all.clone(),
            _ => Vec::new(),
        };
        stack::with_room(|| inner.into_iter().for_each(|it| self.mark(it, new)));
    }
}
