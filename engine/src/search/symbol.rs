//! Finds the hits of the terms that name symbols: `defs:`, and a qualified `refs:`.

use std::sync::Mutex;

use concord_languages::resolve::{Codebase, Decl};
use concord_model::words::is_word;
use concord_model::{Budget, Name, Place, Symbol};
use concord_store::File;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::index::Index;
use crate::matching::NameMatcher;
use crate::qualified::{is_within, split_name};
use crate::query::{Field, Pattern, Term};
use crate::xref::finder::Finder;
use crate::xref::identity::qualified_name;
use crate::xref::lookup::named;
use crate::xref::records::is_named_after;
use crate::xref::resolvers::Resolvers;

/// A qualified `refs:` term, whose hits are those of the symbols that it names.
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
        let is_name = |text: &str| is_word(text.trim_start_matches('~'));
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
    pub fn places(&self, index: &Index, file: File, budget: &Budget) -> Result<Option<Vec<Place>>> {
        let mut trees = self.finders.lock().expect("no holder panics");
        if !trees.contains_key(&file.tree.name) {
            let entities = named(index, file.tree, &self.qualified, budget)?;
            let finders = entities.into_iter().map(|entity| Finder::new(index, entity));
            trees.insert(file.tree.name.clone(), finders.collect::<Result<_>>()?);
        }
        let finders = &trees[&file.tree.name];
        let (mut places, mut resolvers) = (Vec::new(), Resolvers::new(index, budget));
        for finder in finders {
            let declared = finder.entity.decls.iter().filter(|decl| decl.file() == file.id);
            places.extend(declared.map(|decl| decl.place()));
            if finder.candidates.contains(file.id) {
                let uses = finder
                    .first_uses(&mut resolvers, file.id, usize::MAX, |one| one.is_first_choice)?;
                places.extend(uses.iter().map(|one| one.place));
            }
        }
        Ok((!finders.is_empty()).then_some(places))
    }
}

/// The definitions in `file` that a `defs:` term means.
pub fn definitions(
    index: &Index,
    matcher: &NameMatcher,
    file: File,
    budget: &Budget,
) -> Result<Vec<Decl>> {
    let fits = |symbol: &Symbol| {
        symbol.is_definition() && matcher.fits_name(&symbol.name) && matcher.fits_kind(symbol.kind)
    };
    let mut definitions = Vec::new();
    for decl in index.symbols(file.id)?.matching(fits) {
        budget.check()?;
        // After `using namespace a`, the file writes `B::f` for `a::B::f`.
        let may_be_longer =
            decl.is_out_of_line() && matcher.qualifier.len() > decl.written_path().len();
        let qualified = if may_be_longer {
            qualified_name(index, &decl)?
        } else {
            decl.home.table.qualified_name(&decl)
        };
        if is_within(&decl, &qualified, &matcher.qualifier)
            || is_named_after(index, &decl, &matcher.qualifier)?
        {
            definitions.push(decl);
        }
    }
    Ok(definitions)
}
