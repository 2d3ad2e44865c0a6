//! Reads IR's names: `@global`, `%value`, `!metadata`, `#attributes`, `$comdat`, `^summary` and
//! `label:`.

use std::ops::Range;

use super::lexical::SYNTAX;
use super::opcodes::opcodes;
use crate::resolve::overlaid;
use crate::syntax::RegionKind;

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
    /// `range` is one of the [`names`] of `text`.
    pub fn at(text: &'a str, range: Range<usize>) -> Self {
        // A label may start with a `$`.
        let is_comdat = |c| c == '$' && !text[range.end..].starts_with(':');
        let written = &text[range.clone()];
        let sigil = written.chars().next().filter(|&c| "@%!#^".contains(c) || is_comdat(c));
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

/// Whether the `$` at `sigil` is that of `comdat($name)` or `$name = comdat`, and not a register's.
fn is_comdat(text: &str, sigil: usize, starts_line: bool) -> bool {
    let value = || text[name_end(text, sigil + 1)..].trim_ascii_start().strip_prefix('=');
    text[..sigil].ends_with("comdat(")
        || (starts_line
            && value().is_some_and(|value| value.trim_ascii_start().starts_with("comdat")))
}

/// All that a click can land on.
pub fn names_and_opcodes(text: &str) -> Vec<Range<usize>> {
    overlaid(opcodes(text).collect(), names(text))
}

/// The names of `text` with their sigils, and the labels that start its lines.
pub fn names(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut regions) = (text.as_bytes(), SYNTAX.regions(text).peekable());
    let (mut names, mut at, mut starts_line) = (Vec::new(), 0, true);
    while let Some(&byte) = bytes.get(at) {
        while regions.next_if(|region| region.range.end <= at).is_some() {}
        let within =
            regions.peek().filter(|region| region.range.start <= at).map(|region| region.kind);
        let (in_code, in_comment) = (within.is_none(), within == Some(RegionKind::Comment));
        let end = match byte {
            // A comment's checks name functions, but their values are patterns.
            b'@' if in_code || in_comment => name_end(text, at + 1),
            b'%' | b'^' if in_code => name_end(text, at + 1),
            b'$' if in_code && is_comdat(text, at, starts_line) => name_end(text, at + 1),
            // `!"text"` is a string.
            b'#' | b'!' if in_code && bytes.get(at + 1) != Some(&b'"') => name_end(text, at + 1),
            _ if starts_line && !in_comment && bytes.get(name_end(text, at)) == Some(&b':') => {
                name_end(text, at)
            }
            _ => at,
        };
        let has_letters = end > at + usize::from(!is_name_byte(byte));
        // As in `!DILocation(` and `#dbg_value(`.
        let is_keyword = matches!(byte, b'!' | b'#') && bytes.get(end) == Some(&b'(');
        if has_letters && !is_keyword {
            names.push(at..end);
            (at, starts_line) = (end, false);
            continue;
        }
        starts_line = byte == b'\n' || (starts_line && (in_comment || byte.is_ascii_whitespace()));
        at += 1;
    }
    names
}
