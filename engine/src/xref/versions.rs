//! A symbol through the trees: which have it, and where its definition changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use concord_model::Deadline;
use concord_store::Tree;

use super::entity::Entity;
use super::sites::Lines;
use crate::engine::Engine;
use crate::error::Result;

pub struct Version<'a> {
    pub tree: &'a Tree,
    pub entity: Option<Entity>,
    /// Against the tree before it that has the symbol.
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Absent,
    /// No earlier tree has it.
    First,
    Same,
    Changed,
}

impl Engine {
    pub fn versions(&self, id: &str, deadline: &Deadline) -> Result<Vec<Version<'_>>> {
        let mut latest = None;
        let version = |tree| {
            let entity = self.entity(tree, id, deadline)?;
            let digest = entity.as_ref().map(|entity| self.digest(entity)).transpose()?;
            let change = match digest.map(|digest| (digest, latest.replace(digest))) {
                None => Change::Absent,
                Some((_, None)) => Change::First,
                Some((digest, Some(before))) => {
                    if digest == before {
                        Change::Same
                    } else {
                        Change::Changed
                    }
                }
            };
            Ok(Version { tree, entity, change })
        };
        self.trees_named(&[])?.into_iter().map(version).collect()
    }

    /// Of the text of its definitions, however they are spaced and wherever they stand.
    fn digest(&self, entity: &Entity) -> Result<u64> {
        let mut sum = 0u64;
        for decl in
            entity.best().filter(|decl| decl.kind != concord_indexer::analysis::Kind::Namespace)
        {
            let (mut lines, mut hasher) =
                (Lines::new(self.snapshot().file(decl.file()))?, DefaultHasher::new());
            for line in decl.first_line..=decl.last_line {
                lines
                    .get(line)?
                    .bytes()
                    .filter(|byte| !byte.is_ascii_whitespace())
                    .for_each(|byte| byte.hash(&mut hasher));
            }
            sum = sum.wrapping_add(hasher.finish());
        }
        Ok(sum)
    }
}
