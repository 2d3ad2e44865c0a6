//! Finds comments and strings, by a table per language.
//!
//! Stored text is cut into blocks only between regions, so a block scans the same alone as it
//! does within its file.

use std::ops::Range;
use std::sync::OnceLock;

use concord_model::words::{is_word_byte, word_start};
use memchr::{memchr, memmem};
use rustc_hash::FxHashSet;

/// What a [`Region`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Comment,
    String,
}

/// A comment or a string, with its delimiters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub kind: RegionKind,
    pub range: Range<usize>,
}

/// One way to open and close a region.
pub(crate) struct Delimiter {
    pub kind: RegionKind,
    pub open: &'static str,
    /// Empty if only the line's end closes it.
    pub close: &'static str,
    pub spans_lines: bool,
    pub nests: bool,
    /// A backslash hides the next character, a line end too.
    pub escapes: bool,
    /// It opens only after white space, as `#` does in a shell.
    pub needs_space: bool,
}

/// A comment that runs to the end of its line.
pub(crate) const fn line(open: &'static str) -> Delimiter {
    Delimiter {
        kind: RegionKind::Comment,
        open,
        close: "",
        spans_lines: false,
        nests: false,
        escapes: false,
        needs_space: false,
    }
}

/// A comment that may span lines.
pub(crate) const fn block(open: &'static str, close: &'static str) -> Delimiter {
    Delimiter { close, spans_lines: true, ..line(open) }
}

/// A string on one line, with escapes.
pub(crate) const fn quote(mark: &'static str) -> Delimiter {
    Delimiter { kind: RegionKind::String, close: mark, escapes: true, ..line(mark) }
}

/// A string that may span lines, with escapes.
pub(crate) const fn long_quote(mark: &'static str) -> Delimiter {
    Delimiter { spans_lines: true, ..quote(mark) }
}

/// A string that may span lines, with no escapes.
pub(crate) const fn verbatim(open: &'static str, close: &'static str) -> Delimiter {
    Delimiter { kind: RegionKind::String, ..block(open, close) }
}

/// C's block comment.
pub(crate) const BLOCK: Delimiter = block("/*", "*/");
/// A block comment that may hold others.
pub(crate) const NESTED_BLOCK: Delimiter = Delimiter { nests: true, ..BLOCK };
/// A `#` comment that opens only after white space.
pub(crate) const SPACED_HASH: Delimiter = Delimiter { needs_space: true, ..line("#") };

/// How one language writes comments, strings and keywords.
pub struct Syntax {
    /// The first that fits wins, so longer openings come first.
    delimiters: &'static [Delimiter],
    /// Raw strings, digit separators and `#include <...>`.
    c_rules: bool,
    keyword_list: &'static str,
    keywords: OnceLock<FxHashSet<&'static str>>,
}

impl Syntax {
    /// `keyword_list` has its words apart by white space.
    pub(crate) const fn new(delimiters: &'static [Delimiter], keyword_list: &'static str) -> Self {
        Self { delimiters, c_rules: false, keyword_list, keywords: OnceLock::new() }
    }

    /// The same, with C's raw strings, digit separators and header names.
    pub(crate) const fn with_c_rules(mut self) -> Self {
        self.c_rules = true;
        self
    }

    /// Whether `word` is one of the language's keywords.
    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.get_or_init(|| self.keyword_list.split_whitespace().collect()).contains(word)
    }

    /// The comments and strings of `text`, in order. One left open runs to the end of its line
    /// or, if it may span lines, of the text.
    pub fn regions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Region> + 'a {
        let mut may_open = [false; 256];
        for delimiter in self.delimiters {
            may_open[delimiter.open.as_bytes()[0] as usize] = true;
        }
        may_open[b'<' as usize] |= self.c_rules;
        let mut at = if self.delimiters.is_empty() { text.len() } else { 0 };
        std::iter::from_fn(move || {
            loop {
                let floor = at;
                at += text.as_bytes()[at..].iter().position(|&byte| may_open[byte as usize])?;
                if self.c_rules && is_digit_separator(text, floor, at) {
                    at += number_tail(&text[at..]);
                } else if let Some(region) = self.region_at(text, at) {
                    at = region.range.end;
                    return Some(region);
                } else {
                    at += 1;
                }
            }
        })
    }

    fn region_at(&self, text: &str, start: usize) -> Option<Region> {
        let bytes = text.as_bytes();
        if self.c_rules
            && let Some(end) = raw_string_end(text, start).or_else(|| header_name_end(text, start))
        {
            return Some(Region { kind: RegionKind::String, range: start..end });
        }
        let after_space = start == 0 || bytes[start - 1].is_ascii_whitespace();
        let delimiter = self.delimiters.iter().find(|delimiter| {
            bytes[start..].starts_with(delimiter.open.as_bytes())
                && (after_space || !delimiter.needs_space)
        })?;
        let end = delimiter.end(bytes, start + delimiter.open.len());
        Some(Region { kind: delimiter.kind, range: start..end })
    }
}

impl Delimiter {
    fn end(&self, bytes: &[u8], mut at: usize) -> usize {
        let (open, close) = (self.open.as_bytes(), self.close.as_bytes());
        if close.is_empty() {
            let mut line_ends = memchr::memchr_iter(b'\n', &bytes[at..]).map(|end| at + end);
            let is_final = |&end: &usize| !self.escapes || bytes[end - 1] != b'\\';
            return line_ends.find(is_final).unwrap_or(bytes.len());
        }
        let mut depth = 1;
        while let Some(&byte) = bytes.get(at) {
            if byte == close[0] && bytes[at..].starts_with(close) {
                at += close.len();
                depth -= 1;
                if depth == 0 {
                    return at;
                }
            } else if self.nests && bytes[at..].starts_with(open) {
                at += open.len();
                depth += 1;
            } else if byte == b'\n' && !self.spans_lines {
                return at;
            } else {
                at += if byte == b'\\' && self.escapes { 2 } else { 1 };
            }
        }
        bytes.len()
    }
}

/// Whether `at` is the quote in a number such as `25'000`, which starts at `floor` or later.
fn is_digit_separator(text: &str, floor: usize, at: usize) -> bool {
    text.as_bytes()[at] == b'\'' && {
        let code = &text[floor..at];
        code[word_start(code, code.len())..].starts_with(|c: char| c.is_ascii_digit())
    }
}

fn number_tail(rest: &str) -> usize {
    rest.bytes().take_while(|&byte| is_word_byte(byte) || byte == b'\'').count()
}

/// The end of `R"tag(...)tag"`, if its quote is at `quote`.
fn raw_string_end(text: &str, quote: usize) -> Option<usize> {
    const LONGEST_TAG: usize = 16;
    let bytes = text.as_bytes();
    if bytes[quote] != b'"'
        || !text[..quote].ends_with('R')
        || !matches!(&text[word_start(text, quote)..quote], "R" | "LR" | "uR" | "UR" | "u8R")
    {
        return None;
    }
    let rest = &bytes[quote + 1..];
    let tag = &rest[..memchr(b'(', &rest[..rest.len().min(LONGEST_TAG + 1)])?];
    if tag.iter().any(|byte| byte.is_ascii_whitespace() || matches!(byte, b')' | b'\\')) {
        return None;
    }
    let close = [b")", tag, b"\""].concat();
    Some(memmem::find(rest, &close).map_or(text.len(), |at| quote + 1 + at + close.len()))
}

/// The end of the `<file>` of an `#include`, if it opens at `open`.
fn header_name_end(text: &str, open: usize) -> Option<usize> {
    if text.as_bytes()[open] != b'<' {
        return None;
    }
    let before = text[..open].trim_end_matches([' ', '\t']);
    let before =
        ["include", "include_next", "import"].iter().find_map(|word| before.strip_suffix(word))?;
    before.trim_end_matches([' ', '\t']).strip_suffix('#')?;
    let end = open + text[open..].find(['>', '\n']).unwrap_or(text.len() - open);
    Some(end + usize::from(text[end..].starts_with('>')))
}
