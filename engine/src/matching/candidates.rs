//! What the index alone says of one term.

use concord_model::words::{fold, is_word};
use concord_model::{BlobSet, FileSet, Occurrence, Role};
use concord_store::{Fragment, Placement, Snapshot, Terms, Word};

use super::fragments::Need;
use super::name::NameMatcher;
use super::phrase::PhraseMatcher;
use super::regex::{line_pattern, whole_word};
use super::text::TextMatcher;
use crate::error::Result;
use crate::limits::EXPANDED_WORDS;
use crate::qualified::split_name;
use crate::query::{Field, Pattern, Term};

/// Opening a file costs about as much as looking this many words up.
const LOOKUPS_PER_FILE: usize = 20;
/// With this few files left, opening them beats a pass over the vocabulary.
const FEW_FILES: usize = 20;

/// The blobs that a term may hit, and what ranking needs to know of them.
pub struct Candidates {
    /// The sets hold the blobs of files' symbols, and not those of their contents.
    pub are_symbols: bool,
    /// The term hits no other blob.
    pub maybe: BlobSet,
    /// It is known to hit these.
    pub sure: BlobSet,
    /// These hold its words with the case that was typed.
    pub as_typed: BlobSet,
    /// These define what it names.
    pub defining: BlobSet,
    /// These define what it names, with the case that was typed.
    pub defining_as_typed: BlobSet,
}

impl Candidates {
    /// Of a term that `matcher` finds in text.
    pub fn of_text(snapshot: &Snapshot, term: &Term, matcher: &TextMatcher) -> Result<Self> {
        let lookup = Lookup::new(snapshot, term);
        matcher.phrase().map_or_else(|| lookup.text(), |phrase| lookup.phrase(phrase))
    }

    /// Of a `defs:` term.
    pub fn of_definitions(snapshot: &Snapshot, term: &Term, matcher: &NameMatcher) -> Result<Self> {
        Lookup::new(snapshot, term).definitions(matcher)
    }

    /// Of a qualified `refs:` term, whose uses may spell its last `name` alone.
    pub fn of_symbol(snapshot: &Snapshot, term: &Term, name: &str) -> Result<Self> {
        let bare =
            Term { pattern: Pattern::Code(name.trim_start_matches('~').into()), ..term.clone() };
        let mut candidates = Lookup::new(snapshot, &bare).text()?;
        Lookup::new(snapshot, term).add_definitions_of(term.pattern.text(), &mut candidates)?;
        candidates.sure.clear();
        Ok(candidates)
    }

    /// The files that one of its sets stands for.
    pub fn files(&self, snapshot: &Snapshot, blobs: &BlobSet) -> FileSet {
        if self.are_symbols { snapshot.files_by_symbols(blobs) } else { snapshot.files_of(blobs) }
    }

    fn none(snapshot: &Snapshot) -> Self {
        let none = || snapshot.no_blobs();
        Self {
            are_symbols: false,
            maybe: none(),
            sure: none(),
            as_typed: none(),
            defining: none(),
            defining_as_typed: none(),
        }
    }

    /// What is known of a term when the index rules nothing out.
    pub fn all(snapshot: &Snapshot) -> Self {
        let mut all = Self::none(snapshot);
        all.maybe.fill();
        all.as_typed.fill();
        all
    }
}

/// Asks the index about one term.
struct Lookup<'a> {
    snapshot: &'a Snapshot,
    terms: &'a Terms,
    term: &'a Term,
}

impl<'a> Lookup<'a> {
    fn new(snapshot: &'a Snapshot, term: &'a Term) -> Self {
        Self { snapshot, terms: snapshot.terms(), term }
    }

    fn definitions(&self, name: &NameMatcher) -> Result<Candidates> {
        let is_cut = |name: &str| name.len() + char::MAX.len_utf8() > Terms::LONGEST_NAME;
        let symbols = match &self.term.pattern {
            Pattern::Wildcard(wildcard) if wildcard == "*" => self.terms.symbols_named("")?,
            _ if name.is_plain() => self.terms.symbols_named(&name.prefix)?,
            _ => {
                let prefix =
                    &name.prefix[..name.prefix.floor_char_boundary(Terms::LONGEST_NAME / 2)];
                self.terms.symbols_starting_with(prefix, |found| {
                    !found.is_empty() && (is_cut(found) || name.fits_name(found))
                })?
            }
        };
        let mut candidates = Candidates { are_symbols: true, ..Candidates::none(self.snapshot) };
        for symbol in symbols
            .iter()
            .filter(|symbol| symbol.role == Role::Definition && name.fits_kind(symbol.kind))
        {
            let is_sure = name.qualifier.is_empty()
                && !is_cut(&symbol.name)
                && !(symbol.name.is_empty() && name.is_plain());
            self.terms.add_blobs(
                &symbol.postings,
                if is_sure { &mut candidates.sure } else { &mut candidates.maybe },
            )?;
        }
        candidates.maybe |= &candidates.sure;
        for set in
            [&mut candidates.as_typed, &mut candidates.defining, &mut candidates.defining_as_typed]
        {
            set.clone_from(&candidates.maybe);
        }
        Ok(candidates)
    }

    fn text(&self) -> Result<Candidates> {
        let text = self.term.pattern.text();
        let need = match &self.term.pattern {
            Pattern::Wildcard(wildcard) => return self.wildcard(wildcard),
            Pattern::Phrase(_) => return Ok(Candidates::all(self.snapshot)),
            Pattern::Regex(source) => Need::of_regex(&line_pattern(source, self.term.exact_case)?),
            Pattern::Substring(_) if self.term.field == Field::Full => Need::of_text(text, false),
            Pattern::Code(_) | Pattern::Substring(_) => Need::of_text(text, true),
        };
        let is_regex = matches!(self.term.pattern, Pattern::Regex(_));
        let mut candidates = self.satisfying(&need, usize::MAX)?;
        if is_regex || !is_word(text) || !self.term.places.is_empty() {
            candidates.sure.clear();
        }
        if !is_regex {
            self.add_definitions_of(text.trim_end_matches('('), &mut candidates)?;
        }
        Ok(candidates)
    }

    /// Names such as `ISD::ADD` and `operator<<` are no words, but they have definitions too.
    fn add_definitions_of(&self, text: &str, candidates: &mut Candidates) -> Result<()> {
        let (qualifier, name) = split_name(text.trim_start_matches(['@', '%']));
        if !is_word(self.term.pattern.text()) {
            candidates.defining.clear();
            candidates.defining_as_typed.clear();
        }
        for symbol in self.terms.symbols_named(&name)?.iter().filter(|_| !name.is_empty()) {
            if symbol.role == Role::Definition
                && qualifier.last().is_none_or(|owner| *owner == symbol.owner)
            {
                self.terms.add_blobs(&symbol.postings, &mut candidates.defining_as_typed)?;
            }
        }
        candidates.defining |= &candidates.defining_as_typed;
        Ok(())
    }

    fn wildcard(&self, wildcard: &str) -> Result<Candidates> {
        let pieces: Vec<_> = wildcard.split(['*', '?']).collect();
        let longest = pieces.iter().max_by_key(|piece| piece.len()).copied().unwrap_or_default();
        let fragment = match pieces[0] {
            first if first.len() >= longest.len().min(4) => {
                Fragment { placement: Placement::Start, text: fold(first) }
            }
            _ => Fragment { placement: Placement::Anywhere, text: fold(longest) },
        };
        let (any_case, as_typed) = (whole_word(wildcard, false)?, whole_word(wildcard, true)?);
        let limit = word_limit(&pieces.concat());
        let Some(words) = self.terms.words(&fragment, |word| any_case.is_match(word), limit)?
        else {
            return Ok(Candidates::all(self.snapshot));
        };
        let mut candidates = self.using(&words, |spelling| as_typed.is_match(spelling))?;
        self.terms.add_overlong(&mut candidates.maybe)?;
        if !self.term.places.is_empty() {
            candidates.sure.clear();
        }
        Ok(candidates)
    }

    fn phrase(&self, phrase: &PhraseMatcher) -> Result<Candidates> {
        let mut all = Candidates::all(self.snapshot);
        for token in phrase.tokens.iter().filter(|token| !token.reaches_beyond_words()) {
            // A word that starts with a digit is two tokens, so an exact one may end a word.
            let placement = if token.is_exact() { Placement::End } else { Placement::Anywhere };
            let holds =
                |word: &str| phrase.split(word).into_iter().any(|part| token.matches(&word[part]));
            let is_cased = self.term.exact_case;
            let fragment = Fragment { placement, text: fold(token.literal()) };
            let Some(mut words) =
                self.terms.words(&fragment, |word| is_cased || holds(word), EXPANDED_WORDS)?
            else {
                continue;
            };
            words.retain(|word| holds(&word.spelling));
            let mut one = self.using(&words, |_| true)?;
            self.terms.add_overlong(&mut one.maybe)?;
            if phrase.tokens.len() == 1 {
                return Ok(if is_cased {
                    Candidates { sure: self.snapshot.no_blobs(), ..one }
                } else {
                    one
                });
            }
            all.maybe &= &one.maybe;
        }
        Ok(all)
    }

    /// `files` is about how many files are left to rule out.
    fn satisfying(&self, need: &Need, files: usize) -> Result<Candidates> {
        match need {
            Need::Fragment(fragment, spelling) => self.holding(fragment, spelling, files),
            Need::All(parts) => {
                parts.iter().try_fold(Candidates::all(self.snapshot), |mut all, part| {
                    let one = self.satisfying(part, files.min(all.maybe.len()))?;
                    all.maybe &= &one.maybe;
                    all.as_typed &= &one.as_typed;
                    Ok(all)
                })
            }
            Need::Any(parts) => {
                parts.iter().try_fold(Candidates::none(self.snapshot), |mut any, part| {
                    if !any.maybe.is_full() {
                        let one = self.satisfying(part, files)?;
                        any.maybe |= &one.maybe;
                        any.as_typed |= &one.as_typed;
                    }
                    Ok(any)
                })
            }
        }
    }

    fn holding(&self, fragment: &Fragment, spelling: &str, files: usize) -> Result<Candidates> {
        let is_whole = fragment.placement == Placement::Whole;
        let limit = word_limit(&fragment.text).min(files.saturating_mul(LOOKUPS_PER_FILE));
        let words = if is_whole || files > FEW_FILES {
            self.terms.words(fragment, |_| true, limit)?
        } else {
            None
        };
        let Some(words) = words else { return Ok(Candidates::all(self.snapshot)) };
        let is_regex = matches!(self.term.pattern, Pattern::Regex(_));
        let mut candidates = self.using(&words, |word| is_regex || word.contains(spelling))?;
        if !is_whole {
            // A longer word's definition is not what was asked for.
            candidates.defining.clear();
        }
        if !is_whole || is_regex {
            candidates.defining_as_typed.clear();
        }
        if !is_whole || spelling.len() * char::MAX.len_utf8() > Terms::LONGEST_NAME {
            self.terms.add_overlong(&mut candidates.maybe)?;
        }
        Ok(candidates)
    }

    /// The blobs that use any of `words` as the term asks.
    fn using(&self, words: &[Word], is_as_typed: impl Fn(&str) -> bool) -> Result<Candidates> {
        let mut found = Candidates::none(self.snapshot);
        // A regex may reach from code into a string, so only its start has to be code.
        let skips_prose = self.term.field == Field::Refs
            && (is_word(self.term.pattern.text())
                || matches!(self.term.pattern, Pattern::Wildcard(_)));
        for word in words {
            let as_typed = is_as_typed(&word.spelling);
            if (self.term.exact_case && !as_typed)
                || (skips_prose && word.occurrence == Occurrence::Prose)
            {
                continue;
            }
            let blobs = match (word.occurrence == Occurrence::Definition, as_typed) {
                (true, true) => &mut found.defining_as_typed,
                (true, false) => &mut found.defining,
                (false, true) => &mut found.as_typed,
                (false, false) => &mut found.sure,
            };
            self.terms.add_blobs(&word.postings, blobs)?;
        }
        found.defining |= &found.defining_as_typed;
        found.as_typed |= &found.defining_as_typed;
        found.sure |= &found.defining;
        found.sure |= &found.as_typed;
        found.maybe.clone_from(&found.sure);
        Ok(found)
    }
}

/// A short fragment that many words hold is in most files, and a page fills sooner by opening
/// them. A long one may be in many words of few files.
fn word_limit(fragment: &str) -> usize {
    match fragment.len() {
        ..=3 => 2_000,
        4..=5 => 10_000,
        _ => EXPANDED_WORDS,
    }
}
