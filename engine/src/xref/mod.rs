//! Cross-references: what a name means, and what else means the same.
//!
//! A name at a place has a [`Meaning`], which is declarations. Declarations that are one thing to
//! a reader form an [`Entity`]. Its references are the places whose meaning is one of them.

mod cpp;
mod directory;
mod entity;
mod guess;
mod identity;
mod ir;
mod names;
mod records;
mod references;
mod relations;
mod sites;
mod table;
mod tablegen;
mod unreferenced;
mod versions;

use std::sync::Arc;

use concord_indexer::Language;
use concord_model::{Deadline, FileId, Name};
use concord_store::File;
use itertools::Itertools;

use crate::engine::{Engine, Weighed, weighed_cache};
use crate::error::Result;
use crate::file::FileExt;
pub use concord_model::Place;
pub(crate) use directory::Directory;
pub use entity::Entity;
pub use names::names;
pub(crate) use references::{Finder, Standing};
pub use references::{Reference, References};
pub use relations::Relations;
pub use sites::{Description, Site};
pub use table::{Decl, Table};
pub use versions::{Change, Version};

#[derive(Default)]
pub struct Meaning {
    /// Likeliest first.
    decls: Vec<Decl>,
    /// False if only the name agrees.
    is_certain: bool,
    /// The overloads that the call fits. Empty if any may be meant.
    overloads: Vec<Decl>,
    /// If it is a class's name, a constructor is called.
    is_construction: bool,
}

impl Meaning {
    fn certain(decls: Vec<Decl>) -> Self {
        Self { decls, is_certain: true, ..Self::default() }
    }
}

/// What the name at some place leads to.
pub struct Resolution {
    /// Likeliest first.
    pub entities: Vec<Entity>,
    pub is_certain: bool,
    /// The definitions of the first that can be meant, or else its declarations.
    pub targets: Vec<Decl>,
    /// The place is one of the first's own definitions.
    pub is_definition: bool,
}

/// A file, and a place in its list of symbols.
type SymbolNumber = (FileId, u32);

/// Answers that take many files to work out.
pub(crate) struct Answers {
    derived: Weighed<SymbolNumber, Arc<[SymbolNumber]>>,
    references: Weighed<(u64, FileId), Arc<[references::Hit]>>,
    /// By each tree's first file.
    includers: Weighed<FileId, Arc<tablegen::Includers>>,
    namesakes: Weighed<Name, Arc<[(Name, directory::Holder)]>>,
}

impl Default for Answers {
    fn default() -> Self {
        Self {
            derived: weighed_cache(500_000, |derived| 8 + derived.len()),
            references: weighed_cache(2_000_000, |hits| 8 + hits.len()),
            includers: weighed_cache(100_000, |includers| includers.len()),
            namesakes: weighed_cache(500_000, |holders| 8 + holders.len()),
        }
    }
}

impl Engine {
    pub fn resolve(&self, file: File, place: Place, deadline: &Deadline) -> Result<Resolution> {
        let meaning = self.meanings(file, &[place], deadline)?.pop().unwrap_or_default();
        let mut entities: Vec<Entity> = Vec::new();
        for decl in &meaning.decls {
            if !entities.iter().any(|entity| entity.contains(decl)) {
                deadline.check()?;
                entities.push(self.entity_of(decl)?);
            }
        }
        let first = entities.first();
        let all = first.iter().flat_map(|entity| entity.best()).cloned().collect_vec();
        let fitting = cpp::like_any(all.clone(), &meaning.overloads.iter().collect_vec());
        let is_here = |decl: &Decl| {
            (decl.file(), decl.line) == (file.id, place.line)
                && (decl.column..=decl.column + decl.name.len() as u32).contains(&place.column)
        };
        Ok(Resolution {
            is_certain: meaning.is_certain,
            is_definition: all.iter().any(is_here),
            targets: if fitting.is_empty() { all } else { fitting },
            entities,
        })
    }

    pub fn function_around(&self, file: File, line: u32) -> Result<Option<Decl>> {
        let symbols = self.symbols(file.id)?;
        let function = symbols.table.functions().around(line);
        Ok(function
            .and_then(|function| symbols.matching(|symbol| std::ptr::eq(symbol, function)).next()))
    }

    /// The word at a place. Empty if there is none.
    pub fn word_at(&self, file: File, Place { line, column }: Place) -> Result<String> {
        let mut lines = sites::Lines::new(file)?;
        let text = lines.get(line)?;
        Ok(text[names::word_at(text, column)].into())
    }

    /// The meaning of the name at each of `places`, which are in order.
    fn meanings(&self, file: File, places: &[Place], deadline: &Deadline) -> Result<Vec<Meaning>> {
        match file.language() {
            _ if places.is_empty() => return Ok(Vec::new()),
            Language::C | Language::Cpp => return cpp::resolve_all(self, file, places, deadline),
            Language::TableGen => return self.tablegen_meanings(file, places, deadline),
            Language::Llvm => return self.ir_meanings(file, places, deadline),
            _ => {}
        }
        let mut lines = sites::Lines::new(file)?;
        let by_name = |&Place { line, column }: &Place| {
            deadline.check()?;
            let text = lines.get(line)?;
            self.meaning_by_name(file, &text[names::word_at(text, column)], line)
        };
        places.iter().map(by_name).collect()
    }
}
