//! Splits a query into terms and operators, such that plain code is never an error.

use std::ops::Range;

use concord_model::words::is_word_char;

use super::Pattern;

/// The names that a term may have before a colon.
pub const FIELDS: [&str; 11] =
    ["full", "defs", "refs", "path", "tree", "type", "hist", "in", "is", "kind", "case"];

/// A piece of a query's text.
#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Open,
    Close,
    And,
    Or,
    Not,
    /// A value, after its field's name if it has one.
    Term(Option<&'a str>, Pattern),
}

/// Text between spaces, where a quoted string or a regex may hold spaces of its own.
struct Chunk<'a> {
    text: &'a str,
    /// How many of its first and last characters are parentheses that group.
    opens: usize,
    closes: usize,
}

/// Where the pieces of a query are. Spaces part them, unless they are in quotes or a regex.
pub fn spans(query: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut rest = query.trim_start();
    while !rest.is_empty() {
        let value = split_term(rest.trim_start_matches('(')).value;
        let literal_end = rest.len() - value.len() + delimited_length(value).unwrap_or(0);
        let end = rest[literal_end..]
            .find(char::is_whitespace)
            .map_or(rest.len(), |end| literal_end + end);
        let start = query.len() - rest.len();
        spans.push(start..start + end);
        rest = rest[end..].trim_start();
    }
    spans
}

/// Splits a query. This never fails: what is no syntax is code to search for.
pub fn tokenize(query: &str) -> Vec<Token<'_>> {
    let chunk = |span| Chunk { text: &query[span], opens: 0, closes: 0 };
    let mut chunks: Vec<_> = spans(query).into_iter().map(chunk).collect();
    if !pair_parentheses(&mut chunks, true) {
        pair_parentheses(&mut chunks, false);
    }

    let mut tokens = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        tokens.extend(std::iter::repeat_n(Token::Open, chunk.opens));
        let has_left = matches!(tokens.last(), Some(Token::Term(..) | Token::Close));
        let has_right = chunk.closes == 0 && index + 1 < chunks.len();
        match &chunk.text[chunk.opens..chunk.text.len() - chunk.closes] {
            "" => {}
            "AND" if has_left && has_right => tokens.push(Token::And),
            "OR" if has_left && has_right => tokens.push(Token::Or),
            "NOT" if has_right => tokens.push(Token::Not),
            text => {
                let term = split_term(text);
                if term.is_negated {
                    tokens.push(Token::Not);
                }
                tokens.push(Token::Term(term.field, pattern(term.field, term.value)));
            }
        }
        tokens.extend(std::iter::repeat_n(Token::Close, chunk.closes));
    }
    tokens
}

/// Marks the parentheses that open a term and pair with one that ends a term. With `spanning`,
/// those of code pair across spaces too, as in `f(a, b)`. Returns whether all were closed.
fn pair_parentheses(chunks: &mut [Chunk], spanning: bool) -> bool {
    // Each is a chunk, an offset in it, and whether it starts the chunk's term.
    let mut open: Vec<(usize, usize, bool)> = Vec::new();
    let mut pairs = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        let text = chunk.text;
        let (lead, tail) =
            (text.len() - text.trim_start_matches('(').len(), text.trim_end_matches(')').len());
        let value = split_term(&text[lead..]).value;
        let literal = text.len() - value.len()
            ..text.len() - value.len() + delimited_length(value).unwrap_or(0);
        for (at, byte) in text.bytes().enumerate().filter(|(at, _)| !literal.contains(at)) {
            if byte == b'(' {
                open.push((index, at, at < lead));
            } else if byte == b')'
                && let Some((opener, offset, true)) = open.pop()
                && at >= tail
            {
                pairs.push(((opener, offset), (index, text.len() - at)));
            }
        }
        if !spanning {
            open.retain(|&(.., starts_term)| starts_term);
        }
    }
    chunks.iter_mut().for_each(|chunk| (chunk.opens, chunk.closes) = (0, 0));
    // Outermost first: a group's parentheses are at the edge of what is left of their chunks.
    for ((first, offset), (last, from_end)) in pairs.into_iter().rev() {
        let inside = chunks[first..=last].iter().map(|chunk| chunk.text);
        let is_empty = inside.flat_map(str::bytes).all(|byte| matches!(byte, b'(' | b')'));
        if !is_empty && chunks[first].opens == offset && chunks[last].closes + 1 == from_end {
            chunks[first].opens += 1;
            chunks[last].closes += 1;
        }
    }
    open.is_empty()
}

struct SplitTerm<'a> {
    is_negated: bool,
    field: Option<&'a str>,
    value: &'a str,
}

fn split_term(text: &str) -> SplitTerm<'_> {
    let negated = text
        .strip_prefix('-')
        .filter(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '"'));
    let text = negated.unwrap_or(text);
    let has_value = |value: &str| value.starts_with(|c: char| c != ':' && !c.is_whitespace());
    let field =
        text.split_once(':').filter(|(name, value)| FIELDS.contains(name) && has_value(value));
    SplitTerm {
        is_negated: negated.is_some(),
        field: field.map(|(name, _)| name),
        value: field.map_or(text, |(_, value)| value),
    }
}

/// The length of the quoted string or regex that starts `text` and ends a term.
fn delimited_length(text: &str) -> Option<usize> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '"' | '/'))?;
    if text.starts_with("//") || text.starts_with("/*") {
        return None;
    }
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if c == mark {
            let after = text[at + 1..].trim_start_matches(')');
            if after.chars().next().is_none_or(char::is_whitespace) {
                let is_division = text.starts_with("/ ") && text[..at].ends_with(' ');
                return (at > 1 && !is_division).then_some(at + 1);
            } else if mark == '"' {
                break;
            }
        }
    }
    None
}

fn pattern(field: Option<&str>, value: &str) -> Pattern {
    if delimited_length(value) == Some(value.len()) {
        let inside = &value[1..value.len() - 1];
        if value.starts_with('"') {
            return Pattern::Substring(unescape(inside));
        } else if field != Some("path") {
            return Pattern::Regex(inside.into());
        }
    }
    let name =
        if field == Some("defs") { value.rsplit("::").next().unwrap_or(value) } else { value };
    let is_wildcard = |c: char| matches!(c, '*' | '?');
    let is_operator =
        name.strip_prefix("operator").is_some_and(|rest| !rest.contains(is_word_char));
    let is_pattern = name.contains(is_wildcard)
        && (field == Some("defs") || name.contains(is_word_char))
        && name.chars().all(|c| is_word_char(c) || is_wildcard(c));
    if is_pattern && !is_operator {
        Pattern::Wildcard(value.into())
    } else {
        Pattern::Code(value.into())
    }
}

/// Only `\"` and `\\` are escapes, so that `"\n"` finds a backslash and an `n`.
fn unescape(quoted: &str) -> String {
    let mut text = String::new();
    let mut chars = quoted.chars().peekable();
    while let Some(c) = chars.next() {
        text.push(chars.next_if(|next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    text
}
