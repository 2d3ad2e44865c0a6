//! Where a name that a tree lacks last was, or first appears.

use std::fmt;

use concord_languages::resolve::{Codebase, Lines, word_at};
use concord_model::{Budget, Categories, Kind, Place, Role, words::is_word};
use concord_store::{File, Tree};
use itertools::Itertools;
use serde::Serialize;

use super::trees::kin;
use crate::browse::trees_searched;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::limits;
use crate::qualified::split_name;
use crate::query::{Field, Pattern, Query};
use crate::search::Options;
use crate::xref::entity::Entity;
use crate::xref::lookup::{SymbolQuery, in_tree, without_constructors};
use crate::xref::sites::{Site, sites_of_each};

/// A symbol that one tree lacks, in the nearest version that has it.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Sighting {
    /// The tree that lacks it.
    pub missing_from: String,
    /// Whether the site is in an `earlier` version than that tree, or in a `later` one.
    pub when: When,
    pub id: String,
    pub qualified: String,
    #[schema(value_type = String)]
    pub kind: Kind,
    pub site: Site,
}

/// One way through the versions of a family.
#[derive(Clone, Copy, PartialEq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Earlier,
    Later,
}

/// How much of a name a tree has. What is left of a class that is gone is often an announcement, or
/// a test's stand-in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    InTests,
    Declared,
    Defined,
}

impl Presence {
    fn of(index: &Index, entity: &Entity) -> Self {
        match entity.first() {
            decl if index.file(decl.file()).categories.contains(Categories::TEST) => Self::InTests,
            decl if decl.is_definition() => Self::Defined,
            _ => Self::Declared,
        }
    }
}

impl Sighting {
    /// What joins its name to its tree in a sentence.
    pub fn verb(&self) -> &'static str {
        match self.when {
            When::Earlier => "was last in",
            When::Later => "first appears in",
        }
    }

    /// The names of the trees between which it went or came, old and new.
    pub fn trees(&self) -> [&str; 2] {
        match self.when {
            When::Earlier => [&self.site.tree, &self.missing_from],
            When::Later => [&self.missing_from, &self.site.tree],
        }
    }
}

impl fmt::Display for Sighting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Site { tree, path, line, .. } = &self.site;
        write!(out, "{} {} {tree}, at {path}:{line}", self.qualified, self.verb())
    }
}

/// Where other versions have what `query` means, for each of `trees` that lacks it. What `trees`
/// themselves have is left out, since the asker sees it already.
pub fn sightings(
    index: &Index,
    trees: &[&Tree],
    query: SymbolQuery,
    budget: &Budget,
) -> Result<Vec<Sighting>> {
    let is_asked = |tree: &Tree| trees.iter().any(|asked| asked.name == tree.name);
    let mut sightings = Vec::new();
    for &tree in trees {
        let [earlier, later] = kin(index, tree);
        if earlier.iter().chain(&later).all(|other| is_asked(other))
            || is_plainly_defined(index, tree, query)?
        {
            continue;
        }
        let own = nearest_best(index, &[tree], query, budget)?.map(|own| own.presence);
        if own == Some(Presence::Defined) {
            continue;
        }
        let [earlier, later] = [earlier, later].map(|kin| nearest_best(index, &kin, query, budget));
        let found = [(When::Earlier, earlier?), (When::Later, later?)].into_iter();
        let found = found.filter_map(|(when, found)| Some((when, found?)));
        for (when, found) in found.max_set_by_key(|(_, found)| found.presence) {
            if Some(found.presence) <= own || is_asked(found.tree) {
                continue;
            }
            let entities = without_constructors(found.entities).into_iter();
            let entities = entities.take(limits::SIGHTINGS).collect_vec();
            let sites = sites_of_each(index, entities.iter().map(Entity::first), budget)?;
            sightings.extend(entities.into_iter().zip(sites).map(|(entity, site)| {
                let Entity { id, qualified, kind, .. } = entity;
                Sighting { missing_from: tree.name.clone(), when, id, qualified, kind, site }
            }));
        }
    }
    Ok(sightings.into_iter().unique_by(|it| (it.site.tree.clone(), it.id.clone())).collect())
}

/// Whether the terms alone show that `tree` defines a name outside tests. Telling apart all the
/// symbols of a common name would take long.
fn is_plainly_defined(index: &Index, tree: &Tree, query: SymbolQuery) -> Result<bool> {
    let SymbolQuery::Name(text) = query else { return Ok(false) };
    let (scopes, name) = split_name(text);
    Ok(index.namesakes(&name)?.iter().any(|(owner, holder)| {
        tree.file_ids().contains(holder.file)
            && holder.role == Role::Definition
            && (scopes.is_empty() || scopes == [owner.as_str()])
            && !index.file(holder.file).categories.contains(Categories::TEST)
    }))
}

/// The best that one tree has of a name.
struct Found<'a> {
    tree: &'a Tree,
    presence: Presence,
    entities: Vec<Entity>,
}

/// What the first of `trees` that has the most of it has for `query`.
fn nearest_best<'a>(
    index: &Index,
    trees: &[&'a Tree],
    query: SymbolQuery,
    budget: &Budget,
) -> Result<Option<Found<'a>>> {
    let mut best: Option<Found> = None;
    for &tree in trees {
        let entities = in_tree(index, tree, query, budget)?;
        let entities = entities.into_iter().max_set_by_key(|entity| Presence::of(index, entity));
        let Some(presence) = entities.first().map(|it| Presence::of(index, it)) else { continue };
        if best.as_ref().is_none_or(|best| presence > best.presence) {
            best = Some(Found { tree, presence, entities });
        }
        if presence == Presence::Defined {
            break;
        }
    }
    Ok(best)
}

/// The sightings of the whole name of `entity`, if that is only an announcement or a stand-in.
pub fn sightings_of(index: &Index, entity: &Entity, budget: &Budget) -> Result<Vec<Sighting>> {
    if Presence::of(index, entity) == Presence::Defined || entity.first().is_local() {
        return Ok(Vec::new());
    }
    let tree = index.snapshot().file(entity.first().file()).tree;
    let mut found = sightings(index, &[tree], SymbolQuery::Name(&entity.qualified), budget)?;
    found.retain(|sighting| sighting.qualified == entity.qualified);
    Ok(found)
}

/// The sightings of the name at `place`, within the scope that is written before it, or else bare.
pub fn sightings_at(
    index: &Index,
    file: File,
    place: Place,
    budget: &Budget,
) -> Result<Vec<Sighting>> {
    let mut lines = Lines::new(index, file.id);
    let text = lines.get(place.line)?;
    let word = word_at(text, place);
    let before = text[..word.start].strip_suffix("::").unwrap_or_default();
    let scope =
        before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let qualified = is_word(scope).then(|| format!("{scope}::{}", &text[word.clone()]));
    for name in qualified.as_deref().into_iter().chain([&text[word]]) {
        let found = sightings(index, &[file.tree], SymbolQuery::Name(name), budget)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// The sightings of the name that `query` seeks, if it seeks just one and has `found` no files.
pub fn sightings_of_search(
    index: &Index,
    query: &Query,
    options: &Options,
    found: usize,
) -> Result<Vec<Sighting>> {
    if found > 0 || options.deadline.has_passed() {
        return Ok(Vec::new());
    }
    let trees = trees_searched(index, query, &options.trees)?;
    let terms = query
        .parts()
        .iter()
        .map(|part| if let Query::Term(term) = part { Some(term) } else { None });
    let mut names = terms.flatten().collect_vec();
    if names.iter().any(|term| term.field == Field::Defs) {
        names.retain(|term| term.field == Field::Defs);
    }
    match names.iter().map(|term| &term.pattern).collect_vec()[..] {
        [name @ (Pattern::Code(_) | Pattern::Phrase(_))] => {
            sightings(index, &trees, SymbolQuery::Name(name.text()), &options.deadline)
        }
        _ => Ok(Vec::new()),
    }
}

/// `error`, with where the symbol is if it says that `trees` lack what `query` means.
pub fn explained(
    index: &Index,
    error: Error,
    trees: &[&Tree],
    query: SymbolQuery,
    budget: &Budget,
) -> Error {
    let (Error::NotFound(_), SymbolQuery::Id(id)) = (&error, query) else { return error };
    match sightings(index, trees, query, budget) {
        Ok(found) if !found.is_empty() => Error::NotFound(format!(
            "{} has no symbol {id}; {}",
            found[0].missing_from,
            found.iter().join("; ")
        )),
        _ => error,
    }
}
