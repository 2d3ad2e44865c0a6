//! A record as one symbol: its steps, its names in other languages, and its generated enumerators.

use concord_languages::resolve::{Codebase, Decl, Fit, records_named, steps_named};
use concord_model::{Categories, Flags, Kind, Result, Step, Symbol};
use itertools::Itertools;

use super::entity::{Entity, bare};
use super::vendored::Copies;
use crate::index::Index;

/// `decl` if it is a step of a record, or else a step of the record that it was generated from.
pub fn step_behind(index: &Index, decl: &Decl) -> Result<Option<Decl>> {
    if decl.step.is_some() { Ok(Some(decl.clone())) } else { generated_from(index, decl) }
}

/// The record that a generated enumerator stands for.
fn generated_from(index: &Index, decl: &Decl) -> Result<Option<Decl>> {
    let file = index.file(decl.file());
    if decl.kind != Kind::Enumerator || !file.categories.contains(Categories::GENERATED) {
        return Ok(None);
    }
    let records = records_named(index, file, &[decl.owner_name()], &decl.name)?;
    Ok(records.into_iter().find(|(fit, _)| *fit != Fit::None).map(|(_, record)| record))
}

/// The record of which `decl` is a step, under any of its names.
pub fn record(index: &Index, decl: &Decl) -> Result<Entity> {
    let step = decl.step.as_deref().expect("only a step has a record");
    let mut decls = steps(index, decl, step)?;
    let top = decls[0].clone();
    let names = step.spellings.iter().map(|name| bare(name)).chain([decl.name.as_str()]);
    for name in names.unique() {
        decls.extend(enumerators(index, &top, name)?);
    }
    let mut entity = Entity::in_order(index, &top.written_scopes().path, decls);
    entity.aliases = step.spellings.iter().skip(1).cloned().collect();
    Ok(entity)
}

/// All steps of the record, under its own name and in `decl`'s copy, outermost first. Never empty.
fn steps(index: &Index, decl: &Decl, step: &Step) -> Result<Vec<Decl>> {
    let own_name = step.spellings.first().map_or(decl.name.as_str(), |name| bare(name));
    let mut steps = steps_named(index, index.file(decl.file()), own_name)?;
    steps.retain(|other| {
        other.step.as_ref().is_some_and(|other| other.origin == step.origin)
            && !other.flags.contains(Flags::ALIAS)
    });
    let path = |decl: &Decl| index.file(decl.file()).path;
    let copies = Copies::among(steps.iter().map(path));
    steps.retain(|other| copies.of(path(other)) == copies.of(path(decl)));
    steps.sort_by_key(|other| other.step.as_ref().map(|step| step.depth));
    if steps.is_empty() {
        steps.push(decl.clone());
    }
    Ok(steps)
}

/// The enumerators called `name` that were generated from the record whose first step is `top`.
fn enumerators(index: &Index, top: &Decl, name: &str) -> Result<Vec<Decl>> {
    let (namesakes, tree) = (index.namesakes(name)?, index.file(top.file()).tree);
    let files = namesakes
        .iter()
        .filter(|(_, holder)| holder.kind == Kind::Enumerator && tree.contains(holder.file))
        .map(|(_, holder)| holder.file)
        .filter(|&file| index.file(file).categories.contains(Categories::GENERATED));
    let is_top = |record: Decl| (record.file(), record.place()) == (top.file(), top.place());
    let mut found = Vec::new();
    for file in files.unique() {
        for enumerator in index.symbols(file)?.named(name) {
            if generated_from(index, &enumerator)?.is_some_and(is_top) {
                found.push(enumerator);
            }
        }
    }
    Ok(found)
}

/// The records with pasted names that the statement `decl` helps to make.
pub fn made_by(decl: &Decl) -> Vec<Decl> {
    if decl.step.is_some() {
        return Vec::new();
    }
    let is_made = |symbol: &Symbol| {
        symbol.place() == decl.place()
            && symbol.flags.contains(Flags::PASTED)
            && !symbol.flags.contains(Flags::ALIAS)
    };
    decl.home.matching(is_made).collect()
}
