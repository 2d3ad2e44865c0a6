//! Reads IR's names: `@global`, `%value`, `!metadata`, `#attributes` and `label:`.

use std::ops::Range;

/// A name, taken apart.
pub struct Name<'a> {
    /// A label's is `%`, as its uses have it.
    pub sigil: char,
    /// Without the sigil and any quotes.
    pub bare: &'a str,
    /// How many bytes come before `bare`.
    pub lead: usize,
}

impl<'a> Name<'a> {
    /// `written` is one of [`names`].
    pub fn new(written: &'a str) -> Self {
        let sigil = written.chars().next().filter(|c| matches!(c, '@' | '%' | '!' | '#'));
        let rest = &written[usize::from(sigil.is_some())..];
        let lead = written.len() - rest.len() + usize::from(rest.starts_with('"'));
        Self { sigil: sigil.unwrap_or('%'), bare: rest.trim_matches('"'), lead }
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'\\')
}

/// The end of the plain or quoted name that starts at `start`, or `start` if none does.
pub fn name_end(text: &str, start: usize) -> usize {
    let rest = &text.as_bytes()[start..];
    let Some(quoted) = rest.strip_prefix(b"\"") else {
        return start + rest.iter().take_while(|&&byte| is_name_byte(byte)).count();
    };
    match memchr::memchr2(b'"', b'\n', quoted) {
        Some(close) if quoted[close] == b'"' => start + close + 2,
        _ => start,
    }
}

/// The names of `text` with their sigils, and the labels that start its lines.
pub fn names(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let (mut names, mut at) = (Vec::new(), 0);
    let (mut in_comment, mut in_string, mut starts_line) = (false, false, true);
    while let Some(&byte) = bytes.get(at) {
        let in_code = !in_comment && !in_string;
        let end = match byte {
            // A comment's checks name functions, but their values are patterns.
            b'@' if !in_string => name_end(text, at + 1),
            b'%' if in_code => name_end(text, at + 1),
            // `!"text"` is a string.
            b'#' | b'!' if in_code && bytes.get(at + 1) != Some(&b'"') => name_end(text, at + 1),
            _ if starts_line && bytes.get(name_end(text, at)) == Some(&b':') => name_end(text, at),
            _ => at,
        };
        let has_letters = end > at + usize::from(!is_name_byte(byte));
        let is_keyword = byte == b'!' && bytes.get(end) == Some(&b'('); // As in `!DILocation(`.
        if has_letters && !is_keyword {
            names.push(at..end);
            (at, starts_line) = (end, false);
            continue;
        }
        match byte {
            b'\n' => (in_comment, in_string) = (false, false),
            b'"' if !in_comment => in_string = !in_string,
            b';' if !in_string => in_comment = true,
            _ => {}
        }
        starts_line = byte == b'\n' || (starts_line && byte.is_ascii_whitespace());
        at += 1;
    }
    names
}
