//! Picks the tokens to be parsed, where `#ifdef` and `#ifndef` offer a choice.

use concord_model::{Include, LineIndex};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::tree::Directive;
use crate::tablegen::lexer::{Token, TokenKind, tokenize};

/// All the code that a person sees, whichever macros are defined. The directives are left out.
pub fn all_branches(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokenize(text);
    tokens.retain(|token| token.kind != TokenKind::Directive);
    tokens
}

/// The includes among `tokens`. One may stand anywhere, and not only where a statement may.
pub fn includes(tokens: &[Token], lines: &LineIndex) -> Vec<Include> {
    let pairs = tokens.iter().tuple_windows();
    pairs
        .filter(|(keyword, string)| keyword.text == "include" && string.text.starts_with('"'))
        .map(|(_, string)| {
            Include::new(string.text.trim_matches('"'), lines.place(string.offset).line)
        })
        .collect()
}

/// The conditionals that have not met their `#endif`.
#[derive(Default)]
pub struct Conditionals {
    /// Whether the present branch of each is taken.
    open: Vec<bool>,
    untaken: usize,
}

impl Conditionals {
    /// Whether the code here counts.
    pub fn is_on(&self) -> bool {
        self.untaken == 0
    }

    /// At `#ifdef` or `#ifndef`.
    pub fn open(&mut self, is_taken: bool) {
        self.open.push(is_taken);
        self.untaken += usize::from(!is_taken);
    }

    /// At `#else`.
    pub fn flip(&mut self) {
        if let Some(&was_taken) = self.open.last() {
            self.close();
            self.open(!was_taken);
        }
    }

    /// At `#endif`.
    pub fn close(&mut self) {
        self.untaken -= usize::from(self.open.pop() == Some(false));
    }
}

/// Tells whether the next token would start a statement.
#[derive(Clone, Copy, Default)]
struct Position<'a> {
    previous: &'a str,
    is_within_statement: bool,
    /// Within a class or a `def`, how many brackets are open.
    record_brackets: Option<usize>,
}

impl<'a> Position<'a> {
    fn pass(&mut self, token: &'a str) {
        self.record_brackets = match (token, self.record_brackets) {
            ("class" | "def", _) => Some(0),
            (";", Some(0)) | ("}", Some(0 | 1)) => None,
            ("<" | "{", Some(open)) => Some(open + 1),
            (">" | "}", Some(open)) => Some(open.saturating_sub(1)),
            (_, same) => same,
        };
        let is_end = matches!(token, ";" | "{" | "}") || self.previous == "include";
        self.is_within_statement = !is_end || self.record_brackets.is_some();
        self.previous = token;
    }
}

/// The offsets of the conditionals that have a branch which leaves a block or a statement open, as
/// `let F = 1 in {` does, or which closes one.
fn ragged_conditionals(tokens: &[Token]) -> FxHashSet<usize> {
    let (mut ragged, mut open) = (FxHashSet::default(), Vec::new());
    let (mut position, mut braces) = (Position::default(), 0_isize);
    for token in tokens {
        if token.kind != TokenKind::Directive {
            position.pass(token.text);
            braces += isize::from(token.text == "{") - isize::from(token.text == "}");
            continue;
        }
        let directive = directive(token.text);
        if let Directive::Ifdef(_) | Directive::Ifndef(_) = directive {
            open.push((token.offset, braces, position));
        } else if let Directive::Else | Directive::Endif = directive
            && let Some(&(offset, braces_before, position_before)) = open.last()
        {
            if braces != braces_before || position.is_within_statement {
                ragged.insert(offset);
            }
            if let Directive::Else = directive {
                (braces, position) = (braces_before, position_before);
            } else {
                open.pop();
            }
        }
    }
    ragged
}

/// The code to evaluate. A conditional that holds whole statements is kept, since it may depend on
/// another file. Any other changes how the text is parsed, so the macros of its own file decide it.
pub fn taken_branches(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokenize(text);
    let (mut macros, mut decided) = (FxHashSet::default(), Conditionals::default());
    let (mut position, ragged) = (Position::default(), ragged_conditionals(&tokens));
    // For each open conditional, whether it is among the `decided`.
    let mut is_decided = Vec::new();
    tokens.retain(|token| {
        let is_on = decided.is_on();
        if token.kind != TokenKind::Directive {
            if is_on {
                position.pass(token.text);
            }
            return is_on;
        }
        let directive = directive(token.text);
        let is_settled = match directive {
            Directive::Else => is_decided.last() == Some(&true),
            Directive::Endif => is_decided.pop() == Some(true),
            _ => position.is_within_statement || ragged.contains(&token.offset),
        };
        if let Directive::Ifdef(_) | Directive::Ifndef(_) = directive {
            is_decided.push(is_settled);
        }
        match directive {
            Directive::Define(name) if is_on => _ = macros.insert(name),
            Directive::Ifdef(name) if is_settled => decided.open(macros.contains(&name)),
            Directive::Ifndef(name) if is_settled => decided.open(!macros.contains(&name)),
            Directive::Else if is_settled => decided.flip(),
            Directive::Endif if is_settled => decided.close(),
            _ => {}
        }
        is_on && !is_settled
    });
    tokens
}

/// Reads the text of a [`TokenKind::Directive`].
pub fn directive(line: &str) -> Directive {
    let mut words = line.split_whitespace();
    match (words.next(), words.next().unwrap_or_default()) {
        (Some("#define"), name) => Directive::Define(name.into()),
        (Some("#ifdef"), name) => Directive::Ifdef(name.into()),
        (Some("#else"), _) => Directive::Else,
        (Some("#endif"), _) => Directive::Endif,
        (_, name) => Directive::Ifndef(name.into()),
    }
}
