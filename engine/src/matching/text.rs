//! Finds the hits of a `full:` or `refs:` term in a block of text.

use std::ops::Range;

use concord_languages::Language;
use concord_languages::syntax::RegionKind;
use concord_model::words::{is_word_char, word_end, word_start};
use memchr::{memchr, memchr_iter};
use regex_automata::Input;
use regex_automata::meta::Regex;

use super::phrase::PhraseMatcher;
use super::regex::{compile, line_pattern, literal, whole_word};
use crate::error::Result;
use crate::limits::LINE_HITS;
use crate::query::{Field, Pattern, Term, Within};

/// A term, compiled to find its hits in text.
pub struct TextMatcher {
    finder: Regex,
    check: Check,
    places: Vec<Within>,
    is_reference: bool,
}

/// What must hold around a find for it to be a hit. Unicode word boundaries in the regex itself
/// would put it on a slow engine.
enum Check {
    Nothing,
    /// Nothing, but the regex has word boundaries, so a line that is not ASCII is searched apart.
    NothingByLines,
    /// It is not inside a longer word.
    Edges,
    /// Nor inside a longer dotted name, as IR has them.
    DottedEdges,
    /// The word around it matches.
    Word(Regex),
    /// The finder is not used: the text is split into tokens.
    Phrase(PhraseMatcher),
}

impl TextMatcher {
    /// Fails if the term's regex is not valid, or too large.
    pub fn new(term: &Term) -> Result<Self> {
        let is_reference = term.field == Field::Refs;
        let (finder, check) = match &term.pattern {
            Pattern::Regex(source) => {
                let pattern = line_pattern(source, term.exact_case)?;
                let has_boundaries = pattern.properties().look_set().contains_word_unicode();
                (
                    compile(&pattern)?,
                    if has_boundaries { Check::NothingByLines } else { Check::Nothing },
                )
            }
            Pattern::Wildcard(wildcard) => {
                let longest =
                    wildcard.split(['*', '?']).max_by_key(|piece| piece.len()).unwrap_or_default();
                (
                    literal(longest, term.exact_case)?,
                    Check::Word(whole_word(wildcard, term.exact_case)?),
                )
            }
            Pattern::Phrase(phrase) => {
                (literal("", true)?, Check::Phrase(PhraseMatcher::new(phrase, is_reference)?))
            }
            Pattern::Substring(text) if !is_reference => {
                (literal(text, term.exact_case)?, Check::Nothing)
            }
            Pattern::Code(text) | Pattern::Substring(text) => {
                let check = if is_reference && text.contains('.') {
                    Check::DottedEdges
                } else {
                    Check::Edges
                };
                (literal(text, term.exact_case)?, check)
            }
        };
        Ok(Self { finder, check, places: term.places.clone(), is_reference })
    }

    /// How much memory its regexes take.
    pub fn compiled_bytes(&self) -> usize {
        self.finder.memory_usage() + self.phrase().map_or(0, PhraseMatcher::compiled_bytes)
    }

    /// What it matches with, if the term is a phrase.
    pub fn phrase(&self) -> Option<&PhraseMatcher> {
        if let Check::Phrase(phrase) = &self.check { Some(phrase) } else { None }
    }

    /// The hits in `text`, which is whole lines, in order.
    pub fn hits(&self, text: &str, language: Language) -> Vec<Range<usize>> {
        let only_code = self.is_reference && !language.prose_refers();
        let mut regions = language.syntax().regions(text).peekable();
        let mut is_in_place = |hit: &Range<usize>| {
            while regions.next_if(|region| region.range.end <= hit.start).is_some() {}
            let place = match regions.peek().filter(|region| region.range.start <= hit.start) {
                None => Within::Code,
                Some(region) if region.kind == RegionKind::Comment => Within::Comment,
                Some(_) => Within::String,
            };
            (self.places.is_empty() || self.places.contains(&place))
                && (!only_code || place == Within::Code)
        };
        let (mut hits, mut next_line, mut in_line) = (Vec::new(), 0, 0);
        // What follows the last line end is no line.
        self.find_all(text.strip_suffix('\n').unwrap_or(text), |hit| {
            if hit.start >= next_line {
                let end = memchr(b'\n', &text.as_bytes()[hit.start..]);
                (next_line, in_line) = (end.map_or(usize::MAX, |end| hit.start + end + 1), 0);
            }
            if in_line < LINE_HITS && ((self.places.is_empty() && !only_code) || is_in_place(&hit))
            {
                in_line += 1;
                hits.push(hit);
            }
        });
        hits
    }

    fn find_all(&self, text: &str, mut visit: impl FnMut(Range<usize>)) {
        let within =
            |range| self.finder.find_iter(Input::new(text).range(range)).map(|found| found.range());
        match &self.check {
            Check::Phrase(phrase) => return phrase.hits(text).into_iter().for_each(visit),
            Check::NothingByLines if !text.is_ascii() => {
                let ends = memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
                let lines = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
                return lines.flat_map(within).for_each(visit);
            }
            Check::Nothing | Check::NothingByLines => return within(0..text.len()).for_each(visit),
            _ => {}
        }
        let mut at = 0;
        while at < text.len()
            && let Some(found) = self.finder.find(Input::new(text).range(at..))
        {
            let (mut range, step) = (found.range(), text.ceil_char_boundary(found.start() + 1));
            let is_hit = match &self.check {
                Check::Word(word) => {
                    range = word_start(text, range.start)..word_end(text, range.end);
                    word.is_match(&text[range.clone()])
                }
                check => stands_apart(text, &range, matches!(check, Check::DottedEdges)),
            };
            // The next hit cannot start within the word that this find starts in.
            at = if is_hit { range.end.max(step) } else { word_end(text, range.start).max(step) };
            if is_hit {
                visit(range);
            }
        }
    }
}

fn stands_apart(text: &str, range: &Range<usize>, is_dotted: bool) -> bool {
    let (mut before, hit, mut after) =
        (&text[..range.start], &text[range.clone()], &text[range.end..]);
    if is_dotted {
        before = before.strip_suffix('.').unwrap_or(before);
        after = after.strip_prefix('.').unwrap_or(after);
    }
    let joins_left = hit.starts_with(is_word_char) && before.ends_with(is_word_char);
    let joins_right = hit.ends_with(is_word_char) && after.starts_with(is_word_char);
    !joins_left && !joins_right
}
