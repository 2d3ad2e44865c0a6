//! Orders the candidates of a search, without opening any.

use std::cmp::Reverse;

use concord_model::{BlobSet, Categories, FileId, FileSet};
use itertools::Itertools;

use super::plan::Plan;
use super::program::Program;
use crate::error::Result;
use crate::index::Index;
use crate::matching::Candidates;
use crate::popularity::{self, prominence};

/// Definitions are weighed in this many families: those with the most candidates.
const WEIGHED_FAMILIES: usize = 4;

/// The candidates, best first: definitions, then the case that was typed, then ordinary code before
/// generated and vendored files, and those before tests. Definitions go by how much they are used.
/// Ties go by family, newest version and path.
pub fn ranked(
    index: &Index,
    program: &Program,
    plan: &Plan,
) -> Result<impl Iterator<Item = FileId> + use<>> {
    let snapshot = index.snapshot();
    let union = |set: fn(&Candidates) -> BlobSet| {
        let shown = plan.terms.iter().zip(&program.terms).filter(|(_, term)| term.is_shown);
        let blobs = shown.fold(snapshot.no_blobs(), |all, (term, _)| &all | &set(term));
        let mut files = snapshot.files_of(&blobs);
        files.extend(snapshot.linked_files(&blobs));
        files
    };
    let other_case = union(|term| &term.maybe - &term.as_typed);
    let all = &plan.bounds.maybe;
    let mut by_hits = [
        &union(|term| term.defining_as_typed.clone()) & all,
        union(|term| term.defining.clone()),
        all - &other_case,
        all.clone(),
    ];
    // Beside a real definition, those in tests are stand-ins.
    let tests = snapshot.files_with(Categories::TEST);
    if !by_hits[0].is_subset(&tests) {
        by_hits[..2].iter_mut().for_each(|files| *files -= &tests);
    }
    let put_off = [snapshot.files_with(Categories::all()), tests, snapshot.no_files()];
    let favourites = most_used(index, program, &by_hits[0], all)?;
    let mut rest = all.clone();
    let trees = snapshot.ranked_trees().iter().map(|tree| tree.file_ids()).collect_vec();
    Ok((0..by_hits.len() * put_off.len()).flat_map(move |tier| {
        let mut files = &rest - &put_off[tier % put_off.len()];
        files &= &by_hits[tier / put_off.len()];
        rest -= &files;
        let first = favourites.iter().copied().filter(|&file| files.contains(file)).collect_vec();
        first.iter().for_each(|&file| files.remove(file));
        first.into_iter().chain(files.into_ids_in(trees.clone()))
    }))
}

/// Those of `defining` that are in the first version of their family that has any, most used first.
/// The other versions mostly fold into their rows.
fn most_used(
    index: &Index,
    program: &Program,
    defining: &FileSet,
    candidates: &FileSet,
) -> Result<Vec<FileId>> {
    let leaders = (index.snapshot().ranked_trees().into_iter())
        .filter(|tree| defining.count_in(tree.file_ids()) > 0)
        .unique_by(|tree| &tree.standing.family)
        .k_largest_by_key(WEIGHED_FAMILIES, |tree| candidates.count_in(tree.file_ids()))
        .collect_vec();
    if leaders.iter().map(|tree| defining.count_in(tree.file_ids())).sum::<usize>() < 2 {
        return Ok(Vec::new());
    }
    let mut weighed = Vec::new();
    for (tree, name) in leaders.iter().cartesian_product(program.names()) {
        let definitions = popularity::of_name(index, tree, &name)?;
        let own = definitions.iter().filter(|one| defining.contains(one.file));
        let rank = tree.standing.rank;
        weighed.extend(own.map(|one| (Reverse(one.files), prominence(one.kind), rank, one.file)));
    }
    Ok(weighed.into_iter().sorted().map(|(.., file)| file).unique().collect())
}
