//! Which reading of a query was likely meant, and other queries to try when one finds nothing.

use std::time::Duration;

use concord_languages::resolve::Codebase;
use concord_model::words::{is_word, words};
use concord_store::Tree;
use itertools::Itertools;

use crate::browse::trees_named;
use crate::completion::fixed_choices;
use crate::error::Result;
use crate::index::Index;
use crate::paste::leads;
use crate::query::tokens::{FIELDS, spans};
use crate::query::{Field, Query};
use crate::search::{Fold, Options, Rows};
use crate::suggest::spellings_near;
use crate::typed::{Reading, Typed};

/// How many other spellings of a word are tried.
const SPELLINGS: usize = 3;
/// Only the first terms of a query are changed, and only the last words of a term.
const MOST_TERMS: usize = 6;
const MOST_WORDS: usize = 3;
const MOST_HINTS: usize = 5;
/// How long one try may take, and how long all may.
const TRY_TIME: Duration = Duration::from_millis(300);
const TRYING_TIME: Duration = Duration::from_secs(1);

/// What other search tools call our fields.
const OTHER_FIELDS: [(&str, &str); 7] = [
    ("file", "path"),
    ("lang", "type"),
    ("language", "type"),
    ("project", "tree"),
    ("repo", "tree"),
    ("sym", "defs"),
    ("symbol", "defs"),
];

/// Whether `query` is seen to find something within `time`.
fn finds_within(index: &Index, query: Result<Query>, options: &Options, time: Duration) -> bool {
    let deadline = options.deadline.within(time);
    let options = Options { deadline, lines: 0, fold: Fold::Off, ..options.clone() };
    let first =
        || Rows::new(index, &query?, &options, &trees_named(index, &options.trees)?)?.skip_row();
    first().unwrap_or(false)
}

/// Whether the query `text` is quickly seen to find something.
pub fn finds(index: &Index, text: &str, options: &Options) -> bool {
    let typed = Typed::new(text);
    let reading = if typed.only_excludes() { Reading::Text } else { Reading::Terms };
    finds_within(index, typed.query(reading), options, TRY_TIME)
}

/// As text if some line holds it so, or if the other reading would list nearly every file.
pub fn likely_reading(index: &Index, typed: &Typed, options: &Options) -> Reading {
    let is_held = || finds_within(index, typed.query(Reading::Text), options, TRYING_TIME);
    let is_text = typed.is_ambiguous() && (typed.only_excludes() || is_held());
    if is_text { Reading::Text } else { Reading::Terms }
}

/// Whether `typed` is more than words, and some line holds it just as it is.
pub fn is_likely_code(index: &Index, typed: &Typed, options: &Options) -> bool {
    typed.looks_like_code() && finds_within(index, typed.query(Reading::Text), options, TRY_TIME)
}

/// Queries that differ from `query` in one term, and that do find something. Likeliest first.
pub fn hints(index: &Index, query: &str, options: &Options) -> Result<Vec<String>> {
    let options = Options { deadline: options.deadline.within(TRYING_TIME), ..options.clone() };
    let (trees, spans) = (trees_named(index, &options.trees)?, spans(query));
    let (mut corrected, mut loosened) = (Vec::new(), Vec::new());
    for span in spans.iter().take(MOST_TERMS) {
        let (before, term, after) =
            (&query[..span.start], &query[span.clone()], &query[span.end..]);
        let core = term.trim_start_matches('(');
        let core = if core.contains('(') { core } else { core.trim_end_matches(')') };
        let with = |other: String| format!("{before}{}{after}", term.replacen(core, &other, 1));
        let is_absent = !finds(index, core, &options);
        if is_absent && !options.deadline.has_passed() {
            corrected.extend(corrections(index, core, &trees)?.into_iter().map(with));
        }
        loosened.extend(looser(core).into_iter().map(with));
        if spans.len() > 1 && !term.contains(['(', ')']) {
            loosened.push(format!("{}{after}", before.trim_end()).trim().into());
        }
    }
    // Filters alone would list files, whatever they hold.
    let seeks_as_much =
        |hint: &String| !Typed::new(hint).text.is_empty() || Typed::new(query).text.is_empty();
    // Without a field, two spellings that differ in case find the same.
    let meaning = |hint: &String| {
        if ["defs:", "refs:", "case:", "tree:"].iter().any(|field| hint.contains(field)) {
            hint.clone()
        } else {
            hint.to_lowercase()
        }
    };
    let all = corrected.into_iter().chain(loosened).unique_by(meaning).filter(seeks_as_much);
    let is_place = |hint: &str| {
        let found = || leads(index, hint, &trees, &options.deadline);
        !hint.contains(' ') && found().is_ok_and(|found| !found.leads.is_empty())
    };
    let leads_on =
        |hint: &String| hint != query && (finds(index, hint, &options) || is_place(hint));
    Ok(all.filter(leads_on).take(MOST_HINTS).collect())
}

/// The field of a term, if it has what looks like one, and its value.
fn split_field(term: &str) -> (Option<&str>, &str) {
    match term.split_once(':') {
        Some((field, value)) if is_word(field) && !value.starts_with(':') => (Some(field), value),
        _ => (None, term),
    }
}

/// What `term` may be a slip for.
fn corrections(index: &Index, term: &str, trees: &[&Tree]) -> Result<Vec<String>> {
    let (field, value) = split_field(term);
    let values = match field {
        Some(field) if !FIELDS.contains(&field) => {
            let known = OTHER_FIELDS.iter().find(|(other, _)| *other == field);
            let near = nearest(field, FIELDS.map(String::from).into());
            let fields = known.map(|(_, own)| own.to_string()).into_iter().chain(near);
            return Ok(fields.map(|field| format!("{field}:{value}")).collect());
        }
        Some("path") => respelled(index, value, trees)?,
        Some(field) if field.parse::<Field>().is_err() => {
            nearest(value, fixed_choices(index, field))
        }
        _ => as_regex(value).into_iter().chain(respelled(index, value, trees)?).collect(),
    };
    let prefix = &term[..term.len() - value.len()];
    Ok(values.into_iter().map(|value| format!("{prefix}{value}")).collect())
}

/// Those of `known` that are most like `typed`.
fn nearest(typed: &str, known: Vec<String>) -> Vec<String> {
    let typed = typed.to_lowercase();
    let distance = |other: &String| match other.to_lowercase() {
        other if other.contains(&typed) || typed.starts_with(&other) => 1,
        other => strsim::osa_distance(&other, &typed),
    };
    let near = known.into_iter().filter(|other| distance(other) <= 2);
    near.k_smallest_by_key(SPELLINGS, distance).collect()
}

/// A regex that has lost a slash, or never had any, with both.
fn as_regex(value: &str) -> Option<String> {
    let inside = value.trim_matches('/');
    let is_regex = inside != value || value.contains(['\\', '[', '|', '^', '$', '+', '*']);
    is_regex.then(|| format!("/{inside}/"))
}

/// `value` with one of its words spelled as the index has it.
fn respelled(index: &Index, value: &str, trees: &[&Tree]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    if let Some((scopes, name)) = value.rsplit_once("::") {
        let scope = scopes.rsplit("::").next().unwrap_or(scopes);
        let owners = index.owners(name)?.into_iter().unique().filter(|it| !it.is_empty());
        let near = nearest(scope, owners.map(String::from).collect());
        all.extend(near.iter().map(|owner| format!("{owner}::{name}")));
    }
    for word in words(value).collect_vec().into_iter().rev().take(MOST_WORDS) {
        // Few of a name's spellings may be in the scope that is written before it.
        let most = if is_word(value) { SPELLINGS } else { 3 * SPELLINGS };
        let mut near = spellings_near(index, &value[word.clone()], trees, most)?;
        let (before, after) = (&value[..word.start], &value[word.end..]);
        if let Some(scopes) = before.strip_suffix("::") {
            let is_member = |name: &str| {
                index.owners(name).is_ok_and(|all| {
                    all.iter().any(|owner| !owner.is_empty() && scopes.ends_with(&owner[..]))
                })
            };
            near.sort_by_cached_key(|other| !is_member(&other.word));
        }
        all.extend(near.iter().map(|other| format!("{before}{}{after}", other.word)));
    }
    Ok(all)
}

/// Terms that find all that `term` does, and more.
fn looser(term: &str) -> Vec<String> {
    let (field, value) = split_field(term);
    if field.is_some_and(|field| field.parse::<Field>().is_err()) {
        return Vec::new();
    }
    let bare = value.rsplit_once("::").map(|(_, name)| term.replacen(value, name, 1));
    let inside_words = is_word(value).then(|| format!("\"{value}\""));
    bare.into_iter().chain(field.map(|_| value.into())).chain(inside_words).collect()
}
