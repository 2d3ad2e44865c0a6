//! Matches tokens as OpenGrok splits them: one by a pattern, or several in a row.

use std::ops::{Bound, Range, RangeBounds};

use concord_model::Budget;
use concord_model::unspaced::embedded_words;
use concord_model::words::{fold, is_word, word_end, word_start, words};
use itertools::Itertools;
use regex_automata::meta::Regex;

use super::regex::{compile, line_pattern, literal};
use crate::error::Result;
use crate::query::opengrok::tokenizer::{PUNCTUATION, path_tokens, text_tokens};
use crate::query::{Phrase, TokenPattern};

/// What one token must be, compiled.
pub struct TokenMatcher {
    pattern: TokenPattern,
    regex: Option<Regex>,
    exact_case: bool,
}

impl TokenMatcher {
    /// Fails if the pattern's regex is not valid.
    pub fn new(pattern: &TokenPattern, exact_case: bool) -> Result<Self> {
        let cased = |text: &String| if exact_case { text.clone() } else { fold(text) };
        let (pattern, regex) = match pattern {
            TokenPattern::Exact(text) => (TokenPattern::Exact(cased(text)), None),
            TokenPattern::Fuzzy(text, edits) => (TokenPattern::Fuzzy(cased(text), *edits), None),
            TokenPattern::Range(low, high) => {
                (TokenPattern::Range(low.as_ref().map(cased), high.as_ref().map(cased)), None)
            }
            TokenPattern::Regex(source, _) => {
                line_pattern(source, exact_case)?;
                (
                    pattern.clone(),
                    Some(compile(&line_pattern(&format!("^(?:{source})$"), exact_case)?)?),
                )
            }
        };
        Ok(Self { pattern, regex, exact_case })
    }

    /// Some word characters that every match holds. It may be empty.
    pub fn literal(&self) -> &str {
        match &self.pattern {
            TokenPattern::Exact(text) | TokenPattern::Regex(_, text) if is_word(text) => text,
            _ => "",
        }
    }

    /// Whether only one spelling fits, but for case.
    pub fn is_exact(&self) -> bool {
        matches!(self.pattern, TokenPattern::Exact(_))
    }

    /// Whether it may match a mark or a number, which a list of words does not tell of.
    pub fn reaches_beyond_words(&self) -> bool {
        let has_letter = match &self.pattern {
            TokenPattern::Exact(text)
            | TokenPattern::Fuzzy(text, _)
            | TokenPattern::Regex(text, _) => text.contains(char::is_alphabetic),
            TokenPattern::Range(Bound::Included(low) | Bound::Excluded(low), _) => {
                low.starts_with(char::is_alphabetic)
            }
            TokenPattern::Range(..) => false,
        };
        !has_letter
            || self.matches("1.5")
            || (0..PUNCTUATION.len()).any(|at| self.matches(&PUNCTUATION[at..=at]))
    }

    /// Whether all of `token` fits.
    pub fn matches(&self, token: &str) -> bool {
        let cased = || if self.exact_case { token.into() } else { fold(token) };
        match &self.pattern {
            TokenPattern::Exact(text) if token.is_ascii() && !self.exact_case => {
                token.eq_ignore_ascii_case(text)
            }
            TokenPattern::Exact(text) => cased() == *text,
            TokenPattern::Regex(..) => {
                self.regex.as_ref().is_some_and(|regex| regex.is_match(token))
            }
            TokenPattern::Fuzzy(text, edits) => {
                token.chars().count().abs_diff(text.chars().count()) <= *edits
                    && strsim::osa_distance(&cased(), text) <= *edits
            }
            TokenPattern::Range(low, high) => (low.as_ref(), high.as_ref()).contains(&&cased()),
        }
    }
}

/// Tokens in a row, compiled.
pub struct PhraseMatcher {
    pub tokens: Vec<TokenMatcher>,
    slop: usize,
    /// Finds the words worth splitting, if there is one token and it has a literal.
    finder: Option<Regex>,
    /// Identifiers are whole words.
    is_of_names: bool,
}

impl PhraseMatcher {
    /// How much memory its regexes take.
    pub fn compiled_bytes(&self) -> usize {
        self.tokens.iter().flat_map(|token| &token.regex).map(Regex::memory_usage).sum()
    }

    /// With `is_of_names`, tokens are whole words in exact case, as `refs:` takes them.
    pub fn new(phrase: &Phrase, is_of_names: bool) -> Result<Self> {
        let tokens: Vec<_> = phrase
            .tokens
            .iter()
            .map(|token| TokenMatcher::new(token, is_of_names))
            .try_collect()?;
        let only = tokens
            .iter()
            .exactly_one()
            .ok()
            .filter(|only| !only.literal().is_empty() && !only.reaches_beyond_words());
        Ok(Self {
            finder: only.map(|only| literal(only.literal(), is_of_names)).transpose()?,
            tokens,
            slop: phrase.slop,
            is_of_names,
        })
    }

    /// The tokens of one word, or of any text. A phrase of one token also sees embedded words.
    pub fn split(&self, text: &str) -> Vec<Range<usize>> {
        if self.is_of_names {
            return words(text).collect();
        } else if self.tokens.len() > 1 || text.is_ascii() {
            return text_tokens(text).collect();
        }
        let mut tokens = Vec::new();
        for token in text_tokens(text) {
            tokens.push(token.clone());
            for word in embedded_words(&text[token.clone()]) {
                let start = token.start + word.start;
                let inner = text_tokens(&text[start..start + word.len()]);
                tokens.extend(inner.map(|inner| start + inner.start..start + inner.end));
            }
        }
        tokens
    }

    /// Whether the tokens of `path` hold the phrase.
    pub fn is_in_path(&self, path: &str) -> bool {
        self.among(path, &path_tokens(path), &Budget::default()).is_ok_and(|hits| !hits.is_empty())
    }

    /// The tokens that are part of a match, in order. Neighbours on one line are joined.
    pub fn hits(&self, text: &str, budget: &Budget) -> Result<Vec<Range<usize>>> {
        let Some(finder) = &self.finder else {
            // Code has a token in every few bytes.
            let _room = budget.reserve(size_of::<Range<usize>>() * text.len() / 4)?;
            return self.among(text, &self.split(text), budget);
        };
        let (mut hits, mut end, mut pace) = (Vec::new(), 0, budget.pace());
        while let Some(found) = finder.find(regex_automata::Input::new(text).range(end..)) {
            pace.step()?;
            let start = word_start(text, found.start());
            end = word_end(text, found.end());
            let tokens = self
                .split(&text[start..end])
                .into_iter()
                .map(|token| start + token.start..start + token.end);
            hits.extend(tokens.filter(|token| self.tokens[0].matches(&text[token.clone()])));
        }
        Ok(hits)
    }

    /// Each token is placed where the phrase would start. A match has all within the slop.
    fn among(
        &self,
        text: &str,
        tokens: &[Range<usize>],
        budget: &Budget,
    ) -> Result<Vec<Range<usize>>> {
        let (count, mut pace) = (self.tokens.len(), budget.pace());
        let mut starts = vec![Vec::new(); count];
        for (place, token) in tokens.iter().enumerate() {
            pace.step()?;
            for index in self.tokens.iter().positions(|one| one.matches(&text[token.clone()])) {
                starts[index].push(place + count - index);
            }
        }
        let mut matched = Vec::new();
        for &first in starts.iter().kmerge().dedup() {
            pace.step()?;
            let before = matched.len();
            let is_match = starts.iter().enumerate().all(|(index, own)| {
                let near = own[own.partition_point(|&start| start < first)..]
                    .iter()
                    .take_while(|&&start| start - first <= self.slop);
                // A token that the phrase repeats cannot be one place twice.
                let place = near
                    .map(|start| start + index - count)
                    .find(|place| !matched[before..].contains(place));
                matched.extend(place);
                place.is_some()
            });
            matched.truncate(if is_match { matched.len() } else { before });
        }
        let is_joined = |a: &(usize, Range<usize>), b: &(usize, Range<usize>)| {
            count > 1 && a.0 + 1 == b.0 && !text[a.1.end..b.1.start].contains('\n')
        };
        let hits = matched.into_iter().sorted().dedup().map(|place| (place, tokens[place].clone()));
        let joined = hits.coalesce(|a, b| {
            if is_joined(&a, &b) { Ok((b.0, a.1.start..b.1.end)) } else { Err((a, b)) }
        });
        Ok(joined.map(|(_, hit)| hit).collect())
    }
}
