//! A record as one symbol: its steps, its names in other languages, and the code that it generates.

use concord_languages::resolve::{Codebase, Decl, Fit, fit, made_in, records_named, steps_named};
use concord_languages::{Linkage, Vocabulary};
use concord_model::{Categories, Flags, Kind, Name, Result, Step, Symbol};
use itertools::Itertools;

use super::entity::{Entity, bare};
use super::vendored::Copies;
use crate::index::Index;

/// What TableGen makes, if `decl` is that or only repeats it: a step of a record, or a symbol that
/// a rule declares.
pub fn source_of(index: &Index, decl: &Decl) -> Result<Option<Decl>> {
    source_given(index, decl, || has_made_namesake(index, decl))
}

/// Whether TableGen declares the name of `decl` in a scope of the same name.
pub fn has_made_namesake(index: &Index, decl: &Decl) -> Result<bool> {
    let holders = index.holders(index.file(decl.file()).tree, decl.owner_name(), &decl.name)?;
    Ok(holders.iter().any(|holder| index.file(holder.file).profile.has_rules))
}

/// As [`source_of`], for a caller that asks [`has_made_namesake`] once for many namesakes.
pub fn source_given(
    index: &Index,
    decl: &Decl,
    has_made_namesake: impl FnOnce() -> Result<bool>,
) -> Result<Option<Decl>> {
    if decl.step.is_some() || decl.is_made_by_rule() {
        return Ok(Some(decl.clone()));
    }
    let file = index.file(decl.file());
    if file.profile.linkage != Linkage::Headers || decl.kind == Kind::Namespace {
        return Ok(None);
    }
    let is_built = file.categories.contains(Categories::GENERATED);
    if has_made_namesake()? {
        let path = index.language(file.id).scopes(index, decl)?.path;
        // What is written by hand announces generated code, or defines what that only announces.
        let is_announcement =
            !decl.is_definition() && decl.owner().is_none_or(|it| !it.kind.is_class());
        let is_same = |made: &Decl| {
            made.family() == decl.family() && (is_built || is_announcement || !made.is_definition())
        };
        if let Some(made) = made_in(index, file, &path, &decl.name)?.into_iter().find(is_same) {
            return Ok(Some(made));
        }
    }
    if !is_built || !matches!(decl.kind, Kind::Enumerator | Kind::Variable) {
        return Ok(None);
    }
    let records = records_named(index, file, &[decl.owner_name()], &decl.name)?.into_iter();
    // A table may have the name of a record, and is not that record.
    let is_it = |(fit, record): &(Fit, Decl)| {
        *fit != Fit::None && (decl.kind == Kind::Enumerator || record.flags.contains(Flags::ALIAS))
    };
    Ok(records.into_iter().find(is_it).map(|(_, record)| record))
}

/// The symbol of something that [`source_of`] gave.
pub fn generated(index: &Index, source: &Decl) -> Result<Entity> {
    if let Some(step) = &source.step {
        return record(index, source, step);
    }
    let is_sibling = |other: &Decl| {
        other.is_made_by_rule()
            && (&other.qualifier, other.family()) == (&source.qualifier, source.family())
    };
    let named = source.home.named_in(source.owner_name(), &source.name);
    let mut decls = named.filter(is_sibling).collect_vec();
    let own = decls.clone();
    decls.extend(repeats(index, source, &source.name, |other| own.contains(other))?);
    decls.sort_by_key(|decl| !decl.is_definition());
    Ok(Entity::in_order(index, &source.written_scopes().path, decls))
}

/// The record of which `decl` is a step, under any of its names.
fn record(index: &Index, decl: &Decl, step: &Step) -> Result<Entity> {
    let mut decls = steps(index, decl, step)?;
    let top = decls[0].clone();
    // Two roots may give one record different names.
    let spellings =
        [top.step.as_deref().unwrap_or(step), step].map(|step| step.spellings.iter().skip(1));
    let aliases: Vec<Name> = spellings.into_iter().flatten().unique().cloned().collect();
    let in_code = aliases.iter().filter(|alias| Vocabulary::of_name(alias).is_none());
    let is_top = |other: &Decl| {
        (other.file(), other.place()) == (top.file(), top.place())
            && other.record_name() == top.name
    };
    for name in [top.name.as_str()].into_iter().chain(in_code.map(|alias| bare(alias))).unique() {
        decls.extend(repeats(index, &top, name, is_top)?);
    }
    let mut entity = Entity::in_order(index, &top.written_scopes().path, decls);
    entity.aliases = aliases;
    Ok(entity)
}

/// All steps of the record, under its own name and in `decl`'s copy, outermost first. Never empty.
fn steps(index: &Index, decl: &Decl, step: &Step) -> Result<Vec<Decl>> {
    let mut steps = steps_named(index, index.file(decl.file()), decl.record_name())?;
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

/// The declarations of `name` in code whose [`source_of`] is wanted. `made` is one such source.
fn repeats(
    index: &Index,
    made: &Decl,
    name: &str,
    is_wanted: impl Fn(&Decl) -> bool,
) -> Result<Vec<Decl>> {
    let (namesakes, tree) = (index.namesakes(name)?, index.file(made.file()).tree);
    let in_tree = namesakes.iter().filter(|(_, holder)| tree.contains(holder.file));
    let (ruled, written): (Vec<_>, Vec<_>) =
        in_tree.partition(|(_, holder)| index.file(holder.file).profile.has_rules);
    let is_own_scope = |owner: &Name| match made.step {
        None => owner == made.owner_name(),
        Some(_) => ruled.iter().any(|(scope, holder)| {
            (scope, holder.file) == (owner, made.file()) && holder.kind != Kind::Record
        }),
    };
    let may_repeat = written.into_iter().filter(|(owner, holder)| {
        let is_built = index.file(holder.file).categories.contains(Categories::GENERATED);
        let is_value = matches!(holder.kind, Kind::Enumerator | Kind::Variable);
        (is_built && is_value && made.step.is_some()) || is_own_scope(owner)
    });
    let mut found = Vec::new();
    for (owner, file) in may_repeat.map(|(owner, holder)| (owner, holder.file)).unique() {
        for decl in index.symbols(file)?.named_in(owner, name) {
            if source_of(index, &decl)?.is_some_and(|source| is_wanted(&source)) {
                found.push(decl);
            }
        }
    }
    Ok(found)
}

/// Whether code can name the record or the generated symbol `decl` after `qualifier`. Generated code
/// is included within namespaces that no record names, so there may be more of them than it knows.
pub fn is_named_after(index: &Index, decl: &Decl, qualifier: &[String]) -> Result<bool> {
    let (Some(last), known) = (qualifier.last(), decl.written_path()) else { return Ok(false) };
    let agrees = known.iter().rev().zip(qualifier.iter().rev()).all(|(own, typed)| own == typed);
    let tree = index.file(decl.file()).tree;
    let is_in_tree = |name: &str, kind| -> Result<bool> {
        let namesakes = index.namesakes(name)?;
        Ok(namesakes.iter().any(|(_, holder)| holder.kind == kind && tree.contains(holder.file)))
    };
    let known_scopes = if decl.is_made_by_rule() {
        let is_open = !decl.qualifier.starts_with("::");
        if !(is_open && agrees) {
            return Ok(false);
        }
        known.len()
    } else if decl.step.is_some() {
        match fit(decl, index.file(decl.file()).path, last) {
            Fit::Namespace if agrees => known.len(),
            Fit::Path => 1,
            // A target has a record of its name.
            Fit::Shared if is_in_tree(last, Kind::Record)? => 1,
            Fit::Anywhere => 0,
            Fit::Namespace | Fit::Shared | Fit::None => return Ok(false),
        }
    } else {
        return Ok(false);
    };
    for outer in qualifier.iter().rev().skip(known_scopes).filter(|outer| !outer.is_empty()) {
        if !is_in_tree(outer, Kind::Namespace)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The records with pasted names that the statement `decl` helps to make.
pub fn made_by(decl: &Decl) -> Vec<Decl> {
    if decl.step.is_some() || decl.flags.contains(Flags::GENERATED) {
        return Vec::new();
    }
    let is_made = |symbol: &Symbol| {
        symbol.place() == decl.place()
            && symbol.flags.contains(Flags::PASTED)
            && !symbol.flags.intersects(Flags::ALIAS | Flags::GENERATED)
    };
    decl.home.matching(is_made).collect()
}
