//! Keeps the cost of one use of a name from growing with the number of its declarations.

use std::rc::Rc;
use std::sync::Arc;

use concord_model::{FileId, Name};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scope::{Path, path_of};
use crate::resolve::{Decl, Symbols, Table};

/// With more overloads than this that take the arguments' count, their types are not compared.
pub const MOST_COMPARED: usize = 300;

/// `decls`, but of those that are alike no more than it takes to see that they are too many to compare.
pub fn shortlist(mut decls: Vec<Decl>) -> Vec<Decl> {
    if decls.len() > MOST_COMPARED {
        let mut counts = FxHashMap::default();
        decls.retain(|decl| {
            let likeness = (
                decl.kind,
                decl.is_definition(),
                decl.flags.bits(),
                decl.arity.least,
                decl.arity.most,
            );
            let count = counts.entry(likeness).or_insert(0);
            *count += 1;
            *count <= MOST_COMPARED + 1
        });
    }
    decls
}

/// A name in a table. The declarations that are kept for it keep the table at its address.
type Key = (FileId, *const Table, Name);

/// The declarations that a file has of a name, sorted by scope once and not at each lookup.
#[derive(Default)]
pub struct Namesakes {
    by_parent: FxHashMap<Key, FxHashMap<Option<u32>, Vec<Decl>>>,
    by_path: FxHashMap<Key, Rc<FxHashMap<Path, Vec<Decl>>>>,
}

impl Namesakes {
    /// A shortlist of the members called `name` of the symbol numbered `scope`, or of the top.
    pub fn within(&mut self, symbols: &Symbols, scope: Option<u32>, name: &str) -> Vec<Decl> {
        let Some(key) = key(symbols, name) else { return Vec::new() };
        let groups = self.by_parent.entry(key).or_insert_with(|| {
            let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for decl in symbols.named(name) {
                // An enumerator of a plain enum is also a member of the scope around it.
                for scope in
                    [decl.parent, decl.owner().map(|owner| owner.index)].into_iter().dedup()
                {
                    groups.entry(scope).or_default().push(decl.clone());
                }
            }
            groups.into_iter().map(|(scope, decls)| (scope, shortlist(decls))).collect()
        });
        groups.get(&scope).cloned().unwrap_or_default()
    }

    /// All that are called `name`, by their written path.
    pub fn by_path(
        &mut self,
        symbols: &Symbols,
        name: &str,
    ) -> Option<Rc<FxHashMap<Path, Vec<Decl>>>> {
        let key = key(symbols, name)?;
        let group = || {
            let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
            symbols
                .named(name)
                .for_each(|decl| groups.entry(path_of(&decl)).or_default().push(decl));
            Rc::new(groups)
        };
        Some(self.by_path.entry(key).or_insert_with(group).clone())
    }
}

/// `None` if the table lacks the name, as it does at most lookups.
fn key(symbols: &Symbols, name: &str) -> Option<Key> {
    symbols.named(name).next().map(|_| (symbols.file, Arc::as_ptr(&symbols.table), name.into()))
}
