//! Ways to narrow a search, counted on the files that it is known to match.

use std::cmp::Reverse;

use concord_languages::Language;
use concord_model::{Categories, FileSet, shared_folders};
use concord_store::{ListEntry, Tree};
use itertools::Itertools;

use super::filter::FilterMatcher;
use super::options::Options;
use crate::error::Result;
use crate::file::FileExt;
use crate::index::Index;
use crate::query::Filter;

/// A facet has no more choices than this.
const CHOICES: usize = 8;

/// One way to narrow a search.
pub struct Facet {
    pub name: &'static str,
    pub choices: Vec<FacetChoice>,
}

/// One filter that a facet offers.
pub struct FacetChoice {
    /// What a reader calls the files that it keeps.
    pub label: String,
    /// As a query writes it.
    pub filter: String,
    /// How many of the files it keeps.
    pub files: usize,
}

/// The facets of `files`. A choice that would keep all of them, or none, is left out.
pub fn facets(index: &Index, files: &FileSet) -> Result<Vec<Facet>> {
    let total = files.len();
    let facet = |(name, mut choices): (_, Vec<FacetChoice>)| {
        choices.retain(|choice| (1..total).contains(&choice.files));
        choices.truncate(CHOICES);
        Facet { name, choices }
    };
    let largest_first = |mut choices: Vec<FacetChoice>| {
        choices.sort_by_key(|choice| Reverse(choice.files));
        choices
    };
    let all = [
        ("Tree", largest_first(trees(index, files))),
        ("Language", largest_first(languages(index, files))),
        ("Folder", largest_first(folders(index, files)?)),
        ("Kind of file", categories(index, files)),
    ];
    Ok(all.into_iter().map(facet).filter(|facet| !facet.choices.is_empty()).collect())
}

fn trees(index: &Index, files: &FileSet) -> Vec<FacetChoice> {
    let choice = |tree: &Tree| FacetChoice {
        label: tree.name.clone(),
        filter: Filter::Tree(globset::escape(&tree.name)).to_string(),
        files: files.count_in(tree.file_ids()),
    };
    index.snapshot().ranked_trees().into_iter().map(choice).collect()
}

fn languages(index: &Index, files: &FileSet) -> Vec<FacetChoice> {
    let counts = files.iter().map(|id| index.snapshot().file(id).language().name()).counts();
    let choice = |name: &str| {
        let named = Language::all_named(name).collect_vec();
        let names = named.iter().map(|language| language.name()).unique();
        FacetChoice {
            label: named[0].title().into(),
            filter: format!("type:{name}"),
            files: names.filter_map(|name| counts.get(name)).sum(),
        }
    };
    counts.keys().copied().sorted().map(choice).collect()
}

/// The folders just below those that all the files share.
fn folders(index: &Index, files: &FileSet) -> Result<Vec<FacetChoice>> {
    let snapshot = index.snapshot();
    let paths = files.iter().map(|id| snapshot.file(id).path);
    let Some((first, last)) = paths.minmax().into_option() else { return Ok(Vec::new()) };
    let shared = first.split_inclusive('/').take(shared_folders(first, last)).collect::<String>();
    let trees = snapshot.trees().iter().filter(|tree| files.count_in(tree.file_ids()) > 0);
    let below =
        trees.flat_map(|tree| snapshot.list(tree, &shared)).filter_map(|entry| match entry {
            ListEntry::Folder { name, files: all } => Some((name, files.count_in(all))),
            ListEntry::File(_) => None,
        });
    let largest = below.into_grouping_map().sum().into_iter().filter(|&(_, count)| count > 0);
    let largest = largest.k_smallest_by_key(CHOICES, |&(name, count)| (Reverse(count), name));
    // The filter may also keep a folder that is deeper in another tree, so it does its own counting.
    let choice = |(name, _)| {
        let filter = Filter::Path { pattern: format!("/{shared}{name}/"), exact_case: false };
        let matcher = FilterMatcher::new(&filter, index, &Options::default())?;
        let files = matcher.among(snapshot, files).len();
        Ok(FacetChoice { label: format!("{shared}{name}/"), filter: filter.to_string(), files })
    };
    // A path with these would be read as a glob.
    largest
        .filter(|(name, _)| !format!("{shared}{name}").contains(['*', '?']))
        .map(choice)
        .collect()
}

fn categories(index: &Index, files: &FileSet) -> Vec<FacetChoice> {
    let labels = [
        (Categories::TEST, "Tests", "No tests"),
        (Categories::GENERATED, "Generated files", "No generated files"),
        (Categories::VENDORED, "Third-party code", "No third-party code"),
    ];
    let choices = |(category, only, without): (_, &str, &str)| {
        let (filter, count) =
            (Filter::Is(category), (files & &index.snapshot().files_with(category)).len());
        let rest = files.len() - count;
        [
            FacetChoice { label: only.into(), filter: filter.to_string(), files: count },
            FacetChoice { label: without.into(), filter: format!("-{filter}"), files: rest },
        ]
    };
    labels.into_iter().flat_map(choices).collect()
}
