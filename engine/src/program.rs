//! A query, compiled.

use concord_store::File;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::limits::QUERY_REGEX_BYTES;
use crate::matching::{FilterMatcher, NameMatcher, SymbolMatcher, TextMatcher};
use crate::query::{Field, Pattern, Query, Term};
use crate::rows::Options;

/// What a query is compiled for.
pub struct Setting<'a> {
    pub engine: &'a Engine,
    pub options: &'a Options,
}

pub struct Program {
    pub root: Node,
    pub terms: Vec<CompiledTerm>,
}

pub enum Node {
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
    /// By its place in [`Program::terms`].
    Term(usize),
    Filter(FilterMatcher),
}

pub struct CompiledTerm {
    pub term: Term,
    pub matcher: Matcher,
    /// Whether its hits are shown, which they are unless it is negated.
    pub is_shown: bool,
}

pub enum Matcher {
    Text(TextMatcher),
    Name(NameMatcher),
    /// The text stands in, in a tree that has no such symbol.
    Symbol(SymbolMatcher, TextMatcher),
}

/// What the hits in a file depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Text,
    Symbols,
    Tree,
}

impl Program {
    pub fn new(query: &Query, setting: &Setting) -> Result<Self> {
        let mut terms = Vec::new();
        Ok(Self { root: compile(query, true, setting, &mut terms)?, terms })
    }

    pub fn reach(&self) -> Reach {
        let reach = |term: &CompiledTerm| match &term.matcher {
            Matcher::Text(_) => Reach::Text,
            Matcher::Name(name) if name.qualifier.len() < 2 => Reach::Symbols,
            Matcher::Name(_) | Matcher::Symbol(..) => Reach::Tree,
        };
        self.terms.iter().map(reach).max().unwrap_or(Reach::Text)
    }
}

fn compile(
    query: &Query,
    is_shown: bool,
    setting: &Setting,
    terms: &mut Vec<CompiledTerm>,
) -> Result<Node> {
    let mut each = |parts: &[Query]| {
        parts.iter().map(|part| compile(part, is_shown, setting, terms)).collect::<Result<_>>()
    };
    Ok(match query {
        Query::And(parts) => Node::And(each(parts)?),
        Query::Or(parts) => Node::Or(each(parts)?),
        Query::Not(inner) => Node::Not(Box::new(compile(inner, !is_shown, setting, terms)?)),
        Query::Filter(filter) => Node::Filter(FilterMatcher::new(filter, setting)?),
        Query::Term(term) => {
            let term = without_sigil(term.clone());
            let matcher = match term.field {
                Field::Defs => Matcher::Name(NameMatcher::new(&term)?),
                Field::Full | Field::Refs => match SymbolMatcher::new(&term) {
                    Some(symbol) => Matcher::Symbol(symbol, TextMatcher::new(&term)?),
                    None => Matcher::Text(TextMatcher::new(&term)?),
                },
            };
            terms.push(CompiledTerm { term, matcher, is_shown });
            if terms.iter().map(|term| term.matcher.compiled_bytes()).sum::<usize>()
                > QUERY_REGEX_BYTES
            {
                return Err(Error::BadQuery(format!(
                    "the query's patterns compile to more than {} MiB; use fewer or smaller ones",
                    QUERY_REGEX_BYTES >> 20
                )));
            }
            Node::Term(terms.len() - 1)
        }
    })
}

/// A name pasted from IR comes with its `@`, `%` or `!`.
fn without_sigil(mut term: Term) -> Term {
    if let (Field::Defs | Field::Refs, Pattern::Code(name)) = (term.field, &mut term.pattern)
        && name.len() > 1
        && name.starts_with(['@', '%', '!'])
    {
        name.remove(0);
    }
    term
}

impl Matcher {
    fn compiled_bytes(&self) -> usize {
        match self {
            Self::Text(text) | Self::Symbol(_, text) => text.compiled_bytes(),
            Self::Name(name) => name.compiled_bytes(),
        }
    }
}

impl Node {
    /// `has_hit` says of each term whether it hits the file.
    pub fn holds(&self, file: File, has_hit: &[bool]) -> bool {
        match self {
            Self::And(parts) => parts.iter().all(|part| part.holds(file, has_hit)),
            Self::Or(parts) => parts.iter().any(|part| part.holds(file, has_hit)),
            Self::Not(inner) => !inner.holds(file, has_hit),
            Self::Term(term) => has_hit[*term],
            Self::Filter(filter) => filter.holds(file),
        }
    }

    pub fn has_filter(&self) -> bool {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().any(Self::has_filter),
            Self::Not(inner) => inner.has_filter(),
            Self::Term(_) => false,
            Self::Filter(_) => true,
        }
    }
}
