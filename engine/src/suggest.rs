//! Words and paths from the index: to complete what is being typed, and to mend what found nothing.

use std::cmp::Reverse;
use std::iter::repeat;

use concord_model::words::{fold, fold_char};
use concord_model::{BlobSet, Categories, FileId, Occurrence};
use concord_store::{File, Fragment, Placement, Tree, Word, WordQuery};
use itertools::Itertools;

use crate::error::Result;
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
    let halves = [head, tail].into_iter().filter(|half| half.len() > 1);
    let halves = halves
        .map(|half| Fragment { placement: Placement::Anywhere, text: half.into() })
        .collect_vec();
    let query = |fragment| WordQuery { fragment, wanted: &is_near, limit: WEIGHED_WORDS };
    let found = index.snapshot().terms().words(&halves.iter().map(query).collect_vec())?;
    let mut words = found.into_iter().flatten().flatten().collect_vec();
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
    let suggestion = |uses: &[Word], blobs: &BlobSet| {
        let files = snapshot.files_of(blobs);
        let count = |tree: &Tree| files.count_in(tree.file_ids());
        let trees = trees.iter().copied().filter(|tree| count(tree) > 0).collect_vec();
        Suggestion {
            word: uses[0].spelling.to_string(),
            is_defined: is_defined(uses),
            files: trees.iter().map(|tree| count(tree)).sum(),
            trees,
        }
    };
    let spellings = words.into_iter().into_group_map_by(|word| word.spelling.clone()).into_values();
    let mut found = Vec::new();
    // The best may be in none of `trees`, so more are read until there are enough.
    for batch in spellings.sorted_by_cached_key(weight).collect_vec().chunks(most.max(1)) {
        let lists = batch.iter().enumerate().flat_map(|(at, uses)| repeat(at).zip(uses));
        let (spelling_of, words): (Vec<_>, Vec<_>) = lists.unzip();
        let mut blobs = vec![snapshot.no_blobs(); batch.len()];
        snapshot.terms().for_each_blob(words.iter().map(|word| &word.postings), |list, blob| {
            blobs[spelling_of[list]].insert(blob);
        })?;
        let all = batch.iter().zip(&blobs).map(|(uses, blobs)| suggestion(uses, blobs));
        found.extend(all.filter(|suggestion| suggestion.files > 0));
        if found.len() >= most {
            break;
        }
    }
    found.truncate(most);
    Ok(found)
}

/// The files whose paths hold the letters of `text` in order, best first.
pub fn find_files<'a>(index: &'a Index, text: &str, trees: &[&Tree], most: usize) -> Vec<File<'a>> {
    let wanted = fold(text).replace(' ', "");
    let holds = |path: &str| {
        if !path.is_ascii() {
            let mut chars = path.chars().map(fold_char);
            return wanted.chars().all(|wanted| chars.contains(&wanted));
        }
        let mut bytes = path.bytes();
        wanted.bytes().all(|wanted| bytes.any(|byte| byte.to_ascii_lowercase() == wanted))
    };
    let rank = |file: File| {
        let (name, path) = (fold(file.name()), fold(file.path));
        FileRank {
            starts_name: Reverse(name.starts_with(&wanted)),
            is_part_of_path: Reverse(path.contains(&wanted)),
            is_within_name: Reverse(holds(&name)),
            is_test: file.categories().contains(Categories::TEST),
            name_length: name.len(),
            path_length: path.len(),
            tree: file.tree.standing.rank,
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
    tree: usize,
    file: FileId,
}
