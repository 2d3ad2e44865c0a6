//! A regex that a user typed. It may be slow, so it runs in stretches between checks of the budget.

use std::ops::Range;

use concord_model::{Budget, OutOfTime};
use memchr::{memchr, memrchr};
use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::NFA;
use regex_automata::util::iter::Searcher;
use regex_syntax::hir::{Hir, HirKind};

use super::regex::compile;
use super::stepwise::Stepwise;
use crate::error::Result;

/// At worst, a search takes a step for each byte at each position of the regex. This many take a
/// few tenths of a second.
const STRETCH_STEPS: usize = 30_000_000;

/// A regex that matches within lines, and whose search can be stopped.
pub struct TypedRegex {
    hir: Hir,
    fast: Regex,
    /// The most text that `fast` is given at once.
    stretch_bytes: usize,
    /// Unicode's word boundaries put text that is not ASCII on a slow engine.
    has_word_boundaries: bool,
}

impl TypedRegex {
    /// Fails if the regex is too large.
    pub fn new(hir: Hir) -> Result<Self> {
        Ok(Self {
            fast: compile(&hir)?,
            stretch_bytes: STRETCH_STEPS / positions(&hir).max(1),
            has_word_boundaries: hir.properties().look_set().contains_word_unicode(),
            hir,
        })
    }

    /// How much memory it takes.
    pub fn compiled_bytes(&self) -> usize {
        self.fast.memory_usage()
    }

    /// Gives `visit` each match in `text`, in order.
    pub fn find_all(
        &self,
        text: &str,
        budget: &Budget,
        mut visit: impl FnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        // Then only the lines that are not ASCII are slow.
        let is_by_lines = self.has_word_boundaries && !text.is_ascii();
        let (mut start, mut nfa) = (0, None);
        while start <= text.len() {
            budget.check()?;
            let most = if is_by_lines { 0 } else { self.stretch_bytes };
            let end = start + whole_lines(&text.as_bytes()[start..], most);
            let input = Input::new(text).range(start..end);
            if end - start <= self.stretch_bytes {
                self.fast.find_iter(input).try_for_each(|found| visit(found.range()))?;
            } else {
                let nfa = nfa.get_or_insert_with(|| {
                    NFA::compiler().build_from_hir(&self.hir).expect("it compiled before")
                });
                let mut stepwise = Stepwise::new(nfa, text, budget);
                for found in Searcher::new(input).into_matches_iter(|input| stepwise.find(input)) {
                    visit(found.map_err(|_| OutOfTime)?.range())?;
                }
            }
            start = end + 1;
        }
        Ok(())
    }
}

/// The length of as many lines as fit in `most` bytes, and of one at least, without the last's end.
fn whole_lines(text: &[u8], most: usize) -> usize {
    if text.len() <= most {
        return text.len();
    }
    memrchr(b'\n', &text[..most]).or_else(|| memchr(b'\n', text)).unwrap_or(text.len())
}

/// How many characters and classes the regex has, with its counted repetitions written out.
fn positions(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Empty => 0,
        HirKind::Class(_) | HirKind::Look(_) => 1,
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Capture(capture) => positions(&capture.sub),
        HirKind::Repetition(repetition) => {
            let times = repetition.max.unwrap_or(repetition.min).max(1);
            positions(&repetition.sub).saturating_mul(times as usize)
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(positions).fold(0, usize::saturating_add)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::regex::line_pattern;
    use super::*;

    fn matches(regex: &TypedRegex, text: &str, budget: &Budget) -> Result<Vec<Range<usize>>> {
        let mut found = Vec::new();
        regex.find_all(text, budget, |range| {
            found.push(range);
            Ok(())
        })?;
        Ok(found)
    }

    #[test]
    fn stretches_of_any_size_find_what_the_library_does() {
        let parts = r"a b é . \w \b ^ $ [ab] a* b+? (a|ab) (ab|a)+ .{2,3} (|a) \s? |";
        let (parts, letters): (Vec<_>, _) =
            (parts.split(' ').collect(), ["a", "b", "é", " ", "\n"]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let source: String = (0..4).map(|_| parts[random.usize(..parts.len())]).collect();
            let text: String = (0..40).map(|_| letters[random.usize(..letters.len())]).collect();
            let regex = TypedRegex::new(line_pattern(&source, true).unwrap()).unwrap();
            let expected: Vec<_> = regex.fast.find_iter(&text).map(|found| found.range()).collect();
            let regex = TypedRegex { stretch_bytes: random.usize(..12), ..regex };
            let found = matches(&regex, &text, &Budget::default()).unwrap();
            assert_eq!(found, expected, "/{source}/ in {text:?}");
        }
    }

    #[test]
    fn a_search_is_stopped_within_a_long_line() {
        let regex = TypedRegex::new(line_pattern("x|a[ab]{300}c", true).unwrap()).unwrap();
        let (text, budget) = (format!("x{}x", "ab".repeat(100_000)), Budget::default());
        let mut found = 0;
        let outcome = regex.find_all(&text, &budget, |_| {
            found += 1;
            budget.cancel();
            Ok(())
        });
        assert!(outcome.is_err() && found == 1);
    }
}
