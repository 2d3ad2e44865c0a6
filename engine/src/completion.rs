//! Ways to finish the last term of a query.

use concord_languages::Language;
use concord_model::Kind;
use concord_model::words::word_start;
use concord_store::Tree;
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

/// The values that `field` takes, if they are few. With no field, the fields themselves.
fn fixed_choices(index: &Index, field: &str) -> Vec<String> {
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
