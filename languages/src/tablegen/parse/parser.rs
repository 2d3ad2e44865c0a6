//! The parser's position among the tokens, and how it carries on after a mistake.
//!
//! No rule of the grammar fails. One that meets a mistake notes it, and returns what it has. The
//! list or statement around it then skips to a token that it knows.

use concord_model::{LineIndex, Place};

use super::tree::{Ident, SyntaxError};
use crate::limits::TABLEGEN_NESTING;
use crate::tablegen::lexer::{Token, TokenKind};

/// The other files of this folder add the rules of the grammar to it.
pub struct Parser<'a> {
    tokens: &'a [Token<'a>],
    lines: &'a LineIndex,
    /// The index of the next token.
    pub at: usize,
    /// How many statements, values and suffixes are open.
    pub depth: usize,
    /// The first mistake in the innermost open statement.
    pub error: Option<Box<SyntaxError>>,
}

/// Whether `word` surely starts a statement. `if`, `dump` and others are names in older code.
fn starts_statement(word: &str) -> bool {
    matches!(word, "class" | "multiclass" | "def" | "defm" | "defset" | "defvar")
        || matches!(word, "foreach" | "let" | "include")
}

impl<'a> Parser<'a> {
    /// A parser at the first of `tokens`.
    pub fn new(tokens: &'a [Token<'a>], lines: &'a LineIndex) -> Self {
        Self { tokens, lines, at: 0, depth: 0, error: None }
    }

    /// The text of the token at `index`. Empty past the end.
    pub fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The place of the token at `index`, or of the last one past the end.
    pub fn place(&self, index: usize) -> Place {
        let token = self.tokens.get(index).or(self.tokens.last());
        self.lines.place(token.map_or(0, |token| token.offset))
    }

    /// The text of the next token. Empty at the end.
    pub fn peek(&self) -> &'a str {
        self.text(self.at)
    }

    /// The kind of the next token.
    pub fn kind(&self) -> Option<TokenKind> {
        self.tokens.get(self.at).map(|token| token.kind)
    }

    /// Passes the next token, and returns its text.
    pub fn advance(&mut self) -> &'a str {
        self.at += 1;
        self.text(self.at - 1)
    }

    /// Passes the next token if it is `text`.
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    /// Whether the next token can be no part of a value, so that no mistake reaches past it.
    pub fn at_boundary(&self) -> bool {
        match self.peek() {
            "" | ";" => true,
            "{" => starts_statement(self.text(self.at + 1)),
            text => starts_statement(text) || self.kind() == Some(TokenKind::Directive),
        }
    }

    /// Notes a mistake at the next token, unless the statement has one already.
    pub fn fail(&mut self, cause: impl FnOnce() -> String) {
        if self.error.is_none() {
            let line = self.place(self.at).line;
            self.error = Some(Box::new(SyntaxError { line, cause: cause() }));
        }
    }

    /// Notes that the next token is not what is `wanted`.
    pub fn expected(&mut self, wanted: &str) {
        let found = self.peek();
        self.fail(|| match found.lines().next() {
            Some(found) => format!("expected {wanted}, and found `{found:.40}`"),
            None => format!("expected {wanted}, and found the end"),
        });
    }

    /// Passes `text`, or notes that it is missing.
    pub fn expect(&mut self, text: &str) -> bool {
        let is_next = self.take(text);
        if !is_next {
            self.expected(&format!("`{text}`"));
        }
        is_next
    }

    /// Passes the `text` that ends a clause, and anything that wrongly stands before it.
    pub fn finish(&mut self, text: &str) {
        if !self.expect(text) {
            self.skip_to(&[text]);
            self.take(text);
        }
    }

    /// Skips to one of `stops` or a `}` outside any new brackets, or else to a boundary.
    pub fn skip_to(&mut self, stops: &[&str]) {
        let mut open_brackets = 0_usize;
        while !self.at_boundary() {
            match self.peek() {
                text if open_brackets == 0 && (text == "}" || stops.contains(&text)) => return,
                "<" | "(" | "[" | "{" => open_brackets += 1,
                ">" | ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
                _ => {}
            }
            self.advance();
        }
    }

    /// Counts one more level, until the caller puts `depth` back. False if that is one too many.
    pub fn descend(&mut self) -> bool {
        self.depth += 1;
        if self.depth > TABLEGEN_NESTING {
            self.fail(|| format!("it nests more than {TABLEGEN_NESTING} deep"));
        }
        self.depth <= TABLEGEN_NESTING
    }

    /// An identifier, or an empty one if it is missing.
    pub fn ident(&mut self) -> Ident {
        let place = self.place(self.at);
        if self.kind() == Some(TokenKind::Word) && !self.at_boundary() {
            return Ident::new(self.advance(), place);
        }
        self.expected("a name");
        Ident::new("", place)
    }

    /// Elements with commas between, up to and past `close`.
    pub fn list<T>(&mut self, close: &str, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut elements = Vec::new();
        while !self.take(close) {
            elements.push(element(self));
            if !self.take(",") && self.peek() != close {
                self.expected(&format!("`,` or `{close}`"));
                self.skip_to(&[",", close, ">", ")", "]"]);
                if !self.take(",") && self.peek() != close {
                    break;
                }
            }
        }
        elements
    }
}
