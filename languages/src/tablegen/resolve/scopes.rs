//! The template parameters and variables of a TableGen file, and how far each reaches.

use std::ops::Range;

use concord_model::{LineIndex, Place};

use crate::cpp::analyse::{self, Code};
use crate::tablegen::lexer::{TokenKind, tokenize};

/// TableGen's tokens, with their brackets paired as C++'s are.
pub fn code(text: &str) -> Code<'_> {
    let lines = LineIndex::new(text);
    let tokens = tokenize(text).into_iter().filter(|token| token.kind != TokenKind::Directive).map(
        |token| {
            let Place { line, column } = lines.place(token.offset);
            let kind = match token.kind {
                TokenKind::Word | TokenKind::Operator => analyse::TokenKind::Word,
                TokenKind::Punctuation => analyse::TokenKind::Punctuation,
                _ => analyse::TokenKind::Literal,
            };
            analyse::Token {
                text: token.text,
                line,
                column,
                kind,
                spaced: true,
                starts_line: false,
                in_directive: false,
            }
        },
    );
    Code::new(tokens.collect())
}

/// The end of the statement that starts at `at`.
fn statement_end(code: &Code, mut at: usize) -> usize {
    let end = code.tokens.len();
    loop {
        at = match code.text(at) {
            "foreach" | "let" => code.find(at..end, &["in"]) + 1,
            "if" => code.find(at..end, &["then"]) + 1,
            _ => match code.after(code.find(at..end, &["{", ";", "}"])) {
                next if code.text(next) == "else" => next + 1,
                next => return next,
            },
        };
    }
}

/// The token of each local's name, and the tokens that can refer to it.
pub fn locals(code: &Code) -> Vec<(usize, Range<usize>)> {
    let (mut locals, mut closes) = (Vec::new(), Vec::new());
    for at in 0..code.tokens.len() {
        while closes.pop_if(|close| *close < at).is_some() {}
        let operands = || code.items(code.inside(at + 1)).map(|operand| operand.start);
        match code.text(at) {
            "{" => closes.push(code.partner(at)),
            "class" | "multiclass" if code.text(at + 2) == "<" => {
                let (close, end) = (code.after_term(at + 1) - 1, statement_end(code, at));
                locals.extend(
                    code.items(at + 3..close)
                        .map(|item| code.find(item, &["="]) - 1)
                        .map(|name| (name, name..end)),
                );
            }
            "foreach" => locals
                .push((at + 1, code.find(at..code.tokens.len(), &["in"])..statement_end(code, at))),
            "defvar" => locals
                .extend(closes.last().map(|&close| (at + 1, code.find(at..close, &[";"])..close))),
            "!foreach" | "!filter" => locals.extend(
                operands()
                    .next()
                    .zip(operands().nth(2))
                    .map(|(name, body)| (name, body..code.after(at + 1))),
            ),
            "!foldl" => locals
                .extend(operands().skip(2).take(2).map(|name| (name, name..code.after(at + 1)))),
            _ => {}
        }
    }
    locals
}
