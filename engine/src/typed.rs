//! A query as it was typed. Pasted code can be read as terms, or as one text.

use concord_model::words::{is_word, is_word_char};
use itertools::Itertools;

use crate::error::Result;
use crate::query::tokens::{self, Token, tokenize};
use crate::query::{Field, Pattern, Query};

/// A search box holds one line, so a line end in it is a sign.
const LINE_ENDS: [char; 2] = ['\n', '⏎'];
/// Of pasted code, this many lines are sought.
const LINES: usize = 20;

/// How the part of a query that is no filter is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Reading {
    /// As one piece of code, which a line must hold.
    Text,
    /// As the query language has it.
    Terms,
}

/// A query, as the filters at its ends and what is between them.
pub struct Typed<'a> {
    whole: &'a str,
    pub text: &'a str,
    pub filters: Vec<&'a str>,
}

impl<'a> Typed<'a> {
    /// Takes `query` apart. This never fails.
    pub fn new(query: &'a str) -> Self {
        let is_filter = |span: &std::ops::Range<usize>| {
            let piece = &query[span.clone()];
            let has_field = matches!(
                tokenize(piece)[..],
                [Token::Term(Some(field), _)] | [Token::Not, Token::Term(Some(field), _)]
                    if field.parse::<Field>().is_err()
            );
            has_field && Query::parse(&format!("x {piece}")).is_ok()
        };
        let spans = tokens::spans(query);
        let first = spans.iter().position(|span| !is_filter(span)).unwrap_or(spans.len());
        let end = spans.iter().rposition(|span| !is_filter(span)).map_or(first, |last| last + 1);
        let filters = spans[..first].iter().chain(&spans[end..]);
        Self {
            whole: query.trim(),
            text: if first < end { &query[spans[first].start..spans[end - 1].end] } else { "" },
            filters: filters.map(|span| &query[span.clone()]).collect(),
        }
    }

    /// Whether the two readings differ, and nothing shows that the query language was meant.
    pub fn is_ambiguous(&self) -> bool {
        let tokens = tokenize(self.text);
        let is_syntax =
            |token| matches!(token, &Token::And | &Token::Or | &Token::Term(Some(_), _));
        tokens.len() > 1
            && tokens.iter().any(|token| matches!(token, Token::Term(_, Pattern::Code(_))))
            && !tokens.iter().any(is_syntax)
    }

    /// Whether it is ambiguous, and more than a list of words.
    pub(crate) fn looks_like_code(&self) -> bool {
        self.is_ambiguous() && !self.text.split_whitespace().all(is_word)
    }

    /// Whether, as terms, it only rules files out, as a flag such as `-O2` does.
    pub(crate) fn only_excludes(&self) -> bool {
        self.filters.is_empty() && self.text.split_whitespace().all(|term| term.starts_with('-'))
    }

    /// The query that it is in one `reading`.
    pub fn query(&self, reading: Reading) -> Result<Query> {
        match reading {
            Reading::Text if !self.text.is_empty() => {
                // A file must hold each line, but for one that is only a brace or the like.
                let lines = self.text.split(LINE_ENDS).map(str::trim).unique();
                let lines = lines.max_set_by_key(|line| line.contains(is_word_char));
                let holds = |line: &str| {
                    Query::with_filters(Pattern::Code(line.into()), &self.filters.join(" "))
                };
                lines.into_iter().take(LINES).map(holds).try_collect().map(Query::all)
            }
            _ => Query::parse(&self.whole.replace('⏎', " ")),
        }
    }

    /// The same with its text in quotes. `None` unless that is one line, and is not in quotes already.
    pub fn quoted(&self) -> Option<String> {
        let is_plain =
            !matches!(tokenize(self.text)[..], [] | [Token::Term(_, Pattern::Substring(_))]);
        let quoted = Pattern::Substring(self.text.into());
        (is_plain && !self.text.contains(LINE_ENDS))
            .then(|| format!("{quoted} {}", self.filters.join(" ")).trim_end().into())
    }

    /// The same with one more filter.
    pub fn with(&self, filter: &str) -> String {
        let has_choice = matches!(Query::parse(self.whole), Ok(Query::Or(_)));
        let whole = if has_choice { format!("({})", self.whole) } else { self.whole.into() };
        let appended = format!("{whole} {filter}");
        // A slash or a quote of the filter's may close one that the text leaves open.
        let stands_apart = tokens::spans(&appended).len() > tokens::spans(&whole).len();
        if stands_apart { appended.trim().into() } else { format!("{filter} {whole}") }
    }

    /// The same without one of its filters.
    pub fn without(&self, filter: &str) -> String {
        let spans = tokens::spans(self.whole);
        let span = spans.into_iter().rfind(|span| &self.whole[span.clone()] == filter);
        let (before, after) = span
            .map_or((self.whole, ""), |span| (&self.whole[..span.start], &self.whole[span.end..]));
        format!("{}{after}", before.trim_end()).trim().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_may_be_code_has_two_readings() {
        for query in ["1 << 12", "-O2", "return -EINVAL; path:a", "-is:test f(\"a b\", c)", "(a)"] {
            assert!(Typed::new(query).is_ambiguous(), "{query}");
        }
        for query in ["p->id", "a OR b", "defs:a b", "\"a\" /b/", "a path:b c", "get*", "-is:test"]
        {
            assert!(!Typed::new(query).is_ambiguous(), "{query}");
        }
    }

    #[test]
    fn edits_keep_the_rest() {
        assert_eq!(
            Typed::new("type:c a(\"b -is:test").quoted().unwrap(),
            r#""a(\"b" type:c -is:test"#
        );
        assert_eq!(Typed::new("a OR b").with("is:test"), "(a OR b) is:test");
        assert_eq!(Typed::new("a /b").with("path:/c/"), "path:/c/ a /b");
        assert_eq!(Typed::new("a  b type:c is:test").without("type:c"), "a  b is:test");
    }
}
