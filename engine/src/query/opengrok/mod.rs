//! OpenGrok's queries: Lucene's classic syntax, with AND as the default operator.

mod terms;
pub(crate) mod tokenizer;

use std::ops::Bound;

use crate::error::{Error, Result};
use crate::limits;
use crate::query::{Filter, Query};
pub use terms::FIELDS;
use terms::Value;

/// Parses the value of each field's parameter, and joins them. `None` if there are none.
pub fn parse<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Option<Query>> {
    let mut parts = Vec::new();
    for (field, text) in fields {
        let mut parser = Parser { field, text, at: 0 };
        if text.len() > limits::QUERY_BYTES {
            return parser.fail(&format!("it is longer than {} bytes", limits::QUERY_BYTES));
        }
        match parser.clauses(field, 0)? {
            _ if !parser.rest().is_empty() => return parser.fail("this `)` closes nothing"),
            None => return parser.fail("it holds no word to search for"),
            Some(query) => parts.push(query),
        }
    }
    Ok((!parts.is_empty()).then(|| Query::all(parts)))
}

#[derive(Clone, Copy, PartialEq)]
enum Occur {
    Must,
    Should,
    MustNot,
}

struct Parser<'a> {
    /// The parameter that the text came in.
    field: &'a str,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn fail<T>(&self, cause: &str) -> Result<T> {
        let column = self.text[..self.at].chars().count() + 1;
        let near = if self.rest().is_empty() {
            "its end".into()
        } else {
            format!("{:?}", format!("{:.20}", self.rest()))
        };
        Err(Error::BadQuery(format!(
            "cannot read {} at column {column}, near {near}: {cause}; a backslash makes a mark plain",
            self.field
        )))
    }

    fn take(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// How long the unquoted word at hand is. `::` is always plain, and so are `:` and `/` in `path`.
    fn word_length(&self) -> usize {
        let (rest, is_path) = (self.rest(), self.field == "path");
        let mut chars = rest.char_indices();
        while let Some((at, c)) = chars.next() {
            match c {
                '\\' => _ = chars.next(),
                ':' if rest[at..].starts_with("::") => _ = chars.next(),
                ':' | '/' if is_path => {}
                _ if c.is_whitespace() || "():^[]\"{}~!/".contains(c) => return at,
                _ => {}
            }
        }
        rest.len()
    }

    fn take_word(&mut self, words: &[&str]) -> bool {
        let word = &self.rest()[..self.word_length()];
        let is_next = words.contains(&word);
        if is_next {
            self.at += word.len();
            self.skip_space();
        }
        is_next
    }

    /// As in Lucene, `OR` makes its neighbours optional and `AND` makes them required, with no precedence.
    fn clauses(&mut self, field: &'a str, depth: usize) -> Result<Option<Query>> {
        if depth > limits::QUERY_DEPTH {
            return self.fail(&format!("it nests more than {} deep", limits::QUERY_DEPTH));
        }
        let mut clauses: Vec<(Occur, Query)> = Vec::new();
        self.skip_space();
        let start = self.at;
        while !self.rest().is_empty() && !self.rest().starts_with(')') {
            let is_first = self.at == start;
            let is_or = !is_first && self.take_word(&["OR", "||"]);
            let is_joined = is_or || (!is_first && self.take_word(&["AND", "&&"]));
            let usual = if is_or { Occur::Should } else { Occur::Must };
            if let Some((before, _)) =
                clauses.last_mut().filter(|(before, _)| is_joined && *before != Occur::MustNot)
            {
                *before = usual;
            }
            let is_bare = self.rest().chars().nth(1).is_some_and(char::is_whitespace);
            let is_negated =
                self.take_word(&["NOT"]) || (!is_bare && (self.take("-") || self.take("!")));
            if !is_negated && !is_bare {
                self.take("+");
            }
            clauses.extend(
                self.clause(field, depth)?
                    .map(|query| (if is_negated { Occur::MustNot } else { usual }, query)),
            );
            self.skip_space();
        }
        let with = |wanted| {
            clauses
                .iter()
                .filter(move |(occur, _)| *occur == wanted)
                .map(|(_, query)| query.clone())
        };
        let (mut all, mut optional): (Vec<_>, Vec<_>) =
            (with(Occur::Must).collect(), with(Occur::Should).collect());
        if !optional.is_empty() {
            // Beside a required clause they select nothing, but their lines still show.
            if !all.is_empty() {
                optional.push(Query::Filter(Filter::Tree("*".into())));
            }
            all.push(Query::any(optional));
        }
        all.extend(with(Occur::MustNot).map(|query| Query::Not(query.into())));
        Ok((!all.is_empty()).then(|| Query::all(all)))
    }

    fn clause(&mut self, mut field: &'a str, depth: usize) -> Result<Option<Query>> {
        let name = &self.rest()[..self.word_length()];
        if self.rest()[name.len()..].starts_with(':') {
            if self.take("*:*") {
                return Ok(Some(Query::Filter(Filter::Tree("*".into()))));
            } else if !FIELDS.contains(&name) {
                return self.fail(&format!(
                    "a single `:` follows a field, which is one of {}",
                    FIELDS.join(", ")
                ));
            }
            (field, self.at) = (name, self.at + name.len() + 1);
            self.skip_space();
        }
        let start = self.at;
        let query = if self.take("(") {
            let group = self.clauses(field, depth + 1)?;
            if !self.take(")") {
                self.at = start;
                return self.fail("this `(` is never closed");
            }
            group
        } else {
            let value = self.value()?;
            terms::term(field, value, &self.text[start..self.at])?
        };
        // A boost changes no result, and the ranking has no scores for it to change.
        if self.take("^") && self.number().is_none() {
            return self.fail("a number must follow `^`");
        }
        Ok(query)
    }

    fn number(&mut self) -> Option<f32> {
        let rest = self.rest();
        let digits = &rest[..rest.len()
            - rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').len()];
        self.at += digits.len();
        digits.parse().ok()
    }

    /// The text between the mark at hand and the next of `closes`, with its escapes.
    fn delimited(&mut self, closes: &str) -> Result<&'a str> {
        let (rest, mut is_escaped) = (&self.rest()[1..], false);
        let is_close = |&(_, c): &(usize, char)| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && c == '\\';
            !was_escaped && closes.contains(c)
        };
        let Some((end, _)) = rest.char_indices().find(is_close) else {
            return self.fail("this is never closed");
        };
        self.at += end + 2;
        Ok(&rest[..end])
    }

    fn value(&mut self) -> Result<Value> {
        let (rest, start) = (self.rest(), self.at);
        let is_regex = self.field != "path"
            || (self.text.len() > 1
                && self.text.starts_with('/')
                && self.text.ends_with('/')
                && !self.text[1..self.text.len() - 1].contains('/'));
        match rest.chars().next() {
            Some('"') => {
                let text = unescaped(self.delimited("\"")?, false).0.concat();
                Ok(Value::Quoted(
                    text,
                    if self.take("~") { self.number().unwrap_or(0.0) as usize } else { 0 },
                ))
            }
            Some('/') if is_regex => Ok(Value::Regex(self.delimited("/")?.into())),
            Some(open @ ('[' | '{')) => {
                let ends: Vec<_> = self.delimited("]}")?.split_whitespace().collect();
                let bound =
                    |text: &str, is_inclusive| match unescaped(text.trim_matches('"'), false)
                        .0
                        .concat()
                    {
                        _ if text == "*" => Bound::Unbounded,
                        text => {
                            if is_inclusive {
                                Bound::Included(text)
                            } else {
                                Bound::Excluded(text)
                            }
                        }
                    };
                let ([low, "TO", high] | [low, high]) = ends[..] else {
                    self.at = start;
                    return self.fail("a range is written `[a TO b]`");
                };
                Ok(Value::Range(
                    bound(low, open == '['),
                    bound(high, self.text[..self.at].ends_with(']')),
                ))
            }
            _ => {
                let word = &rest[..self.word_length().max(rest.starts_with("! ").into())];
                if matches!(word, "" | "AND" | "OR" | "NOT" | "&&" | "||") {
                    return self.fail("a term must come here");
                }
                self.at += word.len();
                let ((mut pieces, marks), is_fuzzy) = (unescaped(word, true), self.take("~"));
                let closeness = if is_fuzzy { self.number().unwrap_or(2.0) } else { 0.0 };
                // A fraction is the old way to write it: the share of letters that must agree.
                let edits = if 0.0 < closeness && closeness < 1.0 {
                    (1.0 - closeness) * word.chars().count() as f32
                } else {
                    closeness
                };
                Ok(match (marks.is_empty(), is_fuzzy) {
                    (false, _) => Value::Wildcard(pieces, marks),
                    (_, true) => Value::Fuzzy(pieces.remove(0), (edits as usize).min(2)),
                    _ => Value::Plain(pieces.remove(0)),
                })
            }
        }
    }
}

/// The text without its escapes, cut at any wildcards, and those.
fn unescaped(text: &str, has_wildcards: bool) -> (Vec<String>, Vec<char>) {
    let (mut pieces, mut marks, mut piece, mut chars) =
        (Vec::new(), Vec::new(), String::new(), text.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => piece.extend(chars.next()),
            '*' | '?' if has_wildcards => {
                pieces.push(std::mem::take(&mut piece));
                marks.push(c);
            }
            _ => piece.push(c),
        }
    }
    pieces.push(piece);
    (pieces, marks)
}
