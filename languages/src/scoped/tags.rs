//! Languages that a tree-sitter grammar and its tag query are enough for.
//!
//! A pattern captures a `@name` within a `@definition.KIND`. `@scope` in place of that gives the
//! definitions within it a qualifier, and so does `@qualifier`.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use concord_model::{Analysis, Flags, Kind, Place, Role, Symbol};
use itertools::Itertools;
use tree_sitter::{Node, ParseOptions, Parser, Query, QueryCursor, StreamingIterator, Tree};

use crate::limits;
use crate::profile::Profile;
use crate::support::LanguageSupport;

/// A language whose symbols a tag query finds.
pub struct Tagged {
    profile: Profile,
    grammar: fn() -> tree_sitter::Language,
    sources: &'static [&'static str],
    query: OnceLock<Query>,
}

impl Tagged {
    /// The first pattern that names a place counts, so a query that refines the grammar's own goes
    /// before it in `sources`.
    pub(super) const fn new(
        profile: Profile,
        grammar: fn() -> tree_sitter::Language,
        sources: &'static [&'static str],
    ) -> Self {
        Self { profile, grammar, sources, query: OnceLock::new() }
    }

    fn compile_query(&self) -> Query {
        let source = self.sources.join("\n");
        let mut query =
            Query::new(&(self.grammar)(), &source).expect("the queries fit their grammars");
        // References are found as words, so the patterns for them would only cost time.
        for pattern in 0..query.pattern_count() {
            let text =
                &source[query.start_byte_for_pattern(pattern)..query.end_byte_for_pattern(pattern)];
            if !text.contains("@definition.") && !text.contains("@scope") {
                query.disable_pattern(pattern);
            }
        }
        query
    }

    /// `None` if the text is too large, or takes too many steps.
    fn parse(&self, text: &str) -> Option<Tree> {
        if text.len() > limits::GRAMMAR_BYTES {
            return None;
        }
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).expect("the grammar fits the library");
        // Tree-sitter reports every hundred steps, and sound code takes about one step a byte.
        let mut budget = 0..1000 + text.len() / 5;
        let mut spend =
            |_: &_| budget.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
        let options = ParseOptions::new().progress_callback(&mut spend);
        let read = &mut |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(read, None, Some(options))
    }
}

impl LanguageSupport for Tagged {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn analyse(&self, text: &str) -> Analysis {
        let Some(tree) = self.parse(text) else {
            return Analysis::without_symbols(format!(
                "symbols are not read in files of this language over {} MiB, or this hard to parse",
                limits::GRAMMAR_BYTES >> 20
            ));
        };
        symbols(tags(self.query.get_or_init(|| self.compile_query()), &tree, text), text)
    }
}

/// One match of a pattern.
struct Tag<'a> {
    whole: Node<'a>,
    name: Node<'a>,
    qualifier: Option<Node<'a>>,
    /// `None` for a scope.
    kind: Option<Kind>,
    pattern: usize,
}

/// One tag for each name, with outer ones before those that they hold.
fn tags<'a>(query: &Query, tree: &'a Tree, text: &str) -> impl Iterator<Item = Tag<'a>> {
    let (mut cursor, mut tags) = (QueryCursor::new(), Vec::new());
    cursor.set_max_start_depth(Some(4 * limits::SCOPE_DEPTH as u32));
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let captures = || {
            found
                .captures()
                .iter()
                .map(|capture| (query.capture_names()[capture.index as usize], capture.node))
        };
        let named = |wanted| captures().find(|&(name, _)| name == wanted).map(|(_, node)| node);
        let whole =
            captures().find(|&(name, _)| name == "scope" || name.starts_with("definition."));
        if let Some(((capture, whole), name)) = whole.zip(named("name")) {
            let kind = capture.strip_prefix("definition.").map(|kind| match kind {
                "module" => Kind::Namespace,
                kind => kind.parse().unwrap_or(Kind::Variable),
            });
            tags.push(Tag {
                whole,
                name,
                qualifier: named("qualifier"),
                kind,
                pattern: found.pattern_index,
            });
        }
    }
    tags.sort_by_key(|tag| tag.pattern);
    let tags = tags.into_iter().unique_by(|tag| tag.name.start_byte());
    tags.sorted_by_key(|tag| {
        (tag.whole.start_byte(), Reverse(tag.whole.end_byte()), tag.name.start_byte())
    })
}

fn symbols<'a>(tags: impl Iterator<Item = Tag<'a>>, text: &str) -> Analysis {
    let mut analysis = Analysis::default();
    // Each open symbol, and where it ends.
    let mut open: Vec<(u32, usize)> = Vec::new();
    for Tag { whole, name, qualifier, kind, .. } in tags {
        while open.pop_if(|(_, end)| *end <= whole.start_byte()).is_some() {}
        let around = open.last().map(|&(parent, _)| analysis.symbols[parent as usize].kind);
        let own_kind = match (kind, around) {
            (Some(Kind::Variable), Some(Kind::Function | Kind::Method)) => continue,
            (
                Some(Kind::Function),
                Some(Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum),
            ) => Kind::Method,
            (kind, _) => kind.unwrap_or(Kind::Class),
        };
        let line = |point: tree_sitter::Point| point.row as u32 + 1;
        let place =
            Place::new(line(name.start_position()), name.start_position().column as u32 + 1);
        let mut symbol = Symbol::definition(&text[name.byte_range()], own_kind, place);
        (symbol.first_line, symbol.last_line) =
            (line(whole.start_position()), line(whole.end_position()));
        symbol.parent = open.last().map(|&(parent, _)| parent);
        symbol.qualifier = qualifier.map(|node| text[node.byte_range()].into()).unwrap_or_default();
        symbol.flags.set(Flags::HAS_CODE, own_kind.is_function());
        symbol.role = if kind.is_some() { Role::Definition } else { Role::Lookup };
        let index = analysis.push(symbol);
        if open.len() >= limits::SCOPE_DEPTH {
            analysis.met_depth_limit(limits::SCOPE_DEPTH, place.line);
        } else if !matches!(own_kind, Kind::Variable | Kind::Field) {
            open.push((index, whole.end_byte()));
        }
    }
    analysis
}
