//! Works out which words, or parts of words, a file must hold for a pattern to match.
//!
//! Patterns are first reduced to strings of folded word characters and spaces, where a space
//! stands for anything that ends a word.

use concord_model::words::{fold, fold_char, is_word_char, words};
use concord_store::{Fragment, Placement};
use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// A part of a regex that matches more distinct strings than this is taken to match anything.
const MOST_STRINGS: usize = 16;

/// What a file must hold for a pattern to match in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// The fragment, and its spelling in the pattern.
    Fragment(Fragment, String),
    Any(Vec<Need>),
    /// Of no parts, this holds of every file.
    All(Vec<Need>),
}

impl Need {
    /// Of literal text. With `is_bounded` it is not inside a longer word.
    pub fn of_text(text: &str, is_bounded: bool) -> Self {
        let need = |word: std::ops::Range<usize>| {
            let placement =
                match (is_bounded || word.start > 0, is_bounded || word.end < text.len()) {
                    (true, true) => Placement::Whole,
                    (true, false) => Placement::Start,
                    (false, true) => Placement::End,
                    (false, false) => Placement::Anywhere,
                };
            Self::Fragment(
                Fragment { placement, text: fold(&text[word.clone()]) },
                text[word].into(),
            )
        };
        Self::all(words(text).map(need).collect())
    }

    /// Of a regex. Where little is known of it, little is needed.
    pub fn of_regex(hir: &Hir) -> Self {
        let mut sequence = Sequence::new();
        sequence.append(hir);
        sequence.finish()
    }

    /// The parts are ordered with those first that are cheap to look up and rule out much.
    fn all(parts: Vec<Self>) -> Self {
        let flatten = |part| if let Self::All(parts) = part { parts } else { vec![part] };
        let mut parts: Vec<_> = parts.into_iter().flat_map(flatten).sorted().dedup().collect();
        parts.sort_by_key(|part| match part {
            Self::Fragment(fragment, _) => {
                (fragment.placement.min(Placement::End), usize::MAX - fragment.text.len())
            }
            _ => (Placement::Anywhere, 0),
        });
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    fn any(parts: Vec<Self>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().sorted().dedup().collect();
        let nothing = Self::All(Vec::new());
        match parts.len() {
            _ if parts.contains(&nothing) => nothing,
            1 => parts.remove(0),
            _ => Self::Any(parts),
        }
    }
}

/// Parts of a regex that match one after another.
struct Sequence {
    needs: Vec<Need>,
    /// What the latest parts can match together.
    strings: Vec<String>,
}

impl Sequence {
    fn new() -> Self {
        Self { needs: Vec::new(), strings: vec![String::new()] }
    }

    fn append(&mut self, hir: &Hir) {
        if let Some(strings) = strings_of(hir) {
            return self.extend(strings);
        }
        match hir.kind() {
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.append(part)),
            HirKind::Repetition(repetition) if repetition.min > 0 => {
                // Its first round joins what came before, and its last what follows.
                self.append(&repetition.sub);
                self.cut();
                self.extend(strings_of(&repetition.sub).unwrap_or_else(|| vec![String::new()]));
            }
            HirKind::Alternation(parts) => {
                self.cut();
                self.needs.push(Need::any(parts.iter().map(Need::of_regex).collect()));
            }
            _ => self.cut(),
        }
    }

    fn extend(&mut self, strings: Vec<String>) {
        match product(&self.strings, &strings) {
            Some(longer) => self.strings = longer,
            None => {
                self.cut();
                self.strings = strings;
            }
        }
    }

    /// Something unknown comes next.
    fn cut(&mut self) {
        let strings = std::mem::replace(&mut self.strings, vec![String::new()]);
        self.needs
            .push(Need::any(strings.iter().map(|string| Need::of_text(string, false)).collect()));
    }

    fn finish(mut self) -> Need {
        self.cut();
        Need::all(self.needs)
    }
}

fn reduce(c: char) -> char {
    if is_word_char(c) { fold_char(c) } else { ' ' }
}

fn few(strings: impl Iterator<Item = String>) -> Option<Vec<String>> {
    let strings: Vec<_> = strings.unique().take(MOST_STRINGS + 1).collect();
    (strings.len() <= MOST_STRINGS).then_some(strings)
}

fn product(heads: &[String], tails: &[String]) -> Option<Vec<String>> {
    few(heads.iter().cartesian_product(tails).map(|(head, tail)| format!("{head}{tail}")))
}

/// All that `hir` can match, reduced, if that is few strings.
fn strings_of(hir: &Hir) -> Option<Vec<String>> {
    let one = |string: &str| Some(vec![string.to_owned()]);
    match hir.kind() {
        HirKind::Literal(literal) => {
            Some(vec![str::from_utf8(&literal.0).ok()?.chars().map(reduce).collect()])
        }
        HirKind::Look(
            Look::StartLF
            | Look::EndLF
            | Look::WordUnicode
            | Look::WordStartUnicode
            | Look::WordEndUnicode,
        ) => one(" "),
        HirKind::Empty | HirKind::Look(_) => one(""),
        HirKind::Class(Class::Unicode(class)) => {
            const LARGEST_CLASS: usize = 64;
            let chars = class.iter().flat_map(|range| range.start()..=range.end());
            let chars: Vec<_> = chars.take(LARGEST_CLASS + 1).collect();
            if chars.len() > LARGEST_CLASS {
                None
            } else {
                few(chars.iter().map(|&c| reduce(c).into()))
            }
        }
        HirKind::Class(Class::Bytes(class)) => {
            strings_of(&Hir::class(Class::Unicode(class.to_unicode_class()?)))
        }
        HirKind::Capture(capture) => strings_of(&capture.sub),
        HirKind::Repetition(repetition) => {
            let mut strings = strings_of(&repetition.sub)?;
            // However often a space repeats, it only ends a word.
            if repetition.max != Some(1) && strings != [" "] {
                return None;
            }
            if repetition.min == 0 {
                strings.push(String::new());
            }
            few(strings.into_iter())
        }
        HirKind::Concat(parts) => parts
            .iter()
            .try_fold(vec![String::new()], |heads, part| product(&heads, &strings_of(part)?)),
        HirKind::Alternation(parts) => {
            few(parts.iter().map(strings_of).collect::<Option<Vec<_>>>()?.into_iter().flatten())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::regex::line_pattern;

    fn show(need: &Need) -> String {
        match need {
            Need::Fragment(Fragment { placement, text }, _) => match placement {
                Placement::Whole => text.clone(),
                Placement::Start => format!("{text}*"),
                Placement::End => format!("*{text}"),
                Placement::Anywhere => format!("*{text}*"),
            },
            Need::Any(parts) => format!("({})", parts.iter().map(show).join(" | ")),
            Need::All(parts) => parts.iter().map(show).join(" "),
        }
    }

    #[track_caller]
    fn check(regex: &str, expected: &str) {
        assert_eq!(show(&Need::of_regex(&line_pattern(regex, false).unwrap())), expected);
    }

    #[test]
    fn a_regex_needs_the_fragments_of_its_literals() {
        check(r"get[A-Z]\w+Cost\(", "*cost *get*");
        check(r"^\s*class\s+Foo\b", "class foo");
        check(r"ISD::(ADD|SUB)\b", "(add *isd | sub *isd)");
        check(r"colou?r.*x+yz", "*xyz* *x* (*color* | *colour*)");
        check(r"[0-9a-f]{32}|", "");
        check(r"\w+\s\w+", "");
    }
}
