//! Finds symbols by name, and by id.

use std::cmp::Reverse;

use concord_languages::Vocabulary;
use concord_languages::resolve::{Codebase, Decl, Family, Holder};
use concord_model::{Budget, Categories, FileId, Flags, Kind, Name, Place, shared_tail};
use concord_store::Tree;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::Entity;
use super::identity::{entities_in, entity_of};
use super::overloads::overloads;
use super::records::{generated, is_named_after};
use super::resolution::resolve;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::popularity;
use crate::qualified::{spellings, split_name};
use crate::signature::Signature;

/// How a symbol is asked for.
#[derive(Clone, Copy)]
pub enum SymbolQuery<'a> {
    /// A bare name, or any tail of a qualified one. It may be mangled, have its types, or be in a frame.
    Name(&'a str),
    /// The id of an [`Entity`], from any tree.
    Id(&'a str),
}

/// The symbols that `query` means in each of `trees`. An id that none has is an error.
pub fn symbols(
    index: &Index,
    trees: &[&Tree],
    query: SymbolQuery,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let is_printed = |text: &str, read: &Signature| {
        read.name != text && (read.is_from_tool || text.contains(['(', '<']))
    };
    let printed = match query {
        SymbolQuery::Name(text) => Signature::parse(text).filter(|read| is_printed(text, read)),
        SymbolQuery::Id(_) => None,
    };
    let mut entities = Vec::new();
    for tree in trees {
        if let Some(printed) = &printed {
            entities.extend(printed_as(index, tree, &printed.name, printed, budget)?);
        }
        entities.extend(most_used_first(index, tree, in_tree(index, tree, query, budget)?)?);
    }
    match query {
        SymbolQuery::Id(id) if entities.is_empty() => Err(unknown_id(id)),
        _ if printed.is_none() => Ok(entities),
        _ => {
            let key = |entity: &Entity| (entity.location.tree.clone(), entity.id.clone());
            Ok(entities.into_iter().unique_by(key).collect())
        }
    }
}

/// The symbols called `name`. Where they are functions, only the overloads most like `printed` count.
pub fn printed_as(
    index: &Index,
    tree: &Tree,
    name: &str,
    printed: &Signature,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let entities = most_used_first(index, tree, named(index, tree, name, budget)?)?;
    if printed.parameters.is_none() || !entities.iter().any(|entity| entity.kind.is_function()) {
        return Ok(entities);
    }
    let mut fitting = Vec::new();
    for entity in entities {
        let likeness = |overload: &Entity| {
            let of =
                |decl: &Decl| printed.likeness(&decl.signature, decl.flags.contains(Flags::CONST));
            overload.decls.iter().map(of).max()
        };
        let best = overloads(index, &entity, budget)?.into_iter().max_set_by_key(likeness);
        fitting
            .extend(best.into_iter().map(|one| if one.has_fellows { one } else { entity.clone() }));
    }
    Ok(fitting)
}

/// Reorders the definitions outside tests among `entities`, which come first and have one name.
fn most_used_first(index: &Index, tree: &Tree, mut entities: Vec<Entity>) -> Result<Vec<Entity>> {
    let is_ordinary = |entity: &&Entity| {
        let rank = Rank::of(index, entity.first());
        !rank.is_in_test && !rank.is_undefined
    };
    let count = entities.iter().take_while(is_ordinary).count();
    if count > 1 {
        let definitions = popularity::of_name(index, tree, &entities[0].name)?;
        let files: FxHashMap<_, _> =
            definitions.iter().rev().map(|one| ((one.file, &one.owner[..]), one.files)).collect();
        entities[..count].sort_by_cached_key(|entity| {
            let first = entity.first();
            Reverse(files.get(&(first.file(), first.owner_name())).copied().unwrap_or(0))
        });
    }
    Ok(entities)
}

/// The symbols that `query` means in `tree`, if any.
pub fn in_tree(
    index: &Index,
    tree: &Tree,
    query: SymbolQuery,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    match query {
        SymbolQuery::Name(text) => named(index, tree, text, budget),
        SymbolQuery::Id(id) => with_id(index, tree, id, budget).map(Vec::from_iter),
    }
}

/// The failure to find the symbol `id`.
pub fn unknown_id(id: &str) -> Error {
    Error::NotFound(format!("there is no symbol {id}; look it up again by name"))
}

/// As [`symbols`], but only those that a reader must choose between. An id leaves no choice.
pub fn choices(
    index: &Index,
    trees: &[&Tree],
    query: SymbolQuery,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let families = trees.chunk_by(|a, b| a.standing.family == b.standing.family);
    let leaders_last =
        families.flat_map(|trees| trees.iter().sorted_by_key(|tree| tree.standing.rank).rev());
    let mut entities = symbols(index, &leaders_last.copied().collect_vec(), query, budget)?;
    if let SymbolQuery::Id(_) = query {
        return Ok(Vec::from_iter(entities.pop()));
    }
    // The same symbol in several trees is one choice, which the last of them stands for.
    let key = |entity: &Entity| {
        (entity.qualified.clone(), index.snapshot().file(entity.first().file()).name())
    };
    let last_tree: FxHashMap<_, _> =
        entities.iter().map(|entity| (key(entity), entity.location.tree.clone())).collect();
    entities.retain(|entity| last_tree[&key(entity)] == entity.location.tree);
    // A class stands for its constructors, which its page leads to.
    if let [class, constructors] = &entities[..]
        && constructors.qualified == format!("{}::{}", class.qualified, class.name)
    {
        entities.pop();
    }
    Ok(entities)
}

/// `entities`, where each class among them stands for its constructors.
pub fn without_constructors(mut entities: Vec<Entity>) -> Vec<Entity> {
    let classes = entities.iter().filter(|entity| entity.kind.is_class());
    let constructors: FxHashSet<_> =
        classes.map(|class| format!("{}::{}", class.qualified, class.name)).collect();
    entities.retain(|entity| !constructors.contains(&entity.qualified));
    entities
}

/// The order of a name's symbols. The least is first, and earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_in_test: bool,
    is_undefined: bool,
    /// Ordinary code has the least.
    sort_of_file: u8,
    family: Family,
    is_private: bool,
    file: FileId,
    place: Place,
}

impl Rank {
    fn of(index: &Index, decl: &Decl) -> Self {
        let categories = index.file(decl.file()).categories;
        Self {
            is_in_test: categories.contains(Categories::TEST),
            is_undefined: !decl.is_definition(),
            sort_of_file: categories.bits(),
            family: decl.family(),
            is_private: decl.flags.contains(Flags::FILE_LOCAL),
            file: decl.file(),
            place: decl.place(),
        }
    }
}

/// The symbols of `tree` that a bare name or any tail of a qualified one means, best first.
///
/// A test's words are common ones, such as `add` and `inline`, so they count only where the name
/// means nothing else outside tests.
pub fn named(index: &Index, tree: &Tree, text: &str, budget: &Budget) -> Result<Vec<Entity>> {
    let text = text.trim().trim_start_matches(['@', '%']);
    let mut announced = Vec::new();
    for spelling in spellings(text) {
        let mut entities = spelled(index, tree, &spelling, false, budget)?;
        if entities.first().is_none_or(|best| Rank::of(index, best.first()).is_in_test) {
            entities.splice(..0, spelled(index, tree, &spelling, true, budget)?);
        }
        // IR declares each overload of an intrinsic, whose record has a shorter name.
        if entities.iter().any(|entity| entity.first().is_definition()) {
            return Ok(entities);
        } else if announced.is_empty() {
            announced = entities;
        }
    }
    Ok(announced)
}

/// As [`named`], for one spelling. Unless it has a scope, it is either a test's word or not.
fn spelled(
    index: &Index,
    tree: &Tree,
    text: &str,
    in_tests: bool,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let (qualifier, name) = split_name(text);
    if name.is_empty() || (in_tests && !qualifier.is_empty()) {
        return Ok(Vec::new());
    }
    // An inline namespace is not the owner of its members: its own owner is.
    let mut owners = FxHashSet::default();
    if let Some(last) = qualifier.last() {
        let scopes = index.namesakes(last)?;
        let namespaces = scopes.iter().filter(|(_, holder)| holder.kind == Kind::Namespace);
        owners.extend(namespaces.map(|(owner, _)| owner.clone()).chain([Name::from(last)]));
    }
    let is_possible = |(owner, holder): &&(Name, Holder)| {
        // An enumerator may be named through its plain enum, which is not its owner either.
        let is_owned = match qualifier[..] {
            [] => Vocabulary::of_scope(owner).is_some() == in_tests,
            _ => owners.contains(owner) || holder.kind == Kind::Enumerator,
        };
        tree.file_ids().contains(holder.file) && is_owned
    };
    let by_owner = index.namesakes(&name)?.iter().filter(is_possible).cloned().into_group_map();
    let mut entities = Vec::new();
    for (owner, mut holders) in by_owner {
        holders.sort_by_key(|holder| (index.file(holder.file).categories.bits(), holder.file));
        let found = entities_in(index, holders, &owner, &name, None, budget)?.into_iter();
        entities.extend(found.filter(|entity| entity.answers_to(&qualifier, text)));
    }
    if entities.is_empty() && !qualifier.is_empty() {
        entities = in_outer_scopes(index, tree, &qualifier, &name, budget)?;
    }
    // A rule does not know which of its members a class has written by hand.
    let is_made = |entity: &Entity| entity.first().is_made_by_rule();
    let written = entities.iter().filter(|entity| !is_made(entity) && entity.kind != Kind::Record);
    let written: FxHashSet<_> = written.map(|entity| entity.qualified.clone()).collect();
    entities.retain(|entity| !is_made(entity) || !written.contains(&entity.qualified));
    // The declarations of an intrinsic are uses of its record.
    if entities.iter().any(|entity| entity.kind == Kind::Record) {
        entities.retain(|entity| {
            let first = entity.first();
            first.is_definition() || !index.language(first.file()).is_intrinsic(&entity.name)
        });
    }
    entities.sort_by_cached_key(|entity| Rank::of(index, entity.first()));
    Ok(entities.into_iter().unique_by(|entity| entity.id.clone()).collect())
}

/// What TableGen makes that code can name so, within scopes that no record spells.
fn in_outer_scopes(
    index: &Index,
    tree: &Tree,
    qualifier: &[String],
    name: &str,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let namesakes = index.namesakes(name)?;
    let files = namesakes.iter().map(|(_, holder)| holder.file).unique();
    let files =
        files.filter(|&it| tree.file_ids().contains(it) && index.file(it).profile.has_rules);
    let mut entities = Vec::new();
    for file in files {
        for decl in index.symbols(file)?.named(name) {
            budget.check()?;
            if is_named_after(index, &decl, qualifier)? {
                entities.push(generated(index, &decl)?);
            }
        }
    }
    Ok(entities)
}

/// An id, taken apart: `GROUP:PATH//QUALIFIED`. A local's group is its place, and any other
/// symbol's is its family.
struct ParsedId<'a> {
    group: &'a str,
    path: &'a str,
    qualified: &'a str,
}

impl<'a> ParsedId<'a> {
    fn new(id: &'a str) -> Option<Self> {
        let (group, rest) = id.split_once(':')?;
        let (path, qualified) = rest.split_once("//")?;
        Some(Self { group, path, qualified })
    }

    fn fits(&self, entity: &Entity) -> bool {
        entity.qualified == self.qualified && entity.first().family().to_string() == self.group
    }
}

/// The symbol that `id` means in `tree`. If its file is not there, the nearest namesake is.
pub fn with_id(index: &Index, tree: &Tree, id: &str, budget: &Budget) -> Result<Option<Entity>> {
    // An overload's id goes on with `//` and its parameters.
    let Some(at) = id.find("//(") else { return whole_with_id(index, tree, id, budget) };
    let Some(whole) = whole_with_id(index, tree, &id[..at], budget)? else { return Ok(None) };
    let is_it = |overload: &Entity| overload.id[whole.id.len()..] == id[at..];
    Ok(overloads(index, &whole, budget)?.into_iter().find(is_it))
}

fn parse_id(id: &str) -> Result<ParsedId<'_>> {
    ParsedId::new(id).ok_or_else(|| {
        Error::BadQuery(format!("{id:?} is no symbol's id; take one from `resolve` or `symbol`"))
    })
}

/// The symbol `id`, which is no single overload, if `tree` has it in the file that the id names.
pub fn in_its_file(
    index: &Index,
    tree: &Tree,
    id: &str,
    budget: &Budget,
) -> Result<Option<Entity>> {
    let parsed = parse_id(id)?;
    let Some(file) = tree.find(parsed.path) else { return Ok(None) };
    if !parsed.group.contains('.') {
        return declared_in(index, file, &parsed, budget);
    }
    let Ok(place) = parsed.group.parse() else { return Ok(None) };
    Ok(resolve(index, file, place, budget)?.entities.into_iter().find(|entity| entity.id == id))
}

fn whole_with_id(index: &Index, tree: &Tree, id: &str, budget: &Budget) -> Result<Option<Entity>> {
    let (parsed, found) = (parse_id(id)?, in_its_file(index, tree, id, budget)?);
    if found.is_some() || parsed.group.contains('.') {
        return Ok(found);
    }
    let likeness = |entity: &Entity| shared_tail(&entity.location.path, parsed.path);
    let is_test = |file| index.file(file).categories.contains(Categories::TEST);
    let mut trees = index.snapshot().trees().iter();
    let is_in_code = trees.find_map(|tree| tree.find(parsed.path)).is_some_and(|it| !is_test(it));
    let is_same = |entity: &Entity| {
        let is_private = entity.first().flags.contains(Flags::FILE_LOCAL);
        // A test may have a stand-in for a class, and keep it after the class is gone.
        let is_stand_in = is_in_code && is_test(entity.first().file()) && likeness(entity) < 2;
        parsed.fits(entity) && (likeness(entity) > 0 || !is_private) && !is_stand_in
    };
    let namesakes = named(index, tree, parsed.qualified, budget)?.into_iter().filter(is_same);
    Ok(namesakes.min_by_key(|entity| Reverse(likeness(entity))))
}

fn declared_in(
    index: &Index,
    file: FileId,
    id: &ParsedId,
    budget: &Budget,
) -> Result<Option<Entity>> {
    let (scopes, name) = split_name(id.qualified);
    let may_fit = |decl: &Decl| {
        decl.written_path().last().is_none_or(|last| scopes.last().is_some_and(|own| own == last))
    };
    let symbols = index.symbols(file)?;
    for decl in
        symbols.named(&name).filter(may_fit).unique_by(|decl| (decl.family(), decl.member_path()))
    {
        let entity = entity_of(index, &decl, budget)?;
        if id.fits(&entity) {
            return Ok(Some(entity));
        }
    }
    Ok(None)
}
