//! A symbol through the trees: which have it, and where its definition changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use concord_languages::resolve::Lines;
use concord_model::{Budget, Kind};
use concord_store::Tree;
use itertools::Itertools;

use super::entity::Entity;
use super::lookup::with_id;
use crate::error::Result;
use crate::index::Index;

/// A symbol as one tree has it.
pub struct Version<'a> {
    pub tree: &'a Tree,
    pub entity: Option<Entity>,
    /// Against the last version before it that has the symbol.
    pub change: Change,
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
    let (mut versions, mut latest) = (Vec::new(), None);
    for tree in index.snapshot().trees().iter().sorted_by_key(|tree| tree.standing.position) {
        let is_kin = |last: &Version| last.tree.standing.family == tree.standing.family;
        latest = latest.filter(|_| versions.last().is_some_and(is_kin));
        let entity = with_id(index, tree, id, budget)?;
        let digest = entity.as_ref().map(|entity| digest(index, entity, budget)).transpose()?;
        let change = match (latest, digest) {
            (_, None) => Change::Absent,
            (None, _) => Change::First,
            _ if digest == latest => Change::Same,
            _ => Change::Changed,
        };
        latest = digest.or(latest);
        versions.push(Version { tree, entity, change });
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
            for line in decl.first_line..=decl.last_line {
                budget.check()?;
                let bytes = lines.get(line)?.bytes().filter(|byte| !byte.is_ascii_whitespace());
                bytes.for_each(|byte| byte.hash(&mut hasher));
            }
            sum = sum.wrapping_add(hasher.finish());
        }
    }
    Ok(sum)
}
