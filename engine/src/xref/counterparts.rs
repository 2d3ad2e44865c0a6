//! The same symbol in another tree, wherever it has moved to.

use std::cmp::Reverse;

use concord_languages::resolve::{Codebase, Decl, Lines};
use concord_model::{Budget, Categories, Flags, Kind, shared_tail};
use concord_store::Tree;
use itertools::Itertools;

use super::entity::Entity;
use super::identity::never_leaves_file;
use super::lookup::{named, with_id};
use super::overloads::overloads;
use crate::error::Result;
use crate::index::Index;
use crate::similarity::{ALIKE, Fingerprint, path_likeness};

/// The text of this many namesakes is compared, where the name does not settle which is meant.
const MOST_COMPARED: usize = 20;

/// What another tree has for a symbol.
#[derive(Clone)]
pub struct Counterpart {
    pub entity: Entity,
    /// It is in a file of another name, and was chosen for its text.
    pub is_guess: bool,
}

/// The symbol `id` in the first of `trees` that has it in the file that the id names, or else in the
/// first that has it at all.
pub fn origin<'a>(
    index: &Index,
    trees: impl IntoIterator<Item = &'a Tree>,
    id: &str,
    budget: &Budget,
) -> Result<Option<Entity>> {
    let mut moved = None;
    for tree in trees {
        match with_id(index, tree, id, budget)? {
            Some(entity) if entity.id == id => return Ok(Some(entity)),
            found => moved = moved.or(found),
        }
    }
    Ok(moved)
}

/// What `tree` has for `entity`.
pub fn counterpart(
    index: &Index,
    entity: &Entity,
    tree: &Tree,
    budget: &Budget,
) -> Result<Option<Counterpart>> {
    let certain = |entity| Counterpart { entity, is_guess: false };
    if tree.file_ids().contains(entity.first().file()) {
        return Ok(Some(certain(entity.clone())));
    }
    let found = with_id(index, tree, &entity.id, budget)?;
    let stays = |found: &Entity| {
        found.whole().decls.iter().any(|decl| index.file(decl.file()).path == entity.location.path)
    };
    let cannot_move = entity.first().is_local() || entity.kind == Kind::Namespace;
    if cannot_move || found.as_ref().is_some_and(stays) {
        return Ok(found.map(certain));
    }
    let Some(whole) = moved(index, entity.whole(), tree, budget)? else { return Ok(None) };
    if entity.whole.is_none() {
        return Ok(Some(whole));
    }
    let mut functions = overloads(index, &whole.entity, budget)?.into_iter();
    let same = functions.find(|function| function.overload_key() == entity.overload_key());
    Ok(same.map(|entity| Counterpart { entity, ..whole }))
}

/// The namesake in `tree` that `entity` became, given that its own file no longer has it.
fn moved(
    index: &Index,
    entity: &Entity,
    tree: &Tree,
    budget: &Budget,
) -> Result<Option<Counterpart>> {
    let (first, path) = (entity.first(), &entity.location.path);
    let is_test = |decl: &Decl| index.file(decl.file()).categories.contains(Categories::TEST);
    let namesakes = |tree| -> Result<Vec<Entity>> {
        let mut all = named(index, tree, &entity.qualified, budget)?;
        all.retain(|other| {
            let is_same_sort = is_test(other.first()) == is_test(first)
                || shared_tail(&other.location.path, path) > 1;
            (&other.qualified, other.first().family()) == (&entity.qualified, first.family())
                && is_same_sort
        });
        Ok(all)
    };
    let mut candidates = namesakes(tree)?;
    if candidates.is_empty() {
        return Ok(None);
    }
    let fellows = namesakes(index.snapshot().file(first.file()).tree)?;
    let is_private = first.flags.contains(Flags::FILE_LOCAL) || never_leaves_file(index, first);
    let is_sole = !is_private && fellows.len() <= 1 && candidates.len() == 1;
    // What stood beside it already is not what it became.
    let taken = fellows.iter().map(|fellow| &fellow.id).counts();
    candidates.retain(|candidate| !taken.contains_key(&candidate.id));
    candidates.sort_by_cached_key(|other| Reverse(path_likeness(&other.location.path, path)));
    if candidates.first().is_some_and(|it| is_sole || shared_tail(&it.location.path, path) > 0) {
        return Ok(Some(Counterpart { entity: candidates.swap_remove(0), is_guess: false }));
    }
    let fingerprint = |decl| text_of(index, decl, budget).map(|text| Fingerprint::of(&text));
    let (own, mut best) = (fingerprint(first)?, (ALIKE - 1, None));
    for candidate in candidates.iter().take(MOST_COMPARED) {
        let similarity = own.similarity(&fingerprint(candidate.first())?);
        if similarity > best.0 {
            best = (similarity, Some(candidate));
        }
    }
    Ok(best.1.map(|entity| Counterpart { entity: entity.clone(), is_guess: true }))
}

/// The whole lines of a declaration, with its body.
fn text_of(index: &Index, decl: &Decl, budget: &Budget) -> Result<String> {
    read(&mut Lines::new(index, decl.file()), decl, budget)
}

/// As [`text_of`], from the `lines` of its file.
pub fn read(lines: &mut Lines, decl: &Decl, budget: &Budget) -> Result<String> {
    // A local's lines are those of its scope.
    let numbers =
        if decl.is_local() { decl.line..=decl.line } else { decl.first_line..=decl.last_line };
    let mut text = String::new();
    for number in numbers {
        budget.check()?;
        text.extend([lines.get(number)?, "\n"]);
    }
    Ok(text)
}
