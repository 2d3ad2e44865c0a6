//! Builds the query tree. `NOT` binds tightest, then `AND`, which a space implies, then `OR`.

use std::iter::Peekable;
use std::str::FromStr;

use concord_model::Categories;
use strum::IntoEnumIterator;

use super::modifiers::Part;
use super::refusals::{bad, unknown};
use super::tokens::{Token, tokenize};
use super::{Field, Filter, Pattern, Query, Term};
use crate::error::Result;
use crate::limits;

impl Query {
    /// Reads a query in Concord's own syntax.
    pub fn parse(text: &str) -> Result<Self> {
        Self::after(None, text)
    }

    /// Finds `pattern`, which is not parsed, in the files that the query `filters` keeps.
    pub fn with_filters(pattern: Pattern, filters: &str) -> Result<Self> {
        Self::after(Some(pattern), filters)
    }

    fn after(first: Option<Pattern>, text: &str) -> Result<Self> {
        if text.len() + first.as_ref().map_or(0, |it| it.text().len()) > limits::QUERY_BYTES {
            return Err(bad(format!(
                "the query is longer than {} bytes; shorten it",
                limits::QUERY_BYTES
            )));
        }
        let mut parser =
            Parser { tokens: tokenize(text).into_iter().peekable(), exact_case: false };
        let mut whole = parser.any(0)?;
        if let Some(pattern) = first {
            whole = Part::all(vec![parser.term("full", pattern)?, whole])?;
        }
        let mut query = whole.into_query()?;
        if parser.exact_case {
            query.for_each_leaf(&mut |leaf| {
                if let Self::Term(Term { exact_case, .. })
                | Self::Filter(Filter::Path { exact_case, .. }) = leaf
                {
                    *exact_case = true;
                }
            });
        }
        Ok(query)
    }
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    exact_case: bool,
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Part> {
        let mut parts = vec![self.all(depth)?];
        while self.tokens.next_if_eq(&Token::Or).is_some() {
            parts.push(self.all(depth)?);
        }
        Part::any(parts)
    }

    fn all(&mut self, depth: usize) -> Result<Part> {
        let mut parts = Vec::new();
        while !matches!(self.tokens.peek(), None | Some(Token::Or | Token::Close)) {
            parts.push(self.one(depth)?);
        }
        Part::all(parts)
    }

    fn one(&mut self, depth: usize) -> Result<Part> {
        if depth > limits::QUERY_DEPTH {
            return Err(bad(format!(
                "the query nests more than {} deep; flatten it",
                limits::QUERY_DEPTH
            )));
        }
        match self.tokens.next_if(|token| *token != Token::Close) {
            Some(Token::Not) => self.one(depth + 1)?.negated(),
            Some(Token::Open) => {
                let group = self.any(depth + 1);
                self.tokens.next();
                group
            }
            Some(Token::Term(field, pattern)) => self.term(field.unwrap_or("full"), pattern),
            _ => Ok(Part::Nothing),
        }
    }

    fn term(&mut self, field: &str, pattern: Pattern) -> Result<Part> {
        if let Ok(field) = Field::from_str(field) {
            return Ok(Part::Query(Query::Term(Term::new(field, pattern))));
        }
        let value = pattern.text();
        let filter = match field {
            "path" => Filter::Path { pattern: value.into(), exact_case: false },
            "tree" => Filter::Tree(value.into()),
            "type" => return super::types::of_type(value).map(Part::Query),
            "is" => {
                let known = Categories::all().iter_names().map(|(name, _)| name.to_lowercase());
                Filter::Is(
                    Categories::from_name(&value.to_uppercase())
                        .ok_or_else(|| unknown(field, value, known))?,
                )
            }
            "in" => return Ok(Part::Places(vec![choice(field, value)?])),
            "kind" => return Ok(Part::Kinds(vec![choice(field, value)?])),
            "case" if matches!(value, "yes" | "no") => {
                self.exact_case = value == "yes";
                return Ok(Part::Nothing);
            }
            "case" => return Err(unknown(field, value, ["yes", "no"].into_iter())),
            _ => Filter::History(pattern),
        };
        Ok(Part::Query(Query::Filter(filter)))
    }
}

fn choice<T: FromStr + IntoEnumIterator + std::fmt::Display>(
    field: &str,
    value: &str,
) -> Result<T> {
    value.parse().map_err(|_| unknown(field, value, T::iter()))
}
