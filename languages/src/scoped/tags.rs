//! Languages that a tree-sitter grammar and its tag query are enough for.
//!
//! A pattern captures a `@name` within a `@definition.KIND`. `@scope` in place of that gives the
//! definitions within it a qualifier, and so does `@qualifier`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::{LazyLock, OnceLock};

use concord_model::{Analysis, Flags, Kind, Place, Role, Symbol};
use itertools::Itertools;
use regex::bytes::Regex;
use tree_sitter::{Node, ParseOptions, Parser, Query, QueryCursor, StreamingIterator, Tree};

use crate::limits;
use crate::profile::Profile;
use crate::quota::Quota;
use crate::support::LanguageSupport;

/// Tree-sitter reports its progress after so many steps.
const STEPS_IN_A_REPORT: usize = 100;
/// About what a step adds to the syntax tree.
const STEP_BYTES: usize = 100;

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

    /// The syntax tree, or else what is too much about the text.
    fn parse(&self, text: &str) -> Result<Tree, String> {
        if text.len() > limits::GRAMMAR_BYTES {
            return Err(format!("over {} MiB", limits::GRAMMAR_BYTES >> 20));
        }
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).expect("the grammar fits the library");
        let quota = Quota::new(limits::grammar_cost(text.len()));
        let mut cause = String::new();
        let mut spend = |_: &_| match quota
            .work(STEPS_IN_A_REPORT as u64)
            .and(quota.hold(STEPS_IN_A_REPORT * STEP_BYTES))
        {
            Ok(()) => ControlFlow::Continue(()),
            Err(limit) => {
                cause = format!("that take {limit} to parse");
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut spend);
        let code = without_tables(text.as_bytes());
        let read = &mut |at: usize, _| code.get(at..).unwrap_or_default();
        parser.parse_with_options(read, None, Some(options)).ok_or(cause)
    }
}

/// `text` with its long lists of numbers and strings blanked. They define nothing, and their nodes
/// would take 200 times their size. All else keeps its place.
fn without_tables(text: &[u8]) -> Cow<'_, [u8]> {
    static TABLE: LazyLock<Regex> = LazyLock::new(|| {
        let literal = r#"(?:-?\d[\w.]*|"[^"\\\n]*"|'[^'\\\n]*')"#;
        let list = format!(r"(?:\s*{literal}\s*[,:]?)*\s*");
        let row = format!(r"\s*(?:{literal}|\[{list}\]|\({list}\)|\{{{list}\}})\s*,");
        Regex::new(&format!("(?-u),(?:{row}){{8,}}")).expect("the pattern is valid")
    });
    let mut code = Cow::Borrowed(text);
    for table in TABLE.find_iter(text) {
        // The first comma stays, to end the row before it.
        let rows = &mut code.to_mut()[table.start() + 1..table.end()];
        rows.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    code
}

impl LanguageSupport for Tagged {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn analyse(&self, text: &str) -> Analysis {
        match self.parse(text) {
            Ok(tree) => {
                symbols(tags(self.query.get_or_init(|| self.compile_query()), &tree, text), text)
            }
            Err(cause) => Analysis::without_symbols(format!(
                "symbols are not read in files of this language {cause}"
            )),
        }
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
