//! The functions that one symbol stands for.

use std::sync::Arc;

use concord_languages::resolve::Decl;
use concord_model::{Budget, FileId};
use rustc_hash::FxHashMap;

use super::entity::Entity;
use super::identity::entity_of;
use crate::error::Result;
use crate::index::Index;

/// Each function of `entity` as an entity of its own. Other kinds of symbol have none.
pub fn overloads(index: &Index, entity: &Entity, budget: &Budget) -> Result<Vec<Entity>> {
    if entity.whole.is_some() {
        return Ok(vec![entity.clone()]);
    } else if !entity.kind.is_function() {
        return Ok(Vec::new());
    }
    let groups = index.language(entity.first().file()).overloads(index, &entity.decls, budget)?;
    budget.check()?;
    let (whole, is_sole) = (Arc::new(entity.clone()), groups.len() == 1);
    Ok(groups.into_iter().map(|group| Entity::overload(index, &whole, group, is_sole)).collect())
}

/// Finds the overload that a declaration is of, and keeps its fellows at hand.
#[derive(Default)]
pub struct Functions(FxHashMap<(FileId, u32), Arc<Entity>>);

impl Functions {
    /// The overload that `decl` declares, or its whole symbol if that is no function.
    pub fn of(&mut self, index: &Index, decl: &Decl, budget: &Budget) -> Result<Entity> {
        if let Some(known) = self.0.get(&decl.id()).filter(|_| !decl.is_local()) {
            return Ok(Entity::clone(known));
        }
        let whole = entity_of(index, decl, budget)?;
        let mut own = None;
        for overload in overloads(index, &whole, budget)?.into_iter().map(Arc::new) {
            let decls = overload.decls.iter().filter(|decl| !decl.is_local());
            self.0.extend(decls.map(|decl| (decl.id(), overload.clone())));
            own = own.or_else(|| overload.contains(decl).then(|| Entity::clone(&overload)));
        }
        Ok(own.unwrap_or(whole))
    }
}
