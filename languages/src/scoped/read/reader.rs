//! What is kept while a file is read, and its first step, which nests the scopes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use concord_model::{LineIndex, Name};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::matches::Match;
use crate::scoped::parsed::{
    Expression, ExpressionId, Mention, Parsed, Scope, ScopeId, ScopeKind, Target,
};
use crate::scoped::rules::Rules;

/// The heads that say what a node's value is.
const EXPRESSIONS: &[&str] = &[
    "identifier",
    "member",
    "path",
    "call",
    "same",
    "apply",
    "tuple",
    "list",
    "map",
    "content",
    "index",
    "embedded",
    "either",
    "this",
    "super",
    "literal",
    "module",
    "key",
    "unread",
    "all",
];

/// A file that is being read. Nodes are known by their ids.
pub struct Reader<'m, 't> {
    pub text: &'m str,
    pub parsed: Parsed,
    /// What the query says of each node as a value, and as a pattern.
    pub values: FxHashMap<usize, &'m Match<'t>>,
    pub patterns: FxHashMap<usize, &'m Match<'t>>,
    pub scopes: FxHashMap<usize, ScopeId>,
    pub built: FxHashMap<usize, ExpressionId>,
    /// The lists whose names are members of a value, by their starts.
    pub prefixes: BTreeMap<usize, &'m Match<'t>>,
    /// By their starts.
    pub mentions: BTreeMap<usize, Mention>,
}

/// The kind of scope that a match opens, and its node.
fn opened<'t>(found: &Match<'t>) -> Option<(ScopeKind, Node<'t>)> {
    let kind = match (found.head, found.detail) {
        ("scope", kind) => kind.parse().ok()?,
        ("definition", "function" | "method" | "property") => ScopeKind::Function,
        ("definition", "namespace") => ScopeKind::Module,
        ("definition", "impl") => ScopeKind::Impl,
        (
            "definition",
            "variable" | "field" | "macro" | "generic" | "module" | "component" | "embedded",
        ) => {
            return None;
        }
        ("definition", _) => ScopeKind::Class,
        _ => return None,
    };
    Some((kind, found.part("body").unwrap_or(found.node)))
}

impl<'m, 't> Reader<'m, 't> {
    /// With the scopes of `matches`, which are in the order of their patterns.
    pub fn new(text: &'m str, rules: &'static Rules, matches: &'m [Match<'t>]) -> Self {
        let parsed = Parsed {
            rules,
            lines: LineIndex::new(text),
            scopes: vec![Scope { range: 0..text.len(), ..Scope::default() }],
            definitions: Vec::new(),
            expressions: vec![Expression::Unknown],
            arguments: FxHashMap::default(),
            mentions: Vec::new(),
            shorthands: FxHashMap::default(),
            too_deep: None,
            prose: Vec::new(),
            extensions: FxHashMap::default(),
            implementations: FxHashMap::default(),
        };
        let by_node = |heads: &[&str]| {
            let wanted = matches.iter().rev().filter(|it| heads.contains(&it.head));
            wanted.map(|it| (it.node.id(), it)).collect()
        };
        let prefixes = matches.iter().filter(|it| it.head == "prefix");
        let mut reader = Self {
            text,
            parsed,
            values: by_node(EXPRESSIONS),
            patterns: by_node(&["pattern", "tuple"]),
            scopes: FxHashMap::default(),
            built: FxHashMap::default(),
            prefixes: prefixes.map(|it| (it.node.start_byte(), it)).collect(),
            mentions: BTreeMap::new(),
        };
        // What a pattern says outright counts for more than what a definition implies.
        let all = matches.iter().sorted_by_key(|it| it.head != "scope").filter_map(opened);
        let all = all.unique_by(|(kind, node)| (*kind == ScopeKind::Outside, node.id()));
        let order = |(kind, node): &(_, Node)| {
            (node.start_byte(), Reverse(node.end_byte()), *kind != ScopeKind::Outside)
        };
        all.sorted_by_key(order).for_each(|(kind, node)| reader.open(kind, node));
        reader
    }

    fn open(&mut self, kind: ScopeKind, node: Node) {
        let around = self.parsed.scope_at(node.start_byte());
        let scopes = &mut self.parsed.scopes;
        let parent = scopes[around].parent.filter(|_| kind == ScopeKind::Outside).unwrap_or(around);
        if kind != ScopeKind::Outside {
            self.scopes.insert(node.id(), scopes.len());
        }
        scopes.push(Scope {
            kind,
            range: node.byte_range(),
            around: Some(around),
            parent: Some(parent),
            ..Scope::default()
        });
    }

    /// The text of `node`, without any quotes around it.
    pub fn name(&self, node: Node) -> Name {
        self.text.get(node.byte_range()).unwrap_or_default().trim_matches(['"', '\'', '`']).into()
    }

    /// The innermost scope at `node`.
    pub fn scope_at(&self, node: Node) -> ScopeId {
        self.parsed.scope_at(node.start_byte())
    }

    /// The scope that `node` is written in. It may be one itself, as a function that is returned is.
    pub fn scope_around(&self, node: Node) -> ScopeId {
        let scopes = &self.parsed.scopes;
        let is_own = |it: ScopeId| {
            scopes[it].range.start >= node.start_byte() && scopes[it].range.end <= node.end_byte()
        };
        self.parsed.enclosing(self.scope_at(node)).find(|&it| !is_own(it)).unwrap_or(0)
    }

    /// Notes what the name at `node` is, unless that is known.
    pub fn mention(&mut self, node: Node, target: Target) {
        self.mentions
            .entry(node.start_byte())
            .or_insert(Mention { range: node.byte_range(), target });
    }

    /// Keeps an expression.
    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.parsed.expressions.push(expression);
        self.parsed.expressions.len() - 1
    }
}
