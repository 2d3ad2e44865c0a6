//! Ways to finish the last term of a query.

use concord_languages::Language;
use concord_model::words::{fold, word_start};
use concord_model::{Kind, Name, Role};
use concord_store::Tree;
use itertools::Itertools;
use serde::Serialize;
use strum::IntoEnumIterator;

use crate::error::Result;
use crate::index::Index;
use crate::query::Field;
use crate::suggest::{completions, find_files};

/// How many ways are offered.
const COMPLETIONS: usize = 8;

/// One way to finish a query.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Completion {
    /// What takes the place of the query's last term.
    pub term: String,
    /// What it is: a field, a value, a path, a symbol or a word.
    pub kind: &'static str,
}

/// The ways to finish the last term of `query` with what `trees` hold, best first.
pub fn complete(index: &Index, query: &str, trees: &[&Tree]) -> Result<Vec<Completion>> {
    let term = query.rsplit(' ').next().unwrap_or_default();
    let (field, value) = match term.trim_start_matches(['-', '(']).split_once(':') {
        Some((field, value)) if !value.starts_with(':') => (field, value),
        _ => ("", term),
    };
    let mut found = Vec::new();
    // `choice` takes the place of `typed`, with which the term ends.
    let mut offer = |typed: &str, choice: &str, kind| {
        found.push(Completion {
            term: format!("{}{choice}", &term[..term.len() - typed.len()]),
            kind,
        });
    };
    for choice in fixed_choices(index, field) {
        if !term.is_empty() && choice.starts_with(value) {
            offer(value, &choice, if field.is_empty() { "field" } else { "value" });
        }
    }
    let word = &value[word_start(value, value.len())..];
    let text_field = if field.is_empty() { Some(Field::Full) } else { field.parse().ok() };
    if field == "path" && !value.is_empty() {
        for file in find_files(index, value, trees, COMPLETIONS) {
            offer(value, file.path, "path");
        }
    } else if let Some(before) = value[..value.len() - word.len()].strip_suffix("::") {
        let scope = &before[word_start(before, before.len())..];
        for name in members(index, scope, word, trees)? {
            offer(word, &name, "symbol");
        }
    } else if let Some(field) = text_field.filter(|_| word.len() > 1) {
        for suggestion in completions(index, field, word, trees, COMPLETIONS)? {
            offer(word, &suggestion.word, if suggestion.is_defined { "symbol" } else { "word" });
        }
    }
    found.retain(|completion| completion.term != term);
    found.dedup_by(|a, b| a.term == b.term);
    found.truncate(COMPLETIONS);
    Ok(found)
}

/// What `scope` declares whose name starts with `prefix`, in one of its usual cases. Shortest first.
fn members(index: &Index, scope: &str, prefix: &str, trees: &[&Tree]) -> Result<Vec<Name>> {
    let (snapshot, folded) = (index.snapshot(), fold(prefix));
    let head = &prefix[..prefix.ceil_char_boundary(1)];
    let starts =
        [prefix.into(), prefix.to_uppercase(), head.to_uppercase() + &prefix[head.len()..]];
    let mut symbols = Vec::new();
    for start in starts.iter().filter(|start| !start.is_empty()).unique() {
        let found = snapshot
            .terms()
            .symbols_starting_with(start, |name| fold(name).starts_with(&folded))?;
        symbols.extend(found.into_iter().filter(|it| it.owner == scope && it.role != Role::Lookup));
    }
    symbols.sort_by_key(|symbol| (symbol.name.len(), symbol.name.clone()));
    let mut is_in_trees = vec![false; symbols.len()];
    snapshot.terms().for_each_blob(symbols.iter().map(|symbol| &symbol.postings), |at, blob| {
        let mut files = snapshot.holders_of_symbols(blob);
        is_in_trees[at] |=
            files.any(|file| trees.iter().any(|tree| tree.file_ids().contains(file)));
    })?;
    let names = symbols.into_iter().zip(is_in_trees).filter(|(_, is_in_trees)| *is_in_trees);
    Ok(names.map(|(symbol, _)| symbol.name).dedup().collect())
}

/// The values that `field` takes, if they are few. With no field, the fields themselves.
pub fn fixed_choices(index: &Index, field: &str) -> Vec<String> {
    let list = |words: &str| words.split(' ').map(String::from).collect();
    match field {
        "" => list("defs: refs: path: tree: type: kind: hist: in: is: case:"),
        "tree" => index.snapshot().trees().iter().map(|tree| tree.name.clone()).collect(),
        "type" => Language::names().into_iter().map(String::from).collect(),
        "kind" => Kind::iter().map(|kind| kind.to_string()).collect(),
        "in" => list("code comment string"),
        "is" => list("test generated vendored"),
        "case" => list("yes no"),
        _ => Vec::new(),
    }
}
