//! Finds the hits of a `full:` or `refs:` term in a block of text.

use std::ops::Range;

use concord_languages::Language;
use concord_languages::syntax::RegionKind;
use concord_model::Budget;
use concord_model::unspaced::{embedded_words, has_unspaced, is_inside_word, is_unspaced};
use concord_model::words::{is_word_char, word_end, word_start};
use memchr::memchr;
use regex_automata::Input;
use regex_automata::meta::Regex;

use super::phrase::PhraseMatcher;
use super::regex::{line_pattern, literal, whole_word};
use super::typed::TypedRegex;
use super::wildcard::within_run;
use crate::error::Result;
use crate::limits::LINE_HITS;
use crate::query::{Field, Pattern, Term, Within};

/// A term, compiled to find its hits in text.
pub struct TextMatcher {
    finder: Finder,
    places: Vec<Within>,
    is_reference: bool,
}

enum Finder {
    Regex(TypedRegex),
    /// Finds some text, around which the check must hold.
    Literal(Regex, Check),
    Phrase(PhraseMatcher),
}

/// What must hold around a find for it to be a hit. Unicode word boundaries in the regex itself
/// would put it on a slow engine.
enum Check {
    Nothing,
    /// It starts and ends where words may.
    WordEdges,
    /// It is not inside a longer identifier.
    Edges,
    /// Nor inside a longer dotted name, as IR has them.
    DottedEdges,
    /// The word around it matches, or one that is embedded in that.
    Word(Regex),
    /// The whole run of word characters around it matches.
    Run(Regex),
}

impl TextMatcher {
    /// Fails if the term's regex is not valid, or too large.
    pub fn new(term: &Term) -> Result<Self> {
        let (is_reference, exact_case) = (term.field == Field::Refs, term.exact_case);
        let finder = match &term.pattern {
            Pattern::Regex(source) => {
                Finder::Regex(TypedRegex::new(line_pattern(source, exact_case)?)?)
            }
            Pattern::Wildcard(wildcard) => {
                let longest =
                    wildcard.split(['*', '?']).max_by_key(|piece| piece.len()).unwrap_or_default();
                let check = if is_reference {
                    Check::Run(whole_word(wildcard, exact_case)?)
                } else if has_unspaced(wildcard) {
                    Check::Run(within_run(wildcard, exact_case)?)
                } else {
                    Check::Word(whole_word(wildcard, exact_case)?)
                };
                Finder::Literal(literal(longest, exact_case)?, check)
            }
            Pattern::Phrase(phrase) => Finder::Phrase(PhraseMatcher::new(phrase, is_reference)?),
            Pattern::Substring(text) if !is_reference => {
                Finder::Literal(literal(text, exact_case)?, Check::Nothing)
            }
            Pattern::Code(text) | Pattern::Substring(text) => {
                let check = if !is_reference {
                    Check::WordEdges
                } else if text.contains('.') {
                    Check::DottedEdges
                } else {
                    Check::Edges
                };
                Finder::Literal(literal(text, exact_case)?, check)
            }
        };
        Ok(Self { finder, places: term.places.clone(), is_reference })
    }

    /// How much memory its regexes take.
    pub fn compiled_bytes(&self) -> usize {
        match &self.finder {
            Finder::Regex(regex) => regex.compiled_bytes(),
            Finder::Literal(literal, _) => literal.memory_usage(),
            Finder::Phrase(phrase) => phrase.compiled_bytes(),
        }
    }

    /// What it matches with, if the term is a phrase.
    pub fn phrase(&self) -> Option<&PhraseMatcher> {
        if let Finder::Phrase(phrase) = &self.finder { Some(phrase) } else { None }
    }

    /// Whether a line has the same hits in any file, whatever is around it.
    pub fn judges_lines_alone(&self) -> bool {
        self.places.is_empty() && !self.is_reference && self.phrase().is_none()
    }

    /// The hits in `text`, which is whole lines, in order.
    pub fn hits(
        &self,
        text: &str,
        language: Language,
        budget: &Budget,
    ) -> Result<Vec<Range<usize>>> {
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
        self.find_all(text.strip_suffix('\n').unwrap_or(text), budget, |hit| {
            if hit.start >= next_line {
                let end = memchr(b'\n', &text.as_bytes()[hit.start..]);
                (next_line, in_line) = (end.map_or(usize::MAX, |end| hit.start + end + 1), 0);
            }
            if in_line < LINE_HITS && ((self.places.is_empty() && !only_code) || is_in_place(&hit))
            {
                in_line += 1;
                hits.push(hit);
            }
        })?;
        Ok(hits)
    }

    fn find_all(
        &self,
        text: &str,
        budget: &Budget,
        mut visit: impl FnMut(Range<usize>),
    ) -> Result<()> {
        let (literal, check) = match &self.finder {
            Finder::Literal(literal, check) => (literal, check),
            Finder::Phrase(phrase) => {
                phrase.hits(text, budget)?.into_iter().for_each(visit);
                return Ok(());
            }
            Finder::Regex(regex) => {
                return regex.find_all(text, budget, |hit| {
                    visit(hit);
                    Ok(budget.check()?)
                });
            }
        };
        let (mut at, mut pace) = (0, budget.pace());
        while at < text.len()
            && let Some(found) = literal.find(Input::new(text).range(at..))
        {
            pace.step()?;
            let (mut range, step) = (found.range(), text.ceil_char_boundary(found.start() + 1));
            let is_hit = match check {
                Check::Nothing => true,
                Check::Word(pattern) | Check::Run(pattern) => {
                    range = word_start(text, range.start)..word_end(text, range.end);
                    let run = &text[range.clone()];
                    let is_hit = pattern.is_match(run);
                    if !is_hit && !run.is_ascii() && matches!(check, Check::Word(_)) {
                        let words =
                            embedded_words(run).filter(|word| pattern.is_match(&run[word.clone()]));
                        words.for_each(|word| {
                            visit(range.start + word.start..range.start + word.end)
                        });
                    }
                    is_hit
                }
                Check::WordEdges => {
                    !is_inside_word(text, range.start) && !is_inside_word(text, range.end)
                }
                Check::Edges => stands_apart(text, &range, false),
                Check::DottedEdges => stands_apart(text, &range, true),
            };
            // The next hit cannot start within the word that this find starts in.
            let end = match check {
                _ if is_hit => range.end,
                Check::WordEdges => spaced_word_end(text, range.start),
                _ => word_end(text, range.start),
            };
            at = end.max(step);
            if is_hit {
                visit(range);
            }
        }
        Ok(())
    }
}

fn spaced_word_end(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(|c| is_word_char(c) && !is_unspaced(c)).len()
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
