//! A query, compiled.

use concord_languages::resolve::{Codebase, Holder};
use concord_model::{Name, Role};
use concord_store::{File, Snapshot};

use super::filter::FilterMatcher;
use super::options::Options;
use super::symbol::SymbolMatcher;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits::QUERY_REGEX_BYTES;
use crate::matching::{Candidates, NameMatcher, TextMatcher};
use crate::qualified::{spellings, split_name};
use crate::query::{Field, Pattern, Query, Term};

/// What a query is compiled for.
pub struct Setting<'a> {
    pub index: &'a Index,
    pub options: &'a Options,
}

/// The logic of a query, and the terms that it combines.
pub struct Program {
    pub root: Node,
    pub terms: Vec<CompiledTerm>,
}

/// A part of a query's logic.
pub enum Node {
    And(Vec<Node>),
    Or(Vec<Node>),
    Not(Box<Node>),
    /// By its place in [`Program::terms`].
    Term(usize),
    Filter(FilterMatcher),
}

/// A term, with what finds its hits.
pub struct CompiledTerm {
    pub term: Term,
    pub matcher: Matcher,
    /// Whether its hits are shown, which they are unless it is negated.
    pub is_shown: bool,
}

/// How a term's hits are found.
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
    /// Fails if a pattern is not valid, or all of them are too large.
    pub fn new(query: &Query, setting: &Setting) -> Result<Self> {
        let mut terms = Vec::new();
        Ok(Self { root: compile(query, true, setting, &mut terms)?, terms })
    }

    /// The bare names that its first few terms may be seeking.
    pub fn names(&self) -> Vec<String> {
        const MOST: usize = 4;
        let shown = self.terms.iter().filter(|term| term.is_shown);
        let texts = shown.filter_map(|term| match &term.term.pattern {
            Pattern::Code(text) | Pattern::Substring(text) => Some(text),
            Pattern::Phrase(phrase) => Some(&phrase.source),
            Pattern::Wildcard(_) | Pattern::Regex(_) => None,
        });
        let names = texts.map(|text| split_name(text.trim_end_matches('(')).1);
        names.filter(|name| !name.is_empty()).take(MOST).collect()
    }

    /// The most that any of its terms depends on.
    pub fn reach(&self) -> Reach {
        let reach = |term: &CompiledTerm| match &term.matcher {
            Matcher::Text(_) => Reach::Text,
            Matcher::Name(name) if name.qualifier.is_empty() => Reach::Symbols,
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
        Query::Filter(filter) => {
            Node::Filter(FilterMatcher::new(filter, setting.index, setting.options)?)
        }
        Query::Term(term) => {
            let term = without_sigil(term.clone());
            let matcher = match term.field {
                Field::Defs => Matcher::Name(NameMatcher::new(&as_defined(&term, setting.index)?)?),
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

/// `term`, with the name that a flag or an overloaded intrinsic is defined by.
fn as_defined(term: &Term, index: &Index) -> Result<Term> {
    let Pattern::Code(text) = &term.pattern else { return Ok(term.clone()) };
    let spellings = spellings(text);
    for spelling in spellings.iter().filter(|_| spellings != [text.as_str()]) {
        let (scopes, name) = split_name(spelling);
        let is_it = |(owner, holder): &(Name, Holder)| {
            holder.role == Role::Definition && scopes.last().is_none_or(|scope| owner == scope)
        };
        if index.namesakes(&name)?.iter().any(is_it) {
            return Ok(Term { pattern: Pattern::Code(spelling.clone()), ..term.clone() });
        }
    }
    Ok(term.clone())
}

impl CompiledTerm {
    /// What the index alone says of it.
    pub fn candidates(&self, snapshot: &Snapshot) -> Result<Candidates> {
        match &self.matcher {
            Matcher::Text(text) => Candidates::of_text(snapshot, &self.term, text),
            Matcher::Name(name) => Candidates::of_definitions(snapshot, &self.term, name),
            Matcher::Symbol(symbol, _) => Candidates::of_symbol(snapshot, &self.term, &symbol.name),
        }
    }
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

    /// Whether it or a part of it is a filter.
    pub fn has_filter(&self) -> bool {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().any(Self::has_filter),
            Self::Not(inner) => inner.has_filter(),
            Self::Term(_) => false,
            Self::Filter(_) => true,
        }
    }
}
