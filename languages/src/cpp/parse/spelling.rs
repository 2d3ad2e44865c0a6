//! Tokens as text, and what the spelling of a name tells.

use concord_model::Name;

use super::lexer::{Token, TokenKind};

/// Whether `name` is spelled as macros usually are.
pub fn looks_like_macro(name: &str) -> bool {
    name.starts_with("__")
        || (name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase()))
}

/// The `c` of `a<x>::b::c<y>`.
pub fn last_name(ty: &str) -> &str {
    let (mut depth, mut name) = (0, 0..0);
    let mut at = 0;
    for word in concord_model::words::words(ty) {
        depth += ty[at..word.start].matches(['<', '(']).count() as isize;
        depth -= ty[at..word.start].matches(['>', ')']).count() as isize;
        at = word.end;
        if depth == 0 {
            name = word;
        }
    }
    &ty[name]
}

/// Tokens as text, with single spaces where the source had any.
pub fn spell<'a: 'b, 'b>(tokens: impl IntoIterator<Item = &'b Token<'a>>) -> Name {
    let mut text = Name::default();
    let mut after_word = false;
    for token in tokens {
        let is_word = token.kind != TokenKind::Punctuation;
        if !text.is_empty() && (token.spaced || (after_word && is_word)) {
            text.push(' ');
        }
        text.push_str(token.text);
        after_word = is_word;
    }
    text
}

/// The sign that a word such as `and` stands for in C++.
pub fn alternative_token(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "not_eq" => "!=",
        "bitand" => "&",
        "bitor" => "|",
        "xor" => "^",
        "compl" => "~",
        "and_eq" => "&=",
        "or_eq" => "|=",
        "xor_eq" => "^=",
        _ => return None,
    })
}
