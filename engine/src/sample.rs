//! Real names from the index, for examples that find something.

use concord_languages::Linkage;
use concord_model::{Name, Symbol};
use concord_store::File;
use itertools::Itertools;

use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;

/// This many files are looked at, spread evenly over a tree, and this many functions of each.
const FILES: usize = 24;
const FUNCTIONS: usize = 8;

/// A function that some file defines.
pub struct Sample<'a> {
    pub name: Name,
    /// With the scope that is written around it, if there is one.
    pub qualified: String,
    pub file: File<'a>,
    pub line: u32,
}

/// Functions of the largest tree with plain names of a few words, the most used first.
pub fn samples(index: &Index) -> Result<Vec<Sample<'_>>> {
    let snapshot = index.snapshot();
    let leaders = snapshot.ranked_trees().into_iter().unique_by(|tree| &tree.standing.family);
    let tree = leaders.max_by_key(|tree| tree.file_ids().len());
    let files =
        tree.into_iter().flat_map(|tree| tree.file_ids().iter()).map(|id| snapshot.file(id));
    let files = files.filter(|file| file.symbol_count() > 0).min_set_by_key(|file| {
        (file.categories().bits(), file.language().profile().linkage != Linkage::Headers)
    });
    let is_plain = |symbol: &&Symbol| {
        let is_plain = symbol.name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        let has_words = symbol.name.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        symbol.kind.is_function()
            && symbol.is_definition()
            && is_plain
            && symbol.name.starts_with(char::is_lowercase)
            && has_words
            && symbol.name.len() > 6
    };
    let mut samples = Vec::new();
    for &file in files.iter().step_by(files.len().div_ceil(FILES).max(1)) {
        let table = index.table(file)?;
        samples.extend(table.outline().filter(is_plain).take(FUNCTIONS).map(|function| {
            let whole = table.qualified_name(function);
            let qualified = whole.rsplit("::").take(2).collect_vec().iter().rev().join("::");
            Sample { name: function.name.clone(), qualified, file, line: function.line }
        }));
    }
    let found =
        snapshot.terms().whole_words(&samples.iter().map(|it| &it.name[..]).collect_vec())?;
    let blobs = found
        .iter()
        .map(|words| -> usize { words.iter().map(|word| word.postings.blob_count()).sum() });
    let ranked =
        samples.into_iter().zip(blobs).sorted_by_key(|(_, blobs)| std::cmp::Reverse(*blobs));
    Ok(ranked.map(|(sample, _)| sample).unique_by(|sample| sample.name.clone()).collect())
}
