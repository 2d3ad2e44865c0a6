//! What the name at a place means, and where a click on it leads.

use concord_languages::resolve::{Decl, Lines, Sought, word_at};
use concord_model::{Basis, Budget, FileId, Place, Usage};
use itertools::Itertools;

use super::entity::Entity;
use super::identity::entity_of;
use super::overloads::overloads;
use super::resolvers::Resolvers;
use super::sites::Location;
use crate::error::Result;
use crate::index::Index;

/// The symbols that the name at some place may mean.
pub struct Resolution {
    /// Likeliest first.
    pub entities: Vec<Entity>,
    /// What the first rests on.
    pub basis: Basis,
    pub usage: Usage,
    /// The overloads of the first that can be meant, if it is a function.
    pub overloads: Vec<Entity>,
    /// The place is one of the first's own definitions.
    pub is_definition: bool,
    /// The definitions of the first that can be meant, or else its declarations.
    pub(crate) targets: Vec<Decl>,
}

impl Resolution {
    /// The overload that is meant, if that is settled.
    pub fn overload(&self) -> Option<&Entity> {
        self.overloads.iter().exactly_one().ok()
    }

    /// The likeliest symbol, or those of its overloads that can be meant.
    pub fn meant(&self) -> &[Entity] {
        match self.overloads.first() {
            Some(overload) if overload.has_fellows => &self.overloads,
            _ => &self.entities[..self.entities.len().min(1)],
        }
    }
}

/// Where a click on a name leads.
pub enum Jump {
    /// To the one definition that can be meant.
    Definition(Location),
    /// To an overview of the symbol: several definitions can be meant, or the click was on one.
    Symbol(Box<Entity>),
    /// To a choice among the overloads that the call fits.
    Overloads(Vec<Entity>),
    /// To a choice among guesses, likeliest first. There may be none.
    Guesses { name: String, entities: Vec<Entity> },
}

/// The symbols that the name at `place` may mean.
pub fn resolve(index: &Index, file: FileId, place: Place, budget: &Budget) -> Result<Resolution> {
    let found = Resolvers::new(index, budget).find(file, Sought::Places(&[place]))?.pop();
    let (_, meaning) = found.unwrap_or((place, Default::default()));
    let mut entities: Vec<Entity> = Vec::new();
    for decl in &meaning.decls {
        if !entities.iter().any(|entity| entity.contains(decl)) {
            entities.push(entity_of(index, decl, budget)?);
        }
    }
    let all = entities.iter().take(1).flat_map(Entity::best).cloned().collect_vec();
    let mut overloads =
        entities.first().map_or(Ok(Vec::new()), |first| overloads(index, first, budget))?;
    let is_guess = meaning.is_overload_guessed && overloads.len() > 1;
    let rank =
        |overload: &Entity| meaning.overloads.iter().position(|decl| overload.contains(decl));
    if overloads.iter().any(|overload| rank(overload).is_some()) {
        overloads.retain(|overload| rank(overload).is_some());
        overloads.sort_by_cached_key(rank);
    }
    let fitting = overloads.iter().flat_map(Entity::best).cloned().collect_vec();
    let is_here = |decl: &Decl| {
        (decl.file(), decl.line) == (file, place.line)
            && (decl.column..=decl.column + decl.name.len() as u32).contains(&place.column)
    };
    Ok(Resolution {
        usage: meaning.usage,
        basis: meaning.doubted_if(is_guess).basis(),
        overloads,
        is_definition: all.iter().any(is_here),
        targets: if fitting.is_empty() { all } else { fitting },
        entities,
    })
}

/// Where a click at `place` leads.
pub fn jump(index: &Index, file: FileId, place: Place, budget: &Budget) -> Result<Jump> {
    let Resolution { mut entities, basis, usage, mut overloads, is_definition, targets } =
        resolve(index, file, place, budget)?;
    // Where the spelling is all there is to go by, a name that is defined once needs no asking.
    let is_sole_namesake = entities.len() == 1 && !index.language(file).has_lookup_rules();
    if entities.is_empty() || !(basis.is_certain() || is_sole_namesake) {
        return Ok(Jump::Guesses { name: word(index, file, place)?, entities });
    }
    let is_one_line = targets.iter().map(|decl| (decl.file(), decl.line)).all_equal();
    Ok(if is_one_line && !is_definition {
        Jump::Definition(Location::of(index, &targets[0]))
    } else if overloads.len() > 1 && usage == Usage::Call {
        Jump::Overloads(overloads)
    } else if let Some(overload) =
        overloads.pop().filter(|one| one.has_fellows && overloads.is_empty())
    {
        Jump::Symbol(Box::new(overload))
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
