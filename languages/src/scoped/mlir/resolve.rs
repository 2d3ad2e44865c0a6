//! What a name in MLIR means. A dialect's names are TableGen records, and all others are the file's own.

use std::collections::hash_map::Entry;

use concord_model::{Basis, Budget, Kind, LineIndex, Place, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::locals::definitions;
use super::names::{SIGILS, names};
use crate::resolve::{
    Codebase, Decl, Error, Meaning, SourceFile, common_folders, covering, offset_of, words_named,
};
use crate::vocabulary::Vocabulary;

/// The line at which `-split-input-file` starts a new module.
const SPLIT: &str = "// -----";
const WHOLE_FILE: (u32, u32) = (1, u32::MAX - 1);

/// The meaning of the name at each of `places`.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let (_, text) = &codebase.text(file.id, 1..=u32::MAX)?;
    let (names, lines, symbols) = (names(text), LineIndex::new(text), codebase.symbols(file.id)?);
    let splits = text.match_indices(SPLIT).map(|(at, _)| lines.place(at).line).collect_vec();
    let module_of = |line: u32| splits.partition_point(|&split| split < line);
    let (mut locals, mut records, mut modules) = (None, FxHashMap::default(), FxHashMap::default());
    let meaning = |place: &Place| {
        budget.check()?;
        let index = offset_of(&lines, *place).and_then(|offset| covering(&names, offset));
        let Some(index) = index else { return Ok(Meaning::default()) };
        let written = &text[names[index].clone()];
        let bare = written.trim_start_matches(SIGILS);
        let vocabulary = match written.as_bytes()[0] {
            b'@' => {
                let by_module = modules.entry(bare).or_insert_with(|| {
                    symbols.named(bare).into_group_map_by(|it| module_of(it.line))
                });
                let own = by_module.get(&module_of(place.line)).and_then(|all| all.first());
                // Its namesakes in the file's other modules are other symbols.
                let alone = |decl: &Decl| match by_module.len() {
                    1 => decl.clone(),
                    _ => Decl::local(file.id, bare, decl.kind, decl.place(), WHOLE_FILE),
                };
                return Ok(Meaning::resolved(Vec::from_iter(own.map(alone))));
            }
            b'!' if bare.contains('.') => Vocabulary::Type,
            b'#' if bare.contains('.') => Vocabulary::Attribute,
            b'%' | b'^' | b'!' | b'#' => {
                let locals = match &mut locals {
                    Some(known) => known,
                    none => none.insert(definitions(text, &names, budget)?),
                };
                let local = |definition: usize| {
                    let place = lines.place(names[definition].start + 1);
                    Decl::local(file.id, bare, kind_of(written), place, WHOLE_FILE)
                };
                return Ok(Meaning::resolved(Vec::from_iter(locals[index].map(local))));
            }
            _ => Vocabulary::Operation,
        };
        let records = match records.entry(written) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(words_named(codebase, file, vocabulary, bare)?),
        };
        // Dialects may share a name, as the chapters of a tutorial do.
        let likeness = |decl: &Decl| common_folders(file, codebase.file(decl.file()));
        Ok(match &records[..] {
            [first, second, ..] if likeness(first) <= likeness(second) => {
                Meaning::new(records.clone(), Basis::Name)
            }
            all => Meaning::resolved(Vec::from_iter(all.first().cloned())),
        })
    };
    places.iter().map(meaning).collect()
}

fn kind_of(written: &str) -> Kind {
    match written.as_bytes()[0] {
        b'^' => Kind::Label,
        b'!' => Kind::Type,
        b'#' => Kind::Metadata,
        _ => Kind::Variable,
    }
}
