//! Where words start and end in scripts that put no spaces between them, such as Chinese.
//!
//! There, a run of word characters is a whole clause, and only a dictionary could part it. So a word
//! may start or end at any such character, as in Unicode's default rules (UAX #29). Katakana and
//! Hangul are taken so too, since compounds and particles are written with no space.

use std::ops::Range;
use std::sync::LazyLock;

use regex_syntax::hir::{Class, ClassUnicode, HirKind};

use crate::words::is_word_char;

/// The characters of those scripts, as a class of a regex.
pub const UNSPACED: &str = concat!(
    r"[[\w--[\p{wb=ALetter}\p{wb=Hebrew_Letter}\p{wb=Numeric}\p{wb=ExtendNumLet}",
    r"\p{wb=Extend}\p{wb=ZWJ}]][\p{L}&&\p{Hangul}]]"
);
/// Accents and the like, which belong to the character before them.
pub const MARK: &str = r"[\p{wb=Extend}\p{wb=ZWJ}]";

fn class(source: &str) -> ClassUnicode {
    match regex_syntax::parse(source).map(|hir| hir.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => class,
        _ => unreachable!("{source} is a class"),
    }
}

fn contains(class: &ClassUnicode, c: char) -> bool {
    let ranges = class.ranges();
    ranges
        .get(ranges.partition_point(|range| range.end() < c))
        .is_some_and(|range| range.start() <= c)
}

/// Whether `c` is in [`UNSPACED`].
pub fn is_unspaced(c: char) -> bool {
    static CLASS: LazyLock<ClassUnicode> = LazyLock::new(|| class(UNSPACED));
    !c.is_ascii() && contains(&CLASS, c)
}

/// Whether `text` has any such character.
pub fn has_unspaced(text: &str) -> bool {
    !text.is_ascii() && text.contains(is_unspaced)
}

fn is_mark(c: char) -> bool {
    static CLASS: LazyLock<ClassUnicode> = LazyLock::new(|| class(MARK));
    !c.is_ascii() && contains(&CLASS, c)
}

/// Whether the offset `at` is inside a word, so that none starts or ends there.
pub fn is_inside_word(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let follows_unspaced = || before.trim_end_matches(is_mark).ends_with(is_unspaced);
    before.ends_with(is_word_char)
        && after.starts_with(is_word_char)
        && (after.starts_with(is_mark) || !(after.starts_with(is_unspaced) || follows_unspaced()))
}

/// The words of other scripts within a run of word characters, as `load` is in `先にloadを`. A run
/// with no unspaced character has none.
pub fn embedded_words(run: &str) -> impl Iterator<Item = Range<usize>> {
    let stops = run.match_indices(is_unspaced).map(|(at, c)| at..at + c.len());
    let end = has_unspaced(run).then_some(run.len()..run.len());
    let mut start = 0;
    stops.chain(end).filter_map(move |stop| {
        let word = start..stop.start;
        start = run.len() - run[stop.end..].trim_start_matches(is_mark).len();
        (!word.is_empty()).then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(parted: &str, embedded: &[&str]) {
        let run = parted.replace('|', "");
        let bar = |at| if at == 0 || is_inside_word(&run, at) { "" } else { "|" };
        let found: String = run.char_indices().map(|(at, c)| format!("{}{c}", bar(at))).collect();
        assert_eq!(found, parted);
        assert_eq!(embedded_words(&run).map(|word| &run[word]).collect::<Vec<_>>(), embedded);
    }

    #[test]
    fn a_word_may_start_at_any_unspaced_character() {
        check("größe_2Ошибка", &[]);
        check("先|に|load_2|を|呼|ぶ", &["load_2"]);
        check("a|デ|ー|タ|Σ", &["a", "Σ"]);
        check("load|를", &["load"]);
    }

    #[test]
    fn a_mark_stays_with_its_character() {
        check("ที่|cafe\u{301}|か\u{3099}", &["cafe\u{301}"]);
    }
}
