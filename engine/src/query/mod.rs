//! Queries as data, and the parser of Concord's own syntax.

mod display;
mod modifiers;
pub mod opengrok;
mod parser;
mod refusals;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod types;

use std::ops::Bound;

use concord_languages::Language;
use concord_model::{Categories, Kind};

/// What must hold of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// All hold of one file.
    And(Vec<Query>),
    Or(Vec<Query>),
    Not(Box<Query>),
    Term(Term),
    Filter(Filter),
}

/// What hits lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub field: Field,
    pub pattern: Pattern,
    pub exact_case: bool,
    /// Where a hit may be. Empty means anywhere.
    pub places: Vec<Within>,
    /// What a definition may be. Empty means anything.
    pub kinds: Vec<Kind>,
}

/// What a term searches: all text, definitions, or names in code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    Full,
    Defs,
    Refs,
}

/// What a term looks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// This text, not inside a longer word.
    Code(String),
    /// This text anywhere.
    Substring(String),
    /// A whole word, with `*` and `?`.
    Wildcard(String),
    Regex(String),
    /// Tokens as OpenGrok splits them.
    Phrase(Box<Phrase>),
}

/// Tokens in a row, with any spacing between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub tokens: Vec<TokenPattern>,
    /// By how many places the tokens may be out of line.
    pub slop: usize,
    /// As it is shown.
    pub source: String,
}

/// What one whole token must be.
#[derive(Clone, Debug, PartialEq)]
pub enum TokenPattern {
    Exact(String),
    /// A Rust regex, and some text that every match holds.
    Regex(String, String),
    /// Within this many edits.
    Fuzzy(String, usize),
    Range(Bound<String>, Bound<String>),
}

/// The sort of text that a hit is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Within {
    Code,
    Comment,
    String,
}

/// What holds of a file, whatever its lines say.
#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    /// Part of the path, or a glob on all of it.
    Path {
        pattern: String,
        exact_case: bool,
    },
    /// A glob on the tree's name.
    Tree(String),
    Type(Language),
    Is(Categories),
    /// The message of a commit that changed it.
    History(Pattern),
    /// Tokens of the tree's name and the path.
    PathPhrase(Phrase),
}

impl Pattern {
    /// The pattern as it was typed, without its quotes or slashes.
    pub fn text(&self) -> &str {
        match self {
            Self::Code(text) | Self::Substring(text) | Self::Wildcard(text) | Self::Regex(text) => {
                text
            }
            Self::Phrase(phrase) => &phrase.source,
        }
    }
}

impl Term {
    /// A term that may hit anywhere. Names are in exact case, and text is in any.
    pub fn new(field: Field, pattern: Pattern) -> Self {
        Self {
            field,
            pattern,
            exact_case: field != Field::Full,
            places: Vec::new(),
            kinds: Vec::new(),
        }
    }
}

impl Query {
    /// Finds `text` anywhere, as `grep -F` does.
    pub fn literal(text: &str) -> Self {
        Self::Term(Term::new(Field::Full, Pattern::Substring(text.into())))
    }

    /// One query for which all of `parts` hold.
    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::And(parts) }
    }

    /// One query for which any of `parts` holds.
    pub fn any(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::Or(parts) }
    }

    /// The parts of which all must hold.
    pub(crate) fn parts(&self) -> &[Self] {
        if let Self::And(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Calls `visit` on each term and filter.
    fn for_each_leaf(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::And(parts) | Self::Or(parts) => {
                parts.iter_mut().for_each(|part| part.for_each_leaf(visit))
            }
            Self::Not(inner) => inner.for_each_leaf(visit),
            leaf => visit(leaf),
        }
    }
}
