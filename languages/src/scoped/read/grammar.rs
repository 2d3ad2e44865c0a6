//! Parses a file within its quota, and runs a language's query on it.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use regex::bytes::Regex;
use tree_sitter::{Node, ParseOptions, Parser, Query, QueryCursor, StreamingIterator, Tree};

use super::matches::Match;
use crate::limits;
use crate::quota::Quota;

/// Tree-sitter reports its progress after so many steps.
const STEPS_IN_A_REPORT: usize = 100;
/// About what a step adds to the syntax tree.
const STEP_BYTES: usize = 100;
/// Code in the arguments of a macro is read through so many calls of macros.
const EMBEDDING_DEPTH: usize = 8;
/// A pattern that captures none of these finds no symbol.
const FOR_SYMBOLS: &[&str] = &[
    "@scope.",
    "@definition.",
    "@bind",
    "@parameter",
    "@pattern.",
    "@tuple",
    "@base",
    "@outer",
    "@import",
    "@embedded.items",
    "@this",
];

/// A syntax tree, with the number of the match that takes its value from it, if one does.
type HostedTree = (Tree, Option<usize>);

/// How much of a file is read.
#[derive(Clone, Copy)]
pub enum Depth {
    /// Enough for its symbols, which is several times quicker.
    Symbols,
    Whole,
}

/// A tree-sitter grammar, and the query that says what its nodes mean.
pub struct Grammar {
    language: fn() -> tree_sitter::Language,
    sources: &'static [&'static str],
    /// By their depth.
    queries: [OnceLock<Query>; 2],
}

impl Grammar {
    /// Of the patterns in `sources` that fit one node, the first counts.
    pub const fn new(
        language: fn() -> tree_sitter::Language,
        sources: &'static [&'static str],
    ) -> Self {
        Self { language, sources, queries: [OnceLock::new(), OnceLock::new()] }
    }

    fn query(&self, depth: Depth) -> &Query {
        self.queries[depth as usize].get_or_init(|| {
            let source = self.sources.join("\n");
            let mut query =
                Query::new(&(self.language)(), &source).expect("the queries fit their grammars");
            for pattern in 0..query.pattern_count() {
                let text = &source
                    [query.start_byte_for_pattern(pattern)..query.end_byte_for_pattern(pattern)];
                if matches!(depth, Depth::Symbols)
                    && !FOR_SYMBOLS.iter().any(|it| text.contains(it))
                {
                    query.disable_pattern(pattern);
                }
            }
            query
        })
    }

    /// Hands `take` all the matches in `text`, and the first line that nests too deeply to have any.
    /// The error says what else is too much about it.
    pub(super) fn with_matches<T>(
        &'static self,
        text: &str,
        depth: Depth,
        take: impl FnOnce(Vec<Match>, Option<u32>) -> T,
    ) -> Result<T, String> {
        if text.len() > limits::GRAMMAR_BYTES {
            return Err(format!("over {} MiB", limits::GRAMMAR_BYTES >> 20));
        }
        let mut parser = Parser::new();
        parser.set_language(&(self.language)()).expect("the grammar fits the library");
        let (quota, query) = (Quota::new(limits::grammar_cost(text.len())), self.query(depth));
        let code = without_tables(text.as_bytes());
        // The trees of each level come from the matches of the one before, and must outlive them all.
        let levels: [OnceLock<Vec<HostedTree>>; EMBEDDING_DEPTH] = Default::default();
        let (mut cursor, mut all) = (QueryCursor::new(), Vec::<Match>::new());
        let mut trees = vec![(parse(&mut parser, &code, &quota)?, None)];
        let too_deep = first_line_below(trees[0].0.root_node(), limits::SYNTAX_DEPTH);
        cursor.set_max_start_depth(Some(limits::SYNTAX_DEPTH as u32));
        for level in &levels {
            let first = all.len();
            for (tree, host) in level.get_or_init(|| std::mem::take(&mut trees)) {
                host.inspect(|&host| all[host].embed(tree.root_node()));
                let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
                while let Some(found) = matches.next() {
                    all.extend(Match::new(query, found));
                }
            }
            for (host, found) in all.iter().enumerate().skip(first) {
                let Some(range) = found.embedded() else { continue };
                parser.set_included_ranges(&[range]).expect("one range is in order");
                let host = Some(host).filter(|_| found.detail == "type");
                // Arguments that are no code may cost much, and the file is still worth having.
                trees.extend(parse(&mut parser, &code, &quota).ok().map(|it| (it, host)));
            }
        }
        Ok(take(all, too_deep))
    }
}

/// The line of the first node that is more than `depth` levels below `root`.
fn first_line_below(root: Node, depth: usize) -> Option<u32> {
    let (mut cursor, mut left) = (root.walk(), vec![(root, depth)]);
    while let Some((node, levels)) = left.pop() {
        let Some(levels) = levels.checked_sub(1) else {
            return Some(node.start_position().row as u32 + 1);
        };
        // Few nodes have enough below them to matter.
        let large = node.children(&mut cursor).filter(|it| it.descendant_count() > levels);
        left.extend(large.map(|it| (it, levels)).collect_vec().into_iter().rev());
    }
    None
}

fn parse(parser: &mut Parser, code: &[u8], quota: &Quota) -> Result<Tree, String> {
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
    parser.reset();
    let read = &mut |at: usize, _| code.get(at..).unwrap_or_default();
    parser.parse_with_options(read, None, Some(options)).ok_or(cause)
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
