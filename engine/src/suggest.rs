//! Words and paths from the index: to complete what is being typed, and to mend what found nothing.

use std::cmp::Reverse;

use concord_languages::Language;
use concord_model::words::fold;
use concord_model::{Categories, FileId, Name, Occurrence, Symbol};
use concord_store::{File, Fragment, Placement, Tree, Word};
use itertools::Itertools;

use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::query::Field;

/// Of the words that start alike, this many are weighed.
const WEIGHED_WORDS: usize = 3000;

/// A word that the index holds.
pub struct Suggestion<'a> {
    pub word: String,
    pub is_defined: bool,
    /// How many files of `trees` have it.
    pub files: usize,
    pub trees: Vec<&'a Tree>,
}

/// The words that start with `prefix`. Defined names come first, and then the commonest.
pub fn completions<'a>(
    index: &Index,
    field: Field,
    prefix: &str,
    trees: &[&'a Tree],
    most: usize,
) -> Result<Vec<Suggestion<'a>>> {
    let mut words = index.snapshot().terms().first_words(&fold(prefix), WEIGHED_WORDS)?;
    let least = match field {
        Field::Full => Occurrence::Prose,
        Field::Refs => Occurrence::Reference,
        Field::Defs => Occurrence::Definition,
    };
    words.retain(|word| word.occurrence >= least);
    suggestions(index, words, trees, most)
}

/// The words that differ from `word` only in case, or else by an edit or two.
pub fn spellings_near<'a>(
    index: &Index,
    word: &str,
    trees: &[&'a Tree],
    most: usize,
) -> Result<Vec<Suggestion<'a>>> {
    let (folded, edits) = (fold(word), 1 + usize::from(word.len() > 7));
    let is_near = |other: &str| {
        other.len().abs_diff(folded.len()) <= edits && strsim::osa_distance(other, &folded) <= edits
    };
    // A slip leaves one half of the word as it was.
    let (head, tail) = folded.split_at(folded.floor_char_boundary(folded.len() / 2));
    let mut words = Vec::new();
    for half in [head, tail].into_iter().filter(|half| half.len() > 1) {
        let fragment = Fragment { placement: Placement::Anywhere, text: half.into() };
        words.extend(
            index.snapshot().terms().words(&fragment, is_near, WEIGHED_WORDS)?.unwrap_or_default(),
        );
    }
    words.retain(|other| other.spelling != word);
    let mut near = suggestions(index, words, trees, 10 * most)?;
    near.sort_by_key(|other| strsim::osa_distance(&fold(&other.word), &folded));
    near.truncate(most);
    Ok(near)
}

fn suggestions<'a>(
    index: &Index,
    words: Vec<Word>,
    trees: &[&'a Tree],
    most: usize,
) -> Result<Vec<Suggestion<'a>>> {
    let snapshot = index.snapshot();
    let is_defined =
        |uses: &[Word]| uses.iter().any(|word| word.occurrence == Occurrence::Definition);
    let weight = |uses: &Vec<Word>| {
        let blobs: usize = uses.iter().map(|word| word.postings.blob_count()).sum();
        (Reverse(is_defined(uses)), Reverse(blobs), uses[0].spelling.clone())
    };
    let suggestion = |uses: Vec<Word>| {
        let mut blobs = snapshot.no_blobs();
        uses.iter().try_for_each(|word| snapshot.terms().add_blobs(&word.postings, &mut blobs))?;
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
    let spellings = words.into_iter().into_group_map_by(|word| word.spelling.clone()).into_values();
    spellings
        .sorted_by_cached_key(weight)
        .map(suggestion)
        .filter_ok(|suggestion| suggestion.files > 0)
        .take(most)
        .collect()
}

/// The files whose paths hold the letters of `text` in order, best first.
pub fn find_files<'a>(index: &'a Index, text: &str, trees: &[&Tree], most: usize) -> Vec<File<'a>> {
    let wanted = text.to_ascii_lowercase().replace(' ', "");
    let holds = |path: &str| {
        let mut bytes = path.bytes();
        wanted.bytes().all(|wanted| bytes.any(|byte| byte.to_ascii_lowercase() == wanted))
    };
    let rank = |file: File| {
        let (name, path) = (file.name().to_ascii_lowercase(), file.path.to_ascii_lowercase());
        FileRank {
            starts_name: Reverse(name.starts_with(&wanted)),
            is_part_of_path: Reverse(path.contains(&wanted)),
            is_within_name: Reverse(holds(&name)),
            is_test: file.categories().contains(Categories::TEST),
            name_length: name.len(),
            path_length: path.len(),
            file: file.id,
        }
    };
    let files = trees.iter().flat_map(|tree| tree.file_ids().iter());
    let found = files.map(|id| index.snapshot().file(id)).filter(|file| holds(file.path));
    found.map(rank).k_smallest(most).map(|rank| index.snapshot().file(rank.file)).collect()
}

/// How well a path fits the letters typed. The least is first, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FileRank {
    starts_name: Reverse<bool>,
    is_part_of_path: Reverse<bool>,
    is_within_name: Reverse<bool>,
    is_test: bool,
    name_length: usize,
    path_length: usize,
    file: FileId,
}

/// The plain name of some function in ordinary code of `language`'s family, to use in examples.
pub fn sample_function(index: &Index, language: Language) -> Result<Option<Name>> {
    const FILES_TRIED: usize = 50;
    let is_ordinary = |file: &File| {
        file.symbol_count() > 0
            && file.language().profile().family == language.profile().family
            && file.categories().is_empty()
    };
    let is_plain_function = |symbol: &&Symbol| {
        let is_plain =
            symbol.name.len() > 5 && symbol.name.bytes().all(|byte| byte.is_ascii_alphabetic());
        symbol.kind.is_function() && symbol.is_definition() && is_plain
    };
    let files = index.snapshot().file_ids().iter().map(|id| index.snapshot().file(id));
    for file in files.filter(is_ordinary).take(FILES_TRIED) {
        if let Some(function) = index.table(file)?.outline().find(is_plain_function) {
            return Ok(Some(function.name.clone()));
        }
    }
    Ok(None)
}
