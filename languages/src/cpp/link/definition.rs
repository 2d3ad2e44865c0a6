//! One `#define`, and the substitution of its arguments.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tally::Tally;
use crate::cpp::analyse::directives::opens_parameters;
use crate::cpp::parse::{Token, TokenKind};
use crate::quota::OverQuota;

/// A macro's parameters and body.
#[derive(Default)]
pub struct Definition<'a> {
    /// How many it has. `None` if it takes no list.
    pub parameters: Option<usize>,
    /// Its last parameter takes the rest of the arguments.
    pub is_variadic: bool,
    /// Each token, with the number of the parameter that it names.
    body: Vec<(Token<'a>, Option<usize>)>,
    /// The parameters that are used with no `#` or `##` beside them.
    expanded: FxHashSet<usize>,
}

/// An argument as it is written, and with its macros expanded.
pub struct Argument<'a> {
    pub written: Vec<Token<'a>>,
    pub expanded: Vec<Token<'a>>,
}

impl<'a> Definition<'a> {
    /// `tokens` follow the macro's name.
    pub fn parse(mut tokens: &[Token<'a>]) -> Self {
        let mut definition = Self::default();
        let mut numbers = FxHashMap::default();
        if opens_parameters(tokens)
            && let Some(close) = tokens.iter().position(|token| token.text == ")")
        {
            let items = tokens[1..close].split(|token| token.text == ",").filter_map(<[_]>::first);
            let names =
                items.map(|first| if first.text == "..." { "__VA_ARGS__" } else { first.text });
            definition.parameters = Some(names.clone().count());
            definition.is_variadic = tokens[close - 1].text == "...";
            numbers = names.zip(0..).collect();
            tokens = &tokens[close + 1..];
        }
        definition.body =
            tokens.iter().map(|&token| (token, numbers.get(token.text).copied())).collect();
        let plain = (0..tokens.len()).filter(|&at| !definition.is_operand(at));
        definition.expanded = plain.filter_map(|at| definition.parameter(at)).collect();
        definition
    }

    /// Whether the argument numbered `index` is needed with its macros expanded.
    pub fn expands(&self, index: usize) -> bool {
        self.expanded.contains(&index)
    }

    fn parameter(&self, at: usize) -> Option<usize> {
        self.body.get(at)?.1
    }

    fn text(&self, at: usize) -> &str {
        self.body.get(at).map_or("", |(token, _)| token.text)
    }

    fn is_operand(&self, at: usize) -> bool {
        matches!(self.text(at.wrapping_sub(1)), "#" | "##") || self.text(at + 1) == "##"
    }

    /// The body for a use at `site`. An argument keeps its own place, and lends it to what is
    /// pasted to it.
    pub fn substitute(
        &self,
        site: &Token<'a>,
        arguments: &[Argument<'a>],
        arena: &'a Bump,
        tally: &mut Tally,
    ) -> Result<Vec<Token<'a>>, OverQuota> {
        tally.quota.work(1 + self.body.len() as u64)?;
        let (line, column) = (site.line, site.column);
        let has_rest = arguments.last().is_some_and(|rest| !rest.written.is_empty());
        let mut out: Vec<Token> = Vec::with_capacity(self.body.len());
        // Whether the left operand of a `##` gave a token to paste to.
        let mut has_left = false;
        let (mut at, mut option_end) = (0, None);
        while let Some(&(token, parameter)) = self.body.get(at) {
            let is_pasted = self.text(at.wrapping_sub(1)) == "##";
            let mut own = [Token { line, column, in_directive: false, ..token }];
            let mut piece: &[Token] = match parameter.and_then(|index| arguments.get(index)) {
                _ if token.text == "##" || Some(at) == option_end => {
                    at += 1;
                    continue;
                }
                _ if token.text == "__VA_OPT__" => {
                    let end = group_length(self.body[at + 1..].iter().map(|(token, _)| token));
                    let end = end.map_or(self.body.len(), |length| at + 1 + length);
                    tally.quota.work((end - at) as u64)?;
                    (at, option_end) = if has_rest { (at + 2, Some(end - 1)) } else { (end, None) };
                    continue;
                }
                // No symbol depends on what a string holds.
                None if token.text == "#" && self.parameter(at + 1).is_some() => {
                    (own[0].text, own[0].kind) = ("\"\"", TokenKind::Literal);
                    at += 1;
                    &own
                }
                Some(argument) if self.is_operand(at) => &argument.written,
                Some(argument) => &argument.expanded,
                None => &own,
            };
            tally.copy(piece)?;
            let gave_token = !piece.is_empty();
            if is_pasted
                && has_left
                && let Some(left) = out.last_mut()
            {
                match piece.split_first() {
                    // GNU's `, ## __VA_ARGS__` drops the comma before nothing.
                    None if left.text == "," => _ = out.pop(),
                    Some((right, rest)) if left.text != "," => {
                        tally.quota.hold(left.text.len() + right.text.len())?;
                        let text = arena.alloc_str(&[left.text, right.text].concat());
                        let place = if left.start() == site.start() { right } else { &*left };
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
        Ok(out)
    }
}

/// How many tokens the parentheses that start `tokens` take, if any start there and are closed.
pub fn group_length<'t, 'a: 't>(tokens: impl IntoIterator<Item = &'t Token<'a>>) -> Option<usize> {
    let mut depth = 0;
    for (length, token) in (1..).zip(tokens) {
        match token.text {
            "(" => depth += 1,
            _ if depth == 0 => return None,
            ")" if depth == 1 => return Some(length),
            ")" => depth -= 1,
            _ => {}
        }
    }
    None
}
