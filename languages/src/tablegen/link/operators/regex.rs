//! Matches POSIX extended regular expressions, which `!match` and `!instances` take.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Bytes;

use regex::bytes::{Regex, RegexBuilder};

use crate::tablegen::link::evaluator::Evaluator;
use crate::tablegen::link::fault::{Outcome, fault, quoted};

/// How many compiled expressions are kept.
const KEPT: usize = 32;
/// Of one compiled expression, and of its cache.
const COMPILED_BYTES: usize = 256 << 10;
const STATE_BYTES: usize = 32;
/// What it costs to compile one, and more for each of its states.
const STEPS_TO_COMPILE: usize = 2_000;
const STEPS_FOR_A_STATE: usize = 100;

impl<'a> Evaluator<'a> {
    /// Whether some part of `text` matches `pattern`.
    pub fn matches(&mut self, text: &str, pattern: &'a str) -> Outcome<bool> {
        self.arena.work(pattern.len())?;
        let states = most_states(pattern);
        self.arena.scan(text.len() * states)?;
        if !self.regexes.contains_key(pattern) {
            self.arena.work(STEPS_TO_COMPILE + STEPS_FOR_A_STATE * states)?;
            let Some(regex) = compiled(pattern) else {
                let pattern = quoted(pattern);
                return fault(format!(
                    "the regular expression {pattern} is wrong, too large, or refers back"
                ));
            };
            if self.regexes.len() == KEPT {
                self.regexes.clear();
            }
            self.regexes.insert(pattern, regex);
        }
        Ok(self.regexes[pattern].is_match(text.as_bytes()))
    }
}

/// About how large `pattern` is, at most, once its counts such as `{4}` are written out.
fn most_states(pattern: &str) -> usize {
    let counts = pattern.split('{').skip(1).filter_map(|rest| {
        let bounds = rest.split('}').next()?.split(',');
        bounds.filter_map(|bound| bound.parse::<usize>().ok()).max()
    });
    let written_out = counts.fold(pattern.len(), |size, count| size.saturating_mul(count.max(1)));
    // One with more does not compile.
    written_out.min(pattern.len().max(COMPILED_BYTES / STATE_BYTES))
}

fn compiled(pattern: &str) -> Option<Regex> {
    let mut builder = RegexBuilder::new(&translated(pattern)?);
    builder.unicode(false).dot_matches_new_line(true);
    builder.size_limit(COMPILED_BYTES).dfa_size_limit(COMPILED_BYTES).build().ok()
}

/// `pattern` as the `regex` crate writes it. To POSIX, `\d` is a `d`, and brackets have no escapes.
fn translated(pattern: &str) -> Option<String> {
    let (mut bytes, mut out) = (pattern.bytes().peekable(), String::new());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => {
                push_literal(bytes.next().filter(|next| !matches!(next, b'1'..=b'9'))?, &mut out)
            }
            b'[' => push_brackets(&mut bytes, &mut out)?,
            b'{' if !bytes.peek().is_some_and(u8::is_ascii_digit) => push_literal(byte, &mut out),
            _ if byte.is_ascii() => out.push(byte.into()),
            _ => push_literal(byte, &mut out),
        }
    }
    Some(out)
}

/// After a `[`. `None` if it is never closed.
fn push_brackets(bytes: &mut Peekable<Bytes>, out: &mut String) -> Option<()> {
    out.push_str(if bytes.next_if_eq(&b'^').is_some() { "[^" } else { "[" });
    let start = out.len();
    loop {
        let is_first = out.len() == start;
        match bytes.next()? {
            b']' if !is_first => break,
            b'-' if !is_first && bytes.peek() != Some(&b']') => out.push('-'),
            // A named class, such as `[:alpha:]`.
            b'[' if bytes.peek() == Some(&b':') => {
                out.push('[');
                out.extend(bytes.by_ref().take_while(|&byte| byte != b']').map(char::from));
                out.push(']');
            }
            byte => push_literal(byte, out),
        }
    }
    out.push(']');
    Some(())
}

fn push_literal(byte: u8, out: &mut String) {
    _ = write!(out, "\\x{byte:02x}");
}
