//! What a word is, and what it means to ignore its case.
//!
//! Both agree with the `regex` crate's `\w` and `(?i)`, so the index never rules out a file that
//! a regex would match. A search for a word also looks within one of these: see [`crate::unspaced`].

use std::ops::Range;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

/// The most telling way in which a file uses a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occurrence {
    /// Only in comments and strings that refer to nothing.
    Prose,
    Reference,
    Definition,
}

/// Whether `c` is a letter, a digit or a mark that joins them, in any script.
pub fn is_word_char(c: char) -> bool {
    if c.is_ascii() { is_word_byte(c as u8) } else { regex_syntax::is_word_character(c) }
}

/// Whether all of `text` is one word.
pub fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_word_char)
}

/// Whether `byte` is an ASCII word character.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[byte as usize]
}

/// The end of the run of word characters that starts at `at`.
#[inline]
pub fn word_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() && is_word_byte(bytes[at]) {
        at += 1;
    }
    if bytes.get(at).is_some_and(|byte| !byte.is_ascii()) {
        at = text.len() - text[at..].trim_start_matches(is_word_char).len();
    }
    at
}

/// The start of the run of word characters that ends at `at`.
pub fn word_start(text: &str, at: usize) -> usize {
    text[..at].trim_end_matches(is_word_char).len()
}

/// Where the words of `text` are.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            while bytes.get(at)?.is_ascii() && !is_word_byte(bytes[at]) {
                at += 1;
            }
            let start = at;
            at = word_end(text, start);
            if at > start {
                return Some(start..at);
            }
            at = text.ceil_char_boundary(at + 1);
        }
    })
}

/// One character that stands for all the cases of `c`.
pub fn fold_char(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    let mut cases = ClassUnicode::new([ClassUnicodeRange::new(c, c)]);
    cases.case_fold_simple();
    cases.ranges()[0].start().to_ascii_lowercase()
}

/// `text` with each character as [`fold_char`] gives it.
pub fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().map(fold_char).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_letters_digits_and_underscores_of_any_script() {
        let text = "a_1->größe…変数 0x1F";
        let found: Vec<_> = words(text).map(|word| &text[word]).collect();
        assert_eq!(found, ["a_1", "größe", "変数", "0x1F"]);
    }

    #[test]
    fn all_cases_of_a_letter_fold_alike() {
        assert_eq!(fold("ΟΔΟΣ"), fold("οδος"));
        assert_eq!(fold("\u{212A}ſ"), "ks");
    }
}
