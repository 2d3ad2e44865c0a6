//! Picks the tokens to be parsed, where `#ifdef` and `#ifndef` offer a choice.

use super::tree::Directive;
use crate::tablegen::lexer::{Token, TokenKind, tokenize};

/// All the code that a person sees, whichever macros are defined. The directives are left out.
pub fn all_branches(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokenize(text);
    tokens.retain(|token| token.kind != TokenKind::Directive);
    tokens
}

/// The state of a conditional that has not met its `#endif`.
#[derive(PartialEq)]
enum Conditional {
    Deferred,
    On,
    Off,
}

/// The code to evaluate. A conditional between statements is kept, since it may depend on another
/// file. One within a statement cannot wait, so the macros of its own file decide it here.
pub fn taken_branches(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokenize(text);
    let (mut macros, mut open) = (Vec::new(), Vec::new());
    let (mut is_between_statements, mut is_on) = (true, true);
    tokens.retain(|token| {
        if token.kind != TokenKind::Directive {
            if is_on {
                is_between_statements =
                    matches!(token.text, ";" | "{" | "}") || token.text.ends_with(".td\"");
            }
            return is_on;
        }
        let opened = |holds| match (is_between_statements, holds) {
            (true, _) => Conditional::Deferred,
            (false, true) => Conditional::On,
            (false, false) => Conditional::Off,
        };
        let mut is_kept = is_between_statements;
        match directive(token.text) {
            Directive::Define(name) => macros.push(name),
            Directive::Ifdef(name) => open.push(opened(macros.contains(&name))),
            Directive::Ifndef(name) => open.push(opened(!macros.contains(&name))),
            Directive::Else => {
                is_kept = matches!(open.last(), None | Some(Conditional::Deferred));
                match open.last_mut() {
                    Some(last @ Conditional::On) => *last = Conditional::Off,
                    Some(last @ Conditional::Off) => *last = Conditional::On,
                    _ => {}
                }
            }
            Directive::Endif => is_kept = matches!(open.pop(), None | Some(Conditional::Deferred)),
        }
        is_on = !open.contains(&Conditional::Off);
        is_kept && is_on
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
