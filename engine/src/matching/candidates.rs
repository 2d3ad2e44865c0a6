//! What the index alone says of one term.

use concord_model::unspaced::has_unspaced;
use concord_model::words::{fold, is_word};
use concord_model::{BlobSet, FileSet, Occurrence, Role};
use concord_store::{Fragment, Placement, Snapshot, Terms, Word, WordQuery};
use itertools::Itertools;

use super::fragments::Need;
use super::name::NameMatcher;
use super::phrase::{PhraseMatcher, TokenMatcher};
use super::regex::{line_pattern, whole_word};
use super::text::TextMatcher;
use super::wildcard::within_run;
use crate::error::Result;
use crate::limits::EXPANDED_WORDS;
use crate::qualified::split_name;
use crate::query::{Field, Pattern, Term};

/// Opening a file costs about as much as looking this many words up.
const LOOKUPS_PER_FILE: usize = 3;
/// With this few files left, opening them beats looking for a piece of a word.
const FEW_FILES: usize = 20;
/// How many fragments are looked up at once. Each takes several sets of blobs.
const BATCH: usize = 16;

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
        let mut symbols = match &self.term.pattern {
            Pattern::Wildcard(wildcard) if wildcard == "*" => {
                self.terms.symbols_named(&[""])?.remove(0)
            }
            _ if name.is_plain() => self.terms.symbols_named(&[&name.prefix])?.remove(0),
            _ => {
                let prefix =
                    &name.prefix[..name.prefix.floor_char_boundary(Terms::LONGEST_NAME / 2)];
                self.terms.symbols_starting_with(prefix, |found| {
                    !found.is_empty() && (is_cut(found) || name.fits_name(found))
                })?
            }
        };
        let mut candidates = Candidates { are_symbols: true, ..Candidates::none(self.snapshot) };
        symbols.retain(|symbol| symbol.role == Role::Definition && name.fits_kind(symbol.kind));
        self.terms.for_each_blob(symbols.iter().map(|symbol| &symbol.postings), |at, blob| {
            let found = &symbols[at].name;
            let is_sure = name.qualifier.is_empty()
                && !is_cut(found)
                && !(found.is_empty() && name.is_plain());
            if is_sure { candidates.sure.insert(blob) } else { candidates.maybe.insert(blob) }
        })?;
        candidates.maybe |= &candidates.sure;
        for set in
            [&mut candidates.as_typed, &mut candidates.defining, &mut candidates.defining_as_typed]
        {
            set.clone_from(&candidates.maybe);
        }
        Ok(candidates)
    }

    /// Whether it may hit part of an indexed word: the index has a run of Chinese, say, as one.
    fn is_within_runs(&self) -> bool {
        self.term.field == Field::Full && has_unspaced(self.term.pattern.text())
    }

    fn text(&self) -> Result<Candidates> {
        let text = self.term.pattern.text();
        let need = match &self.term.pattern {
            Pattern::Wildcard(wildcard) => return self.wildcard(wildcard),
            Pattern::Phrase(_) => return Ok(Candidates::all(self.snapshot)),
            Pattern::Regex(source) => Need::of_regex(&line_pattern(source, self.term.exact_case)?),
            Pattern::Substring(_) if self.term.field == Field::Full => Need::of_text(text, false),
            Pattern::Code(_) | Pattern::Substring(_) => Need::of_text(text, !self.is_within_runs()),
        };
        let is_regex = matches!(self.term.pattern, Pattern::Regex(_));
        let mut candidates = self.satisfying(&[need], usize::MAX)?.remove(0);
        // The index does not tell whether such a word starts and ends where words may.
        let has_edges = self.is_within_runs() && matches!(self.term.pattern, Pattern::Code(_));
        if is_regex || has_edges || !is_word(text) || !self.term.places.is_empty() {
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
        let mut symbols = self.terms.symbols_named(&[&name])?.remove(0);
        symbols.retain(|symbol| {
            let is_in_scope = qualifier.last().is_none_or(|owner| *owner == symbol.owner);
            !name.is_empty() && symbol.role == Role::Definition && is_in_scope
        });
        let lists = symbols.iter().map(|symbol| &symbol.postings);
        self.terms.add_blobs(lists, &mut candidates.defining_as_typed)?;
        candidates.defining |= &candidates.defining_as_typed;
        Ok(())
    }

    fn wildcard(&self, wildcard: &str) -> Result<Candidates> {
        let pieces: Vec<_> = wildcard.split(['*', '?']).collect();
        let longest = pieces.iter().max_by_key(|piece| piece.len()).copied().unwrap_or_default();
        let fragment = match pieces[0] {
            first if first.len() >= longest.len().min(4) && !self.is_within_runs() => {
                Fragment { placement: Placement::Start, text: fold(first) }
            }
            _ => Fragment { placement: Placement::Anywhere, text: fold(longest) },
        };
        let compile = if self.is_within_runs() { within_run } else { whole_word };
        let (any_case, as_typed) = (compile(wildcard, false)?, compile(wildcard, true)?);
        let limit = word_limit(&pieces.concat());
        let query =
            WordQuery { fragment: &fragment, wanted: &|word| any_case.is_match(word), limit };
        let words = self.terms.words(&[query])?;
        let mut candidates =
            self.using(&words, |_, spelling| as_typed.is_match(spelling))?.remove(0);
        self.terms.add_overlong(&mut candidates.maybe)?;
        if !self.term.places.is_empty() {
            candidates.sure.clear();
        }
        Ok(candidates)
    }

    fn phrase(&self, phrase: &PhraseMatcher) -> Result<Candidates> {
        let mut all = Candidates::all(self.snapshot);
        let tokens = phrase.tokens.iter().filter(|token| !token.reaches_beyond_words());
        for batch in tokens.collect_vec().chunks(BATCH) {
            for mut one in self.holding_tokens(phrase, batch)? {
                if phrase.tokens.len() == 1 {
                    if self.term.exact_case {
                        one.sure.clear();
                    }
                    return Ok(one);
                }
                all.maybe &= &one.maybe;
            }
        }
        Ok(all)
    }

    /// For each of `tokens`, the blobs with a word in which `phrase` finds that token.
    fn holding_tokens(
        &self,
        phrase: &PhraseMatcher,
        tokens: &[&TokenMatcher],
    ) -> Result<Vec<Candidates>> {
        let holds = |token: &TokenMatcher, word: &str| {
            phrase.split(word).into_iter().any(|part| token.matches(&word[part]))
        };
        let asked = tokens.iter().map(|&token| {
            // A word that starts with a digit is two tokens, so an exact one may end a word.
            let placement = if token.is_exact() { Placement::End } else { Placement::Anywhere };
            let wanted = move |folded: &str| self.term.exact_case || holds(token, folded);
            (Fragment { placement, text: fold(token.literal()) }, wanted)
        });
        let asked = asked.collect_vec();
        let queries = asked.iter().map(|(fragment, wanted)| WordQuery {
            fragment,
            wanted,
            limit: EXPANDED_WORDS,
        });
        let mut found = self.terms.words(&queries.collect_vec())?;
        for (token, words) in tokens.iter().zip(&mut found) {
            words.iter_mut().for_each(|words| words.retain(|word| holds(token, &word.spelling)));
        }
        let (mut each, overlong) = (self.using(&found, |_, _| true)?, self.overlong()?);
        each.iter_mut().for_each(|one| one.maybe |= &overlong);
        Ok(each)
    }

    /// What is known of each of `needs`. `files` is about how many files are left to rule out.
    fn satisfying(&self, needs: &[Need], files: usize) -> Result<Vec<Candidates>> {
        // With few files left, only a whole word is worth asking for.
        let is_asked =
            |fragment: &Fragment| fragment.placement == Placement::Whole || files > FEW_FILES;
        let fragments = needs.iter().filter_map(|need| match need {
            Need::Fragment(fragment, spelling) if is_asked(fragment) => {
                Some((fragment, &spelling[..]))
            }
            _ => None,
        });
        let mut answers = self.holding(&fragments.collect_vec(), files)?.into_iter();
        let known = needs.iter().map(|need| match need {
            Need::Fragment(fragment, _) if is_asked(fragment) => {
                Ok(answers.next().expect("each fragment has its answer"))
            }
            Need::Fragment(..) => Ok(Candidates::all(self.snapshot)),
            Need::All(parts) => self.satisfying_all(parts, files),
            Need::Any(parts) => self.satisfying_any(parts, files),
        });
        known.collect()
    }

    fn satisfying_all(&self, parts: &[Need], files: usize) -> Result<Candidates> {
        // Whole words come first, and are cheap. Each of the rest may make the next needless.
        let whole_words = parts.iter().take_while(|part| {
            matches!(part, Need::Fragment(Fragment { placement: Placement::Whole, .. }, _))
        });
        let (whole_words, rest) = parts.split_at(whole_words.count());
        let mut all = Candidates::all(self.snapshot);
        for batch in whole_words.chunks(BATCH).chain(rest.chunks(1)) {
            for one in self.satisfying(batch, files.min(all.maybe.len()))? {
                all.maybe &= &one.maybe;
                all.as_typed &= &one.as_typed;
            }
        }
        Ok(all)
    }

    fn satisfying_any(&self, parts: &[Need], files: usize) -> Result<Candidates> {
        let mut any = Candidates::none(self.snapshot);
        for batch in parts.chunks(BATCH) {
            for one in self.satisfying(batch, files)? {
                any.maybe |= &one.maybe;
                any.as_typed |= &one.as_typed;
                if any.maybe.is_full() {
                    return Ok(any);
                }
            }
        }
        Ok(any)
    }

    /// For each fragment, with its spelling in the term, the blobs that hold it.
    fn holding(&self, fragments: &[(&Fragment, &str)], files: usize) -> Result<Vec<Candidates>> {
        let queries = fragments.iter().map(|&(fragment, _)| {
            let limit = word_limit(&fragment.text).min(files.saturating_mul(LOOKUPS_PER_FILE));
            WordQuery { fragment, wanted: &|_| true, limit }
        });
        let found = self.terms.words(&queries.collect_vec())?;
        let is_regex = matches!(self.term.pattern, Pattern::Regex(_));
        let mut each = self.using(&found, |at, word| is_regex || word.contains(fragments[at].1))?;
        let mut overlong = None;
        for (&(fragment, spelling), candidates) in fragments.iter().zip(&mut each) {
            let is_whole = fragment.placement == Placement::Whole;
            if !is_whole {
                // A longer word's definition is not what was asked for.
                candidates.defining.clear();
            }
            if !is_whole || is_regex {
                candidates.defining_as_typed.clear();
            }
            if !is_whole || spelling.len() * char::MAX.len_utf8() > Terms::LONGEST_NAME {
                candidates.maybe |= match &mut overlong {
                    Some(known) => &*known,
                    none => &*none.insert(self.overlong()?),
                };
            }
        }
        Ok(each)
    }

    fn overlong(&self) -> Result<BlobSet> {
        let mut blobs = self.snapshot.no_blobs();
        self.terms.add_overlong(&mut blobs)?;
        Ok(blobs)
    }

    /// For each list of words, the blobs that use any of them as the term asks. A list that was too
    /// long to make rules nothing out. `is_as_typed` takes a list's number and a spelling in it.
    fn using(
        &self,
        lists: &[Option<Vec<Word>>],
        is_as_typed: impl Fn(usize, &str) -> bool,
    ) -> Result<Vec<Candidates>> {
        // A regex may reach from code into a string, so only its start has to be code.
        let skips_prose = self.term.field == Field::Refs
            && (is_word(self.term.pattern.text())
                || matches!(self.term.pattern, Pattern::Wildcard(_)));
        let (mut each, mut used) = (Vec::new(), Vec::new());
        for (list, words) in lists.iter().enumerate() {
            each.push(match words {
                Some(_) => Candidates::none(self.snapshot),
                None => Candidates::all(self.snapshot),
            });
            for word in words.iter().flatten() {
                let as_typed = is_as_typed(list, &word.spelling);
                let is_skipped = skips_prose && word.occurrence == Occurrence::Prose;
                if (as_typed || !self.term.exact_case) && !is_skipped {
                    used.push((word, list, as_typed));
                }
            }
        }
        self.terms.for_each_blob(used.iter().map(|(word, ..)| &word.postings), |at, blob| {
            let (word, list, as_typed) = used[at];
            let found = &mut each[list];
            match (word.occurrence == Occurrence::Definition, as_typed) {
                (true, true) => found.defining_as_typed.insert(blob),
                (true, false) => found.defining.insert(blob),
                (false, true) => found.as_typed.insert(blob),
                (false, false) => found.sure.insert(blob),
            }
        })?;
        for (found, _) in each.iter_mut().zip(lists).filter(|(_, words)| words.is_some()) {
            found.defining |= &found.defining_as_typed;
            found.as_typed |= &found.defining_as_typed;
            found.sure |= &found.defining;
            found.sure |= &found.as_typed;
            found.maybe.clone_from(&found.sure);
        }
        Ok(each)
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
