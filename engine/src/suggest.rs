//! Words and paths from the index: to complete what is being typed, and to mend what found nothing.

use std::cmp::Reverse;

use concord_model::words::fold;
use concord_model::{Occurrence, Traits};
use concord_store::{File, Fragment, Placement, Tree, Word};
use itertools::Itertools;

use crate::engine::Engine;
use crate::error::Result;
use crate::query::Field;

/// Of the words that start alike, this many are weighed.
const WEIGHED_WORDS: usize = 3000;

pub struct Suggestion<'a> {
    pub word: String,
    pub is_defined: bool,
    /// How many files of `trees` have it.
    pub files: usize,
    pub trees: Vec<&'a Tree>,
}

impl Engine {
    /// Defined names come first, and then the commonest.
    pub fn completions<'a>(
        &self,
        field: Field,
        prefix: &str,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        let mut words = self.snapshot().terms().first_words(&fold(prefix), WEIGHED_WORDS)?;
        let least =
            [Occurrence::Prose, Occurrence::Definition, Occurrence::Reference][field as usize];
        words.retain(|word| word.occurrence >= least);
        self.suggestions(words, trees, most)
    }

    /// The words that differ from `word` only in case, or else by an edit or two.
    pub fn spellings_near<'a>(
        &self,
        word: &str,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        let (folded, edits) = (fold(word), 1 + usize::from(word.len() > 7));
        let is_near = |other: &str| {
            other.len().abs_diff(folded.len()) <= edits
                && strsim::osa_distance(other, &folded) <= edits
        };
        // A slip leaves one half of the word as it was.
        let (head, tail) = folded.split_at(folded.floor_char_boundary(folded.len() / 2));
        let mut words = Vec::new();
        for half in [head, tail].into_iter().filter(|half| half.len() > 1) {
            let fragment = Fragment { placement: Placement::Anywhere, text: half.into() };
            words.extend(
                self.snapshot()
                    .terms()
                    .words(&fragment, is_near, WEIGHED_WORDS)?
                    .unwrap_or_default(),
            );
        }
        words.retain(|other| other.spelling != word);
        let mut near = self.suggestions(words, trees, 10 * most)?;
        near.sort_by_key(|other| strsim::osa_distance(&fold(&other.word), &folded));
        near.truncate(most);
        Ok(near)
    }

    fn suggestions<'a>(
        &self,
        words: Vec<Word>,
        trees: &[&'a Tree],
        most: usize,
    ) -> Result<Vec<Suggestion<'a>>> {
        let snapshot = self.snapshot();
        let is_defined =
            |uses: &[Word]| uses.iter().any(|word| word.occurrence == Occurrence::Definition);
        let weight = |uses: &Vec<Word>| {
            (
                !is_defined(uses),
                Reverse(uses.iter().map(|word| word.postings.blob_count()).sum::<usize>()),
                uses[0].spelling.clone(),
            )
        };
        let suggestion = |uses: Vec<Word>| {
            let mut blobs = snapshot.no_blobs();
            uses.iter()
                .try_for_each(|word| snapshot.terms().add_blobs(&word.postings, &mut blobs))?;
            let files = snapshot.files_of(&blobs);
            let count = |tree: &Tree| files.count_in(tree.file_ids());
            let trees = trees.iter().copied().filter(|tree| count(tree) > 0).collect_vec();
            Ok(Suggestion {
                word: uses[0].spelling.to_string(),
                is_defined: is_defined(&uses),
                files: trees.iter().map(|tree| count(tree)).sum(),
                trees,
            })
        };
        let spellings =
            words.into_iter().into_group_map_by(|word| word.spelling.clone()).into_values();
        spellings
            .sorted_by_cached_key(weight)
            .map(suggestion)
            .filter_ok(|suggestion| suggestion.files > 0)
            .take(most)
            .collect()
    }

    /// The files whose paths hold the letters of `text` in order, best first.
    pub fn find_files(&self, text: &str, trees: &[&Tree], most: usize) -> Vec<File<'_>> {
        let wanted = text.to_ascii_lowercase().replace(' ', "");
        let holds = |path: &str| {
            let mut bytes = path.bytes();
            wanted.bytes().all(|wanted| bytes.any(|byte| byte.to_ascii_lowercase() == wanted))
        };
        let rank = |file: &File| {
            let (name, path) = (file.name().to_ascii_lowercase(), file.path.to_ascii_lowercase());
            let closeness = [name.starts_with(&wanted), path.contains(&wanted), holds(&name)]
                .map(|is_close| !is_close);
            (closeness, file.traits().contains(Traits::TEST), name.len(), path.len(), file.id)
        };
        let files = trees
            .iter()
            .flat_map(|tree| tree.file_ids().iter())
            .map(|id| self.snapshot().file(id))
            .filter(|file| holds(file.path));
        files
            .map(|file| rank(&file))
            .k_smallest(most)
            .map(|(.., id)| self.snapshot().file(id))
            .collect()
    }
}
