//! Ways to narrow a search, counted on its candidates, so that no file is opened.

use std::cmp::Reverse;

use concord_model::{Categories, FileSet, shared_folders};
use concord_store::File;
use itertools::Itertools;

use crate::file::FileExt;
use crate::index::Index;
use crate::query::Filter;

/// More candidates than this are sampled.
const SAMPLE: usize = 4000;
const CHOICES: usize = 6;

/// One way to narrow a search.
pub struct Facet {
    pub name: &'static str,
    /// Each filter as a query writes it, and about how many files it keeps.
    pub choices: Vec<(String, usize)>,
}

/// The facets of a search's `candidates`. A choice that would keep every file is left out.
pub fn facets(index: &Index, candidates: &FileSet) -> Vec<Facet> {
    let step = candidates.len().div_ceil(SAMPLE).max(1);
    let files = candidates.iter().step_by(step).map(|id| index.snapshot().file(id)).collect_vec();
    let depth =
        files.iter().map(|file| shared_folders(files[0].path, file.path)).min().unwrap_or(0);
    let folder = |file: &File| {
        let (end, _) = file.path.match_indices('/').nth(depth)?;
        Some(
            Filter::Path { pattern: format!("/{}", &file.path[..=end]), exact_case: false }
                .to_string(),
        )
    };
    let sorts = |file: &File| {
        let sort = |one: Categories| {
            format!("{}{}", if file.categories().contains(one) { "" } else { "-" }, Filter::Is(one))
        };
        [Categories::TEST, Categories::GENERATED].map(sort)
    };
    let facet = |name, filters: Vec<String>| {
        let counts =
            filters.into_iter().counts().into_iter().filter(|&(_, count)| count < files.len());
        let choices =
            counts.sorted_by_key(|(filter, count)| (Reverse(*count), filter.clone())).take(CHOICES);
        Facet { name, choices: choices.map(|(filter, count)| (filter, count * step)).collect() }
    };
    let facets = [
        facet(
            "Tree",
            files
                .iter()
                .map(|file| Filter::Tree(globset::escape(&file.tree.name)).to_string())
                .collect(),
        ),
        facet(
            "Language",
            files.iter().map(|file| Filter::Type(file.language()).to_string()).collect(),
        ),
        facet("Folder", files.iter().filter_map(folder).collect()),
        facet("Sort of file", files.iter().flat_map(sorts).collect()),
    ];
    facets.into_iter().filter(|facet| !facet.choices.is_empty()).collect()
}
