//! Writes a query as it was understood, with every field named.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Field, Filter, Pattern, Query, Term};

impl Display for Query {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}", Nested { query: self, is_grouped: false })?;
        let mut exact_case = false;
        self.clone().for_each_leaf(&mut |leaf| {
            exact_case |= matches!(
                leaf,
                Self::Term(Term { field: Field::Full, exact_case: true, .. })
                    | Self::Filter(Filter::Path { exact_case: true, .. })
            );
        });
        if exact_case { write!(out, " case:yes") } else { Ok(()) }
    }
}

struct Nested<'a> {
    query: &'a Query,
    is_grouped: bool,
}

impl Display for Nested<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let nested = |query| Nested { query, is_grouped: true };
        let is_compound = match self.query {
            Query::And(_) | Query::Or(_) => true,
            Query::Term(term) => !term.places.is_empty() || !term.kinds.is_empty(),
            Query::Not(_) | Query::Filter(_) => false,
        };
        if is_compound && self.is_grouped {
            return write!(out, "({})", Nested { is_grouped: false, ..*self });
        }
        match self.query {
            Query::And(parts) => write!(out, "{}", parts.iter().map(nested).format(" ")),
            Query::Or(parts) => write!(out, "{}", parts.iter().map(nested).format(" OR ")),
            Query::Not(inner) => write!(out, "NOT {}", nested(inner)),
            Query::Filter(filter) => write!(out, "{filter}"),
            Query::Term(term) => {
                write!(out, "{}:{}", term.field, term.pattern)?;
                term.places.iter().try_for_each(|place| write!(out, " in:{place}"))?;
                term.kinds.iter().try_for_each(|kind| write!(out, " kind:{kind}"))
            }
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Code(text) | Self::Wildcard(text) => write!(out, "{text}"),
            Self::Substring(text) => {
                write!(out, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Self::Phrase(phrase) => write!(out, "{}", phrase.source),
            Self::Regex(regex) => write!(out, "/{regex}/"),
        }
    }
}

impl Display for Filter {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let value = |text: &str| {
            if text.contains(char::is_whitespace) {
                Pattern::Substring(text.into())
            } else {
                Pattern::Code(text.into())
            }
        };
        match self {
            Self::Path { pattern, .. } => write!(out, "path:{}", value(pattern)),
            Self::History(pattern) => write!(out, "hist:{pattern}"),
            Self::PathPhrase(phrase) => write!(out, "path:{}", phrase.source),
            Self::Tree(glob) => write!(out, "tree:{}", value(glob)),
            Self::Type(language) => write!(out, "type:{}", language.name()),
            Self::Is(categories) => {
                write!(
                    out,
                    "is:{}",
                    categories.iter_names().map(|(name, _)| name.to_lowercase()).format(" is:")
                )
            }
        }
    }
}
