//! What one value means in each of OpenGrok's fields.

use std::ops::{Bound, Range};

use concord_model::unspaced::has_unspaced;
use concord_model::words::{is_word, words};

use super::tokenizer::{path_tokens, text_tokens};
use crate::error::{Error, Result};
use crate::query::{Field, Filter, Pattern, Phrase, Query, Term, TokenPattern, types};

/// The fields of OpenGrok's form.
pub const FIELDS: [&str; 6] = ["full", "defs", "refs", "path", "hist", "type"];

/// A term's value, in one of Lucene's forms.
pub enum Value {
    Plain(String),
    Quoted(String, usize),
    /// Its text between the wildcards, and those.
    Wildcard(Vec<String>, Vec<char>),
    Regex(String),
    Fuzzy(String, usize),
    Range(Bound<String>, Bound<String>),
}

/// `None` if the value holds no token. `source` is the value as it was written.
pub fn term(field: &str, value: Value, source: &str) -> Result<Option<Query>> {
    let split = |text: &str| -> Vec<String> {
        let ranges: Vec<Range<usize>> = match field {
            "path" => path_tokens(text),
            "defs" | "refs" => words(text).collect(),
            _ => text_tokens(text).collect(),
        };
        // OpenGrok's history keeps none of these three.
        ranges
            .into_iter()
            .map(|token| text[token].to_owned())
            .filter(|token| field != "hist" || !"/:.".contains(token))
            .collect()
    };
    let is_symbol = matches!(field, "defs" | "refs");
    let one = |token, source: &str| {
        query(field, Phrase { tokens: vec![token], slop: 0, source: source.into() })
    };
    Ok(Some(match value {
        Value::Plain(text) | Value::Quoted(text, _) if field == "type" => types::of_type(&text)?,
        _ if field == "type" => return Err(Error::BadQuery("type takes a plain name".into())),
        // A qualified name finds nothing in OpenGrok, so it is free to mean what it does here.
        Value::Plain(text) | Value::Quoted(text, _) if is_symbol && text.contains("::") => {
            symbol(field, Pattern::Code(text))
        }
        Value::Plain(text) | Value::Quoted(text, _) if split(&text).is_empty() => return Ok(None),
        Value::Quoted(text, slop) if !is_symbol => query(
            field,
            Phrase {
                tokens: split(&text).into_iter().map(TokenPattern::Exact).collect(),
                slop,
                source: source.into(),
            },
        ),
        Value::Plain(text) | Value::Quoted(text, _) => Query::all(
            split(&text)
                .iter()
                .map(|token| one(TokenPattern::Exact(token.clone()), token))
                .collect(),
        ),
        Value::Wildcard(pieces, marks) => {
            let marks = marks.iter().map(|&mark| if mark == '*' { ".*" } else { "." }).chain([""]);
            let regex = pieces
                .iter()
                .zip(marks)
                .map(|(piece, mark)| regex_syntax::escape(piece) + mark)
                .collect();
            one(
                TokenPattern::Regex(
                    regex,
                    pieces
                        .into_iter()
                        .filter(|piece| is_word(piece))
                        .max_by_key(String::len)
                        .unwrap_or_default(),
                ),
                source,
            )
        }
        Value::Regex(regex) => one(TokenPattern::Regex(rust_regex(&regex)?, String::new()), source),
        Value::Fuzzy(text, edits) => one(TokenPattern::Fuzzy(text, edits), source),
        Value::Range(low, high) => one(TokenPattern::Range(low, high), source),
    }))
}

fn symbol(field: &str, pattern: Pattern) -> Query {
    Query::Term(Term::new(if field == "defs" { Field::Defs } else { Field::Refs }, pattern))
}

fn query(field: &str, phrase: Phrase) -> Query {
    match (field, &phrase.tokens[..]) {
        ("path", _) => Query::Filter(Filter::PathPhrase(phrase)),
        ("hist", _) => Query::Filter(Filter::History(Pattern::Phrase(phrase.into()))),
        // In Chinese or Japanese a token is a whole clause, so a word is sought within one.
        ("full", [TokenPattern::Exact(word)]) if has_unspaced(word) => {
            Query::Term(Term::new(Field::Full, Pattern::Substring(word.clone())))
        }
        ("full", _) => Query::Term(Term::new(Field::Full, Pattern::Phrase(phrase.into()))),
        (_, [TokenPattern::Exact(name)]) => symbol(field, Pattern::Code(name.clone())),
        _ => symbol(field, Pattern::Phrase(phrase.into())),
    }
}

/// In Lucene's regexes `^` and `$` are plain, `@` is any text, and quotes hold plain text.
fn rust_regex(lucene: &str) -> Result<String> {
    let (mut regex, mut chars, mut in_class) = (String::new(), lucene.chars(), false);
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next().unwrap_or('\\') {
                class @ ('d' | 'D' | 's' | 'S' | 'w' | 'W') => regex.extend(['\\', class]),
                plain => regex += &regex_syntax::escape(&plain.to_string()),
            },
            '[' | ']' if in_class == (c == ']') => {
                in_class = c == '[';
                regex.push(c);
            }
            '[' | '&' | '~' if in_class => regex.extend(['\\', c]),
            _ if in_class => regex.push(c),
            '^' | '$' => regex.extend(['\\', c]),
            '@' => regex += ".*",
            '"' => {
                regex += &regex_syntax::escape(
                    &chars.by_ref().take_while(|&c| c != '"').collect::<String>(),
                )
            }
            '&' | '~' | '<' | '#' => {
                return Err(Error::BadQuery(format!(
                    "a regex's `{c}` operator is not offered; put a backslash before it to mean itself"
                )));
            }
            _ => regex.push(c),
        }
    }
    Ok(regex)
}
