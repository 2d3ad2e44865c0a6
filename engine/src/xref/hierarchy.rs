//! A class among its ancestors and its direct descendants.

use concord_languages::resolve::Decl;
use concord_model::{Budget, Name};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::entity::Entity;
use super::relations::{bases, derived_from};
use super::resolvers::Resolvers;
use super::sites::Location;
use crate::error::Result;
use crate::index::Index;
use crate::limits::{HIERARCHY_CLASSES, HIERARCHY_LEVELS};

/// Classes are known by their index in `classes`.
pub struct Hierarchy {
    pub classes: Vec<Class>,
    /// The farthest ancestors first, and the derived classes last. None is empty.
    pub levels: Vec<Vec<usize>>,
    /// Each from a base to a class that derives from it.
    pub edges: Vec<(usize, usize)>,
}

impl Hierarchy {
    /// The class that was asked about.
    pub const OWN: usize = 0;
}

/// One class of a hierarchy.
pub struct Class {
    pub name: Name,
    pub location: Location,
}

/// The hierarchy around `entity`. Bases are sought only for the first classes of each level.
pub fn hierarchy(index: &Index, entity: &Entity, budget: &Budget) -> Result<Hierarchy> {
    let (own, derived) =
        (entity.first(), derived_from(&mut Resolvers::new(index, budget), entity)?);
    let mut edges = derived.iter().map(|child| (own.clone(), child.clone())).collect_vec();
    let mut levels = vec![derived, vec![own.clone()]];
    for _ in 0..HIERARCHY_LEVELS {
        let mut above = Vec::new();
        for child in levels[levels.len() - 1].iter().take(HIERARCHY_CLASSES) {
            for base in bases(index, child)? {
                budget.check()?;
                if !above.contains(&base) && !levels.iter().flatten().contains(&base) {
                    above.push(base.clone());
                }
                edges.push((base, child.clone()));
            }
        }
        levels.push(above);
    }
    levels.retain(|level| !level.is_empty());

    let decls = [own].into_iter().chain(levels.iter().flatten()).unique().collect_vec();
    #[expect(clippy::mutable_key_type, reason = "a declaration is hashed by its place alone")]
    let numbers: FxHashMap<&Decl, usize> = decls.iter().copied().zip(0..).collect();
    let class =
        |decl: &&Decl| Class { name: decl.name.clone(), location: Location::of(index, decl) };
    Ok(Hierarchy {
        classes: decls.iter().map(class).collect(),
        levels: levels
            .iter()
            .rev()
            .map(|level| level.iter().map(|decl| numbers[decl]).collect())
            .collect(),
        edges: edges.iter().map(|(base, child)| (numbers[base], numbers[child])).collect(),
    })
}
