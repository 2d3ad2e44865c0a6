//! One `#define`, and the substitution of its arguments.

use bumpalo::Bump;

use crate::cpp::analyse::directives::opens_parameters;
use crate::cpp::parse::{Token, TokenKind};

/// A macro's parameters and body.
pub struct Definition<'a> {
    /// `None` if it takes no list. A variadic macro's last takes the rest.
    pub parameters: Option<Vec<&'a str>>,
    pub is_variadic: bool,
    body: Vec<Token<'a>>,
}

/// An argument as it is written, and with its macros expanded.
pub struct Argument<'a> {
    pub written: Vec<Token<'a>>,
    pub expanded: Vec<Token<'a>>,
}

impl<'a> Definition<'a> {
    /// `tokens` follow the macro's name.
    pub fn parse(tokens: &[Token<'a>]) -> Self {
        let close =
            tokens.iter().position(|token| token.text == ")").filter(|_| opens_parameters(tokens));
        let Some(close) = close else {
            return Self { parameters: None, is_variadic: false, body: tokens.into() };
        };
        let lists = tokens[1..close].split(|token| token.text == ",").filter_map(<[_]>::first);
        let names = lists.map(|first| if first.text == "..." { "__VA_ARGS__" } else { first.text });
        Self {
            parameters: Some(names.collect()),
            is_variadic: tokens[close - 1].text == "...",
            body: tokens[close + 1..].into(),
        }
    }

    /// Whether the parameter numbered `index` is ever used with no `#` or `##` beside it.
    pub fn expands(&self, index: usize) -> bool {
        (0..self.body.len()).any(|at| self.parameter(at) == Some(index) && !self.is_operand(at))
    }

    fn parameter(&self, at: usize) -> Option<usize> {
        let text = self.body.get(at)?.text;
        self.parameters.as_ref()?.iter().position(|&name| name == text)
    }

    fn text(&self, at: usize) -> &str {
        self.body.get(at).map_or("", |token| token.text)
    }

    fn is_operand(&self, at: usize) -> bool {
        matches!(self.text(at.wrapping_sub(1)), "#" | "##") || self.text(at + 1) == "##"
    }

    /// The body for a use at `site`. An argument keeps its own place, and lends it to what is
    /// pasted to it. `None` if there would be more than `room` tokens or pasted bytes.
    pub fn substitute(
        &self,
        site: &Token<'a>,
        arguments: &[Argument<'a>],
        arena: &'a Bump,
        room: &mut usize,
    ) -> Option<Vec<Token<'a>>> {
        let at_site = |token: Token<'a>| Token {
            line: site.line,
            column: site.column,
            starts_line: false,
            in_directive: false,
            ..token
        };
        let has_rest = arguments.last().is_some_and(|rest| !rest.written.is_empty());
        let mut out: Vec<Token> = Vec::with_capacity(self.body.len());
        // Whether the left operand of a `##` gave a token to paste to.
        let mut has_left = false;
        let (mut at, mut option_end) = (0, None);
        while at < self.body.len() {
            let (token, is_pasted) = (self.body[at], self.text(at.wrapping_sub(1)) == "##");
            let mut own = [at_site(token)];
            let mut piece: &[Token] =
                match self.parameter(at).and_then(|index| arguments.get(index)) {
                    _ if token.text == "##" || Some(at) == option_end => {
                        at += 1;
                        continue;
                    }
                    _ if token.text == "__VA_OPT__" => {
                        let end = group_end(&self.body, at + 1).unwrap_or(self.body.len());
                        (at, option_end) =
                            if has_rest { (at + 2, Some(end - 1)) } else { (end, None) };
                        continue;
                    }
                    None if token.text == "#" && self.parameter(at + 1).is_some() => {
                        (own[0].text, own[0].kind) = ("\"\"", TokenKind::Literal);
                        at += 1;
                        &own
                    }
                    Some(argument) if self.is_operand(at) => &argument.written,
                    Some(argument) => &argument.expanded,
                    None => &own,
                };
            *room = room.checked_sub(piece.len())?;
            let gave_token = !piece.is_empty();
            if is_pasted
                && has_left
                && let Some(left) = out.last_mut()
            {
                match piece.split_first() {
                    // GNU's `, ## __VA_ARGS__` drops the comma before nothing.
                    None if left.text == "," => _ = out.pop(),
                    Some((right, rest)) if left.text != "," => {
                        *room = room.checked_sub((left.text.len() + right.text.len()) / 16)?;
                        let text = arena.alloc_str(&[left.text, right.text].concat());
                        let place = if left.place() == site.place() { right } else { &*left };
                        *left = Token { text, line: place.line, column: place.column, ..*left };
                        piece = rest;
                    }
                    _ => {}
                }
            }
            out.extend(piece.iter().map(|&token| Token { starts_line: false, ..token }));
            has_left = gave_token || (is_pasted && has_left);
            at += 1;
        }
        if let Some(first) = out.first_mut() {
            (first.starts_line, first.spaced) = (site.starts_line, site.spaced);
        }
        Some(out)
    }
}

/// The index after the `)` that closes the `(` at `open`.
pub fn group_end(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let rest =
        tokens.get(open..).filter(|rest| rest.first().is_some_and(|first| first.text == "("))?;
    let close = rest.iter().position(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0
    });
    Some(open + close? + 1)
}
