//! OpenGrok's queries: Lucene's classic syntax, with AND as the default operator.

mod terms;
pub(crate) mod tokenizer;

use std::ops::Bound;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::limits;
use crate::query::{Filter, Query};
pub use terms::FIELDS;
use terms::Value;

/// A fuzzy term allows this many edits, unless it asks for fewer.
const MOST_EDITS: f32 = 2.0;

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
        let (start, name) = (self.at, &self.rest()[..self.word_length()]);
        self.at += name.len();
        if !self.take_mark(":") {
            self.at = start;
        } else if name == "*" && self.take_mark("*") {
            self.boost()?;
            return Ok(Some(Query::Filter(Filter::Tree("*".into()))));
        } else if FIELDS.contains(&name) {
            field = name;
            self.skip_space();
        } else {
            self.at = start;
            let fields = FIELDS.join(", ");
            return self.fail(&format!("a single `:` follows a field, which is one of {fields}"));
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
        self.boost()?;
        Ok(query)
    }

    /// Takes a mark that space may come before.
    fn take_mark(&mut self, mark: &str) -> bool {
        let rest = self.rest().trim_start();
        // `::` is part of a word.
        let is_next = rest.starts_with(mark) && !rest.starts_with("::");
        if is_next {
            self.at = self.text.len() - rest.len() + mark.len();
        }
        is_next
    }

    /// A boost changes no result, and the ranking has no scores for it to change.
    fn boost(&mut self) -> Result<()> {
        if self.take_mark("^") && self.number().is_none() {
            return self.fail("a number must follow `^`");
        }
        Ok(())
    }

    /// The number after a `~`, which is `usual` if it is left out. A boost may come first.
    fn slop(&mut self, usual: f32) -> Result<Option<f32>> {
        self.boost()?;
        Ok(self.take_mark("~").then(|| self.number().unwrap_or(usual)))
    }

    fn number(&mut self) -> Option<f32> {
        let rest = self.rest();
        let length = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
        self.at += length;
        rest[..length].parse().ok()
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
        // In `path`, slashes make a regex only of the whole field.
        let inner = self.text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
        let may_be_regex = self.field != "path" || inner.is_some_and(|inner| !inner.contains('/'));
        match self.rest().chars().next() {
            Some('"') => {
                let text = self.delimited("\"")?;
                Ok(Value::Quoted(self.unescaped(text)?, self.slop(0.0)?.unwrap_or(0.0) as usize))
            }
            Some('/') if may_be_regex => {
                let regex = self.delimited("/")?;
                // Lucene allows it after a regex and after a wildcard, where it means nothing.
                self.slop(0.0)?;
                Ok(Value::Regex(regex.into()))
            }
            Some('[' | '{') => self.range(),
            _ => self.word(),
        }
    }

    fn word(&mut self) -> Result<Value> {
        let rest = self.rest();
        let word = &rest[..self.word_length().max(rest.starts_with("! ").into())];
        if matches!(word, "" | "AND" | "OR" | "NOT" | "&&" | "||") {
            return self.fail("a term must come here");
        }
        let (pieces, marks) = split_at_wildcards(word);
        let mut pieces: Vec<_> = pieces.iter().map(|piece| self.unescaped(piece)).try_collect()?;
        self.at += word.len();
        Ok(match self.slop(MOST_EDITS)? {
            _ if !marks.is_empty() => Value::Wildcard(pieces, marks),
            None => Value::Plain(pieces.remove(0)),
            Some(slop) => {
                // A fraction is the old way to write it: the share of letters that must agree.
                let is_share = 0.0 < slop && slop < 1.0;
                let letters = pieces[0].chars().count() as f32;
                let edits = if is_share { (1.0 - slop) * letters } else { slop };
                Value::Fuzzy(pieces.remove(0), edits.min(MOST_EDITS) as usize)
            }
        })
    }

    fn range(&mut self) -> Result<Value> {
        let (start, includes_low) = (self.at, self.rest().starts_with('['));
        self.at += 1;
        let low = self.range_end()?;
        self.skip_space();
        self.take_word(&["TO"]);
        let high = self.range_end()?;
        let includes_high = self.take_mark("]");
        if low == Some(String::new())
            || high == Some(String::new())
            || !(includes_high || self.take_mark("}"))
        {
            self.at = start;
            return self.fail("a range is written `[a TO b]`");
        }
        let bound = |end, is_included| match end {
            None => Bound::Unbounded,
            Some(text) if is_included => Bound::Included(text),
            Some(text) => Bound::Excluded(text),
        };
        Ok(Value::Range(bound(low, includes_low), bound(high, includes_high)))
    }

    /// `None` for a bare `*`, which leaves that side open.
    fn range_end(&mut self) -> Result<Option<String>> {
        self.skip_space();
        if self.rest().starts_with('"') {
            let text = self.delimited("\"")?;
            return self.unescaped(text).map(Some);
        }
        let is_end = |c: char| c.is_whitespace() || c == ']' || c == '}';
        let text = self.rest().split(is_end).next().unwrap_or_default();
        self.at += text.len();
        (text != "*").then(|| self.unescaped(text)).transpose()
    }

    /// A backslash makes the next character plain, but `\uXXXX` is a code unit of UTF-16.
    fn unescaped(&self, text: &str) -> Result<String> {
        let (mut units, mut chars) = (Vec::new(), text.chars());
        while let Some(c) = chars.next() {
            match if c == '\\' { chars.next() } else { Some(c) } {
                Some('u') if c == '\\' => {
                    let digits: String = chars.by_ref().take(4).collect();
                    match u16::from_str_radix(&digits, 16) {
                        Ok(unit) if digits.len() == 4 => units.push(unit),
                        _ => return self.fail("four hexadecimal digits must follow `\\u`"),
                    }
                }
                Some(plain) => units.extend_from_slice(plain.encode_utf16(&mut [0; 2])),
                None => {}
            }
        }
        Ok(String::from_utf16_lossy(&units))
    }
}

/// The pieces of `word` between the wildcards that no backslash makes plain, and those wildcards.
fn split_at_wildcards(word: &str) -> (Vec<&str>, Vec<char>) {
    let (mut pieces, mut marks, mut start) = (Vec::new(), Vec::new(), 0);
    let mut chars = word.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == '*' || c == '?' {
            pieces.push(&word[start..at]);
            marks.push(c);
            start = at + 1;
        }
    }
    pieces.push(&word[start..]);
    (pieces, marks)
}
