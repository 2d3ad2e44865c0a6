//! Compares a message with a format string that may have made it.

use std::sync::LazyLock;

use concord_model::words::words;
use regex::Regex;

/// Words of a message beyond these are not compared.
const MESSAGE_WORDS: usize = 60;
/// A longer string is documentation or data.
const FORMAT_BYTES: usize = 2000;

/// What a word in common is worth, what one that only one side has costs, and what it costs for a
/// word to stand where the format has an argument.
const MATCH: i32 = 8;
const GAP: i32 = 5;
const ABSORBED: i32 = 1;

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:^|[^0-9A-Za-z])(?:'[^']*'|"[^"]*"|`[^`']*[`']|‘[^’]*’)"#).expect("it is valid")
});

static QUOTED_SIGNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"'[!-$&(-/:-@\[\]^{-~]{1,3}'").expect("it is valid"));

/// An escape, the start and the end of a choice such as `%select{a|b}0`, an argument, or a word.
static FORMAT_PART: LazyLock<Regex> = LazyLock::new(|| {
    let argument = r"%[a-z]*[0-9]+(?:\.?[0-9]*[a-z]\b)?|%[-+#.*0-9]*[lhz]*[a-zA-Z]|\{[!-z]*\}";
    let parts = format!(r"\\.|(%[a-z_]+(?:<[a-zA-Z]+>)?\{{)|(\}}[0-9]*)|({argument})|(\w+)");
    Regex::new(&parts).expect("it is valid")
});

/// The words of a message.
pub struct Message<'a> {
    text: &'a str,
    /// Each with whether it is prose, and not a name, a number or a quotation.
    words: Vec<(&'a str, bool)>,
    prose: usize,
    /// Something shows that it is a message, such as `error:` before it.
    is_marked: bool,
}

enum Part<'a> {
    Word { word: &'a str, is_optional: bool },
    Argument,
}

/// The best alignment of a run of a message's words with a run of a format's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Alignment {
    score: i32,
    prose: usize,
    required: usize,
}

/// How well a format fits a message. More is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    pub score: i32,
    /// How many of the format's words the message lacks, negated.
    pub completeness: isize,
    /// How many words of the message's prose the format has.
    pub prose: usize,
}

/// A word without the `s` that a format may add.
pub fn stem(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

impl<'a> Message<'a> {
    /// Splits `text` into words.
    pub fn new(text: &'a str, is_marked: bool) -> Self {
        let quoted: Vec<_> = QUOTED.find_iter(text).map(|found| found.range()).collect();
        let word = |range: std::ops::Range<usize>| {
            let word = &text[range.clone()];
            let is_in_code = text[..range.start].ends_with([':', '<', '.', '>', '%', '@'])
                || text[range.end..].starts_with(['<', '(', '['])
                || text[range.end..].starts_with("::");
            let is_plain = !is_in_code
                && (word.len() > 1 || word == "a")
                && word.chars().all(char::is_alphabetic)
                && !word.chars().skip(1).any(char::is_uppercase);
            (word, is_plain && !quoted.iter().any(|quote| quote.contains(&range.start)))
        };
        let words: Vec<_> = words(text).take(MESSAGE_WORDS).map(word).collect();
        Self {
            text,
            prose: words.iter().filter(|(_, is_prose)| *is_prose).count(),
            words,
            is_marked,
        }
    }

    /// Whether it has signs, outside its quotations, that a sentence would not.
    pub fn looks_like_code(&self) -> bool {
        let unquoted = QUOTED.replace_all(self.text, " ");
        unquoted.starts_with('-')
            || unquoted.ends_with([';', ','])
            || unquoted.contains(['=', '{', '}', '\\', '&', '|'])
    }

    /// The words that its format is likely to have too.
    pub fn prose(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter(|(_, is_prose)| *is_prose).map(|&(word, _)| word)
    }

    /// How many words of prose a format must share with it.
    pub fn least_shared(&self) -> usize {
        (2 * self.prose).div_ceil(5).max(if self.is_marked && self.prose == 1 { 1 } else { 2 })
    }

    /// `None` if `format` is unlikely to have made it.
    pub fn fit(&self, format: &str) -> Option<Fit> {
        // Nearly all strings fail this, which is far quicker than taking them apart.
        let has = |word: &&str| format.contains(&stem(word)[word.ceil_char_boundary(1)..]);
        if format.len() > FORMAT_BYTES || self.prose().filter(has).count() < self.least_shared() {
            return None;
        }
        let parts = parts(format);
        let is_required = |part: &&Part| matches!(part, Part::Word { is_optional: false, .. });
        let Alignment { score, prose, required } = self.align(&parts);
        // Signs are no words, but `expected ')'` is not made by `expected ']'`.
        let signs =
            QUOTED_SIGNS.find_iter(format).filter(|signs| !self.text.contains(signs.as_str()));
        let lacking = parts.iter().filter(is_required).count() - required + signs.count();
        let is_whole_format = lacking == 0 && prose >= self.least_shared();
        // Any few common words are near each other in some string, so these must be all, and in a row.
        let is_most = if self.is_marked {
            4 * prose >= 3 * self.prose
        } else {
            prose == self.prose && score >= MATCH * prose as i32
        };
        let is_part_of_format = prose >= 4 && is_most;
        let completeness = -(lacking as isize);
        (is_whole_format || is_part_of_format).then_some(Fit { score, completeness, prose })
    }

    /// This is Smith and Waterman's local alignment.
    fn align(&self, parts: &[Part]) -> Alignment {
        let less = |cell: Alignment, cost| Alignment { score: cell.score - cost, ..cell };
        let (mut best, mut above) = (Alignment::default(), vec![Alignment::default(); parts.len()]);
        for &(word, is_prose) in &self.words {
            let (mut left, mut diagonal) = (Alignment::default(), Alignment::default());
            for (part, above) in parts.iter().zip(&mut above) {
                let (extra_word, extra_part) = match part {
                    Part::Argument => (ABSORBED, 0),
                    Part::Word { is_optional, .. } => (GAP, if *is_optional { 0 } else { GAP }),
                };
                let extra_word = if is_prose { extra_word } else { extra_word - ABSORBED };
                let mut cell = less(*above, extra_word).max(less(left, extra_part));
                if let Part::Word { word: other, is_optional } = part
                    && stem(word).eq_ignore_ascii_case(stem(other))
                {
                    cell = cell.max(Alignment {
                        score: diagonal.score + MATCH + i32::from(word == *other),
                        prose: diagonal.prose + usize::from(is_prose),
                        required: diagonal.required + usize::from(!is_optional),
                    });
                }
                left = if cell.score > 0 { cell } else { Alignment::default() };
                diagonal = std::mem::replace(above, left);
                best = best.max(left);
            }
        }
        best
    }
}

fn parts(format: &str) -> Vec<Part<'_>> {
    let (mut parts, mut depth) = (Vec::new(), 0_usize);
    for found in FORMAT_PART.captures_iter(format) {
        match (1..=4).find_map(|group| Some((group, found.get(group)?.as_str()))) {
            Some((4, word)) => parts.push(Part::Word { word, is_optional: depth > 0 }),
            Some((group, _)) => {
                depth = (depth + usize::from(group == 1)).saturating_sub(usize::from(group == 2));
                parts.push(Part::Argument);
            }
            None => {}
        }
    }
    parts
}
