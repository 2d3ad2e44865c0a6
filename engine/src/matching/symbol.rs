//! Finds the hits of a qualified `refs:` term, which are those of the symbols that it names.

use std::sync::Mutex;

use concord_model::{Deadline, Name, Place};
use concord_store::File;
use rustc_hash::FxHashMap;

use super::name::split_name;
use crate::engine::Engine;
use crate::error::Result;
use crate::query::{Field, Pattern, Term};
use crate::xref::{Finder, Standing};

pub struct SymbolMatcher {
    qualified: String,
    pub name: Name,
    /// By tree, as each is first met.
    finders: Mutex<FxHashMap<String, Vec<Finder>>>,
}

impl SymbolMatcher {
    /// `None` unless the term is a qualified name.
    pub fn new(term: &Term) -> Option<Self> {
        let (Field::Refs, Pattern::Code(text)) = (term.field, &term.pattern) else { return None };
        let (qualifier, name) = split_name(text);
        let is_name = |text: &str| concord_indexer::words::is_word(text.trim_start_matches('~'));
        let is_qualified =
            !qualifier.is_empty() && (is_name(&name) || name.starts_with("operator"));
        is_qualified.then(|| Self {
            qualified: text.clone(),
            name: name.into(),
            finders: Mutex::default(),
        })
    }

    /// The declarations and references in `file`. `None` if its tree has no such symbol, so that
    /// the name can only be taken as text.
    pub fn places(
        &self,
        engine: &Engine,
        file: File,
        deadline: &Deadline,
    ) -> Result<Option<Vec<Place>>> {
        let mut trees = self.finders.lock().expect("no holder panics");
        if !trees.contains_key(&file.tree.name) {
            let entities = engine.entities_named(file.tree, &self.qualified, deadline)?;
            let finders = entities.into_iter().map(|entity| Finder::new(engine, entity));
            trees.insert(file.tree.name.clone(), finders.collect::<Result<_>>()?);
        }
        let finders = &trees[&file.tree.name];
        let mut places = Vec::new();
        for finder in finders {
            let declared = finder.entity.decls.iter().filter(|decl| decl.file() == file.id);
            places.extend(declared.map(|decl| decl.place()));
            if finder.candidates.contains(file.id) {
                let hits = finder.hits(engine, file, deadline)?;
                places.extend(
                    hits.iter().filter(|hit| hit.standing <= Standing::Likely).map(|hit| hit.place),
                );
            }
        }
        Ok((!finders.is_empty()).then_some(places))
    }
}
