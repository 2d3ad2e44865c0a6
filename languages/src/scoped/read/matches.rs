//! One match of a pattern: what it says of a node, and the other nodes that have a part in that.

use tree_sitter::{Node, Point, Query, QueryMatch, Range};

/// The captures that only name a part of a match. Any other is its head.
const PARTS: &[&str] = &[
    "name",
    "type",
    "value",
    "each",
    "held",
    "key",
    "object",
    "callee",
    "arguments",
    "target",
    "body",
    "owner",
    "after",
    "signature",
];

/// A match, by its head.
pub struct Match<'t> {
    /// The head's capture, before and after its first dot.
    pub head: &'static str,
    pub detail: &'static str,
    pub node: Node<'t>,
    pub pattern: usize,
    /// What the pattern says by `#set! name`.
    pub fixed_name: Option<&'static str>,
    parts: Vec<(&'static str, Node<'t>)>,
}

impl<'t> Match<'t> {
    /// One for each head that `found` has. A capture that starts with `_` is only for predicates.
    pub fn new(query: &'static Query, found: &QueryMatch<'_, 't>) -> Vec<Self> {
        let captures =
            found.captures().iter().map(|it| (query.capture_names()[it.index as usize], it.node));
        let (parts, heads): (Vec<_>, Vec<_>) = captures
            .filter(|(name, _)| !name.starts_with('_'))
            .partition(|(name, _)| PARTS.contains(name));
        let pattern = found.pattern_index;
        let fixed_name =
            query.property_settings(pattern).first().and_then(|it| it.value.as_deref());
        let of_head = |(name, node): (&'static str, _)| {
            let (head, detail) = name.split_once('.').unwrap_or((name, ""));
            Self { head, detail, node, pattern, fixed_name, parts: parts.clone() }
        };
        heads.into_iter().map(of_head).collect()
    }

    /// The nodes that have the part `name`.
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = Node<'t>> + use<'_, 't> {
        self.parts.iter().filter(move |(own, _)| *own == name).map(|&(_, node)| node)
    }

    /// The first of them.
    pub fn part(&self, name: &'static str) -> Option<Node<'t>> {
        self.all(name).next()
    }

    /// Takes the `root` of what was parsed again. The node there with all its text becomes its value.
    pub fn embed(&mut self, root: Node<'t>) {
        let Range { start_byte, end_byte, .. } = self.node.range();
        self.parts.retain(|(name, _)| *name != "value");
        self.parts.extend(
            root.named_descendant_for_byte_range(start_byte, end_byte).map(|it| ("value", it)),
        );
    }

    /// The text that is to be parsed again as code, if it marks any. Items lose their braces.
    pub fn embedded(&self) -> Option<Range> {
        let brackets = if self.detail == "type" { 0 } else { 2 };
        let range = Some(self.node.range())
            .filter(|it| self.head == "embedded" && it.end_byte > it.start_byte + brackets)?;
        let edge = usize::from(self.detail == "items");
        Some(Range {
            start_byte: range.start_byte + edge,
            end_byte: range.end_byte - edge,
            start_point: Point { column: range.start_point.column + edge, ..range.start_point },
            end_point: Point {
                column: range.end_point.column.saturating_sub(edge),
                ..range.end_point
            },
        })
    }
}

/// The children of `node` that are code.
pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}
