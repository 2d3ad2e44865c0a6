//! TableGen's tokens. Comments are left out.

use concord_model::words::word_end;

use super::lexical::SYNTAX;
use crate::syntax::RegionKind;

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword. It may start with a digit, as `8bit` does.
    Word,
    Number,
    /// `"text"` or `[{code}]`, with its delimiters.
    String,
    /// `!name`.
    Operator,
    /// `$name`.
    Variable,
    /// A preprocessor line.
    Directive,
    Punctuation,
}

/// A token, with its offset in the text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub offset: usize,
}

/// The tokens of `text`, in order. Any text has some reading.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    for region in SYNTAX.regions(text) {
        tokenize_code(&text[..region.range.start], at, &mut tokens);
        at = region.range.end;
        if region.kind == RegionKind::String {
            let offset = region.range.start;
            tokens.push(Token { kind: TokenKind::String, text: &text[region.range], offset });
        }
    }
    tokenize_code(text, at, &mut tokens);
    tokens
}

fn tokenize_code<'a>(text: &'a str, mut at: usize, tokens: &mut Vec<Token<'a>>) {
    while let Some(&byte) = text.as_bytes().get(at) {
        let offset = at;
        let kind = if byte.is_ascii_whitespace() {
            at += 1;
            continue;
        } else if byte == b'#' && is_directive(text, at, tokens.last()) {
            at += text[at..].find('\n').unwrap_or(text.len() - at);
            TokenKind::Directive
        } else if text[at..].starts_with("...") {
            at += 3;
            TokenKind::Punctuation
        } else if matches!(byte, b'!' | b'$') {
            at = word_end(text, at + 1);
            if byte == b'!' { TokenKind::Operator } else { TokenKind::Variable }
        } else {
            at = word_end(text, at);
            if at == offset {
                at = text.ceil_char_boundary(at + 1);
                TokenKind::Punctuation
            } else if is_number(&text[offset..at]) {
                TokenKind::Number
            } else {
                TokenKind::Word
            }
        };
        tokens.push(Token { kind, text: &text[offset..at], offset });
    }
}

/// Only space and comments may stand before a directive on its line.
fn is_directive(text: &str, hash: usize, previous: Option<&Token>) -> bool {
    let word = &text[hash + 1..word_end(text, hash + 1)];
    matches!(word, "ifdef" | "ifndef" | "else" | "endif" | "define")
        && previous.is_none_or(|token| text[token.offset + token.text.len()..hash].contains('\n'))
}

/// Whether `word` is an integer in base 10, 16 or 2.
pub(super) fn is_number(word: &str) -> bool {
    let is_digits =
        |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    is_digits(word, 10)
        || word.strip_prefix("0x").is_some_and(|digits| is_digits(digits, 16))
        || word.strip_prefix("0b").is_some_and(|digits| is_digits(digits, 2))
}
