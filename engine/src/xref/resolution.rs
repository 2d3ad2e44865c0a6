//! What the name at a place means, and where a click on it leads.

use concord_languages::resolve::{Codebase, Decl, Lines, Meaning, word_at};
use concord_model::{Basis, Budget, FileId, Place};
use itertools::Itertools;

use super::entity::Entity;
use super::identity::entity_of;
use super::sites::Location;
use crate::error::Result;
use crate::index::Index;

/// The symbols that the name at some place may mean.
pub struct Resolution {
    /// Likeliest first.
    pub entities: Vec<Entity>,
    /// What the first rests on.
    pub basis: Basis,
    /// The place is one of the first's own definitions.
    pub is_definition: bool,
    /// The definitions of the first that can be meant, or else its declarations.
    pub(crate) targets: Vec<Decl>,
}

/// Where a click on a name leads.
pub enum Jump {
    /// To the one definition that can be meant.
    Definition(Location),
    /// To an overview of the symbol: several definitions can be meant, or the click was on one.
    Symbol(Box<Entity>),
    /// To a choice among guesses, likeliest first. There may be none.
    Guesses { name: String, entities: Vec<Entity> },
}

/// The meaning of the name at each of `places`, which are in order.
pub(super) fn meanings(
    index: &Index,
    file: FileId,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>> {
    if places.is_empty() {
        return Ok(Vec::new());
    }
    Ok(index.language(file).resolve(index, index.file(file), places, budget)?)
}

/// The symbols that the name at `place` may mean.
pub fn resolve(index: &Index, file: FileId, place: Place, budget: &Budget) -> Result<Resolution> {
    let meaning = meanings(index, file, &[place], budget)?.pop().unwrap_or_default();
    let mut entities: Vec<Entity> = Vec::new();
    for decl in &meaning.decls {
        if !entities.iter().any(|entity| entity.contains(decl)) {
            entities.push(entity_of(index, decl, budget)?);
        }
    }
    let all = entities.iter().take(1).flat_map(Entity::best).cloned().collect_vec();
    let overloads = meaning.overloads.iter().collect_vec();
    let fitting = index.language(file).with_same_parameters(all.clone(), &overloads);
    let is_here = |decl: &Decl| {
        (decl.file(), decl.line) == (file, place.line)
            && (decl.column..=decl.column + decl.name.len() as u32).contains(&place.column)
    };
    Ok(Resolution {
        basis: meaning.basis(),
        is_definition: all.iter().any(is_here),
        targets: if fitting.is_empty() { all } else { fitting },
        entities,
    })
}

/// Where a click at `place` leads.
pub fn jump(index: &Index, file: FileId, place: Place, budget: &Budget) -> Result<Jump> {
    let Resolution { mut entities, basis, is_definition, targets } =
        resolve(index, file, place, budget)?;
    // Where the spelling is all there is to go by, a name that is defined once needs no asking.
    let is_sole_namesake = entities.len() == 1 && !index.language(file).has_lookup_rules();
    if entities.is_empty() || !(basis.is_certain() || is_sole_namesake) {
        return Ok(Jump::Guesses { name: word(index, file, place)?, entities });
    }
    let is_one_line = targets.iter().map(|decl| (decl.file(), decl.line)).all_equal();
    Ok(if is_one_line && !is_definition {
        Jump::Definition(Location::of(index, &targets[0]))
    } else {
        Jump::Symbol(Box::new(entities.swap_remove(0)))
    })
}

/// The word at a place. Empty if there is none.
pub fn word(index: &Index, file: FileId, place: Place) -> Result<String> {
    let mut lines = Lines::new(index, file);
    let text = lines.get(place.line)?;
    Ok(text[word_at(text, place)].into())
}
