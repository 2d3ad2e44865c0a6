//! A symbol through the trees: which have it, and where its definition changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use concord_languages::resolve::Lines;
use concord_model::{Budget, Kind};
use concord_store::Tree;
use itertools::Itertools;

use super::counterparts::{Counterparts, extent, origin};
use super::entity::Entity;
use crate::error::Result;
use crate::index::Index;

/// A symbol as one tree has it.
pub struct Version<'a> {
    pub tree: &'a Tree,
    pub entity: Option<Entity>,
    /// Against `earlier`.
    pub change: Change,
    /// The last version before it that has the symbol.
    pub earlier: Option<&'a Tree>,
    /// It is a guess that `entity` is the symbol that was asked for.
    pub is_guess: bool,
}

/// How a symbol differs from one tree to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Absent,
    /// No earlier version of its family has it.
    First,
    Same,
    Changed,
}

/// The symbol `id` in each tree, family by family and oldest first.
pub fn versions<'a>(index: &'a Index, id: &str, budget: &Budget) -> Result<Vec<Version<'a>>> {
    let origin = origin(index, index.snapshot().ranked_trees(), id, budget)?;
    let mut versions: Vec<Version> = Vec::new();
    let mut counterparts = Counterparts::new(index, budget);
    let mut latest: Option<(&Tree, u64)> = None;
    for tree in index.snapshot().trees().iter().sorted_by_key(|tree| tree.standing.position) {
        let is_kin = |other: &Tree| other.standing.family == tree.standing.family;
        latest = latest.filter(|(earlier, _)| is_kin(earlier));
        let found = match &origin {
            // Between strangers, a likeness is more often chance than a move.
            Some(origin) => counterparts.of(origin, tree)?.filter(|found| {
                !found.is_guess || is_kin(index.snapshot().file(origin.first().file()).tree)
            }),
            None => None,
        };
        let is_guess = found.as_ref().is_some_and(|found| found.is_guess);
        let entity = found.map(|found| found.entity);
        let digest = entity.as_ref().map(|entity| digest(index, entity, budget)).transpose()?;
        let change = match (latest, digest) {
            (_, None) => Change::Absent,
            (None, _) => Change::First,
            (Some((_, earlier)), Some(digest)) if digest == earlier => Change::Same,
            _ => Change::Changed,
        };
        let earlier = latest.map(|(earlier, _)| earlier);
        latest = digest.map(|digest| (tree, digest)).or(latest);
        versions.push(Version { tree, entity, change, earlier, is_guess });
    }
    Ok(versions)
}

/// Of the text of its definitions, however they are spaced and wherever they stand.
fn digest(index: &Index, entity: &Entity, budget: &Budget) -> Result<u64> {
    let mut sum = 0u64;
    let decls = entity.best().filter(|decl| decl.kind != Kind::Namespace);
    for (file, decls) in &decls.chunk_by(|decl| decl.file()) {
        let mut lines = Lines::new(index, file);
        for decl in decls {
            let mut hasher = DefaultHasher::new();
            for line in extent(decl) {
                budget.check()?;
                let bytes = lines.get(line)?.bytes().filter(|byte| !byte.is_ascii_whitespace());
                bytes.for_each(|byte| byte.hash(&mut hasher));
            }
            sum = sum.wrapping_add(hasher.finish());
        }
    }
    Ok(sum)
}
