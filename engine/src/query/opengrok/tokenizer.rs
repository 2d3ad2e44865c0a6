//! How OpenGrok splits text and paths into tokens.

use std::ops::Range;

use concord_model::words::{is_word_char, word_end};

/// The marks that are each a token.
pub const PUNCTUATION: &str = "@$%^&-+=?.:![]{}*/|#<>(),;~";

/// Words that start with no digit, numbers such as `3.14`, and single marks.
pub fn text_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let digits_end = |at: usize| {
        at + text.as_bytes()[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
    };
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|c| is_word_char(c) || PUNCTUATION.contains(c))?;
        at = digits_end(start);
        if at == start {
            at = word_end(text, start).max(start + 1);
        } else if text[at..].starts_with('.') && digits_end(at + 1) > at + 1 {
            at = digits_end(at + 1);
        }
        Some(start..at)
    })
}

/// Slashes and spaces part tokens. So does a dot, which is one itself unless it leads a name.
pub fn path_tokens(path: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (at, c) in path.char_indices().filter(|&(_, c)| c != '/' && !c.is_whitespace()) {
        let is_lone_dot = |token: &Range<usize>| {
            &path[token.clone()] == "." && token.start > 0 && !path[..token.start].ends_with('/')
        };
        match tokens.last_mut().filter(|last| last.end == at && c != '.' && !is_lone_dot(last)) {
            Some(last) => last.end += c.len_utf8(),
            None => tokens.push(at..at + c.len_utf8()),
        }
    }
    tokens
}
