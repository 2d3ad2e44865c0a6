//! A symbol as a reader thinks of it, with all its definitions and declarations.

use concord_indexer::Language;
use concord_model::{Deadline, FileId, Flags, Kind, Name, Place};
use concord_store::Tree;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::directory::{Holder, distance};
use super::table::{Decl, Family};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::file::FileExt;
use crate::limits;
use crate::matching::{is_within, split_name};

#[derive(Clone)]
pub struct Entity {
    /// It names no tree, so it also finds the same symbol in others.
    pub id: String,
    pub name: Name,
    pub qualified: String,
    pub kind: Kind,
    /// A record's names in C++ and IR, qualified.
    pub aliases: Vec<Name>,
    /// Definitions first. Never empty.
    pub decls: Vec<Decl>,
    /// How many more files open it, if it is a namespace.
    pub omitted_files: usize,
    places: FxHashSet<(FileId, Place)>,
}

impl Entity {
    pub(super) fn new(engine: &Engine, path: &[Name], mut decls: Vec<Decl>) -> Self {
        let file = |decl: &Decl| engine.snapshot().file(decl.file());
        decls.sort_by_key(|decl| {
            let is_derivative = decl.flags.contains(Flags::SPECIALIZATION);
            (
                !decl.is_definition(),
                is_derivative,
                file(decl).traits().bits(),
                decl.file(),
                decl.place(),
            )
        });
        Self::in_order(engine, path, decls)
    }

    pub(super) fn in_order(engine: &Engine, path: &[Name], decls: Vec<Decl>) -> Self {
        let file = |decl: &Decl| engine.snapshot().file(decl.file());
        let first = &decls[0];
        let qualified = path.iter().chain([&first.name]).join("::");
        let group = if first.is_local() {
            format!("{}.{}", first.line, first.column)
        } else {
            first.family().to_string()
        };
        // Out of its class, a field's definition reads as a variable's, and a function's as a method's.
        let is_telling = |decl: &&Decl| {
            decl.qualifier.is_empty() && (decl.is_definition() || decl.family() != Family::Type)
        };
        let kind = decls.iter().find(is_telling).filter(|_| first.step.is_none());
        Self {
            id: format!("{group}:{}//{qualified}", file(first).path),
            name: first.name.clone(),
            kind: kind.unwrap_or(first).kind,
            qualified,
            aliases: Vec::new(),
            omitted_files: 0,
            places: decls.iter().map(|decl| (decl.file(), decl.place())).collect(),
            decls,
        }
    }

    pub fn first(&self) -> &Decl {
        &self.decls[0]
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.is_definition())
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| !decl.is_definition())
    }

    /// Its definitions, or its declarations if it has none.
    pub fn best(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.role == self.first().role)
    }

    /// Its own name and its aliases, bare.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let aliases = self.aliases.iter().map(|alias| alias.rsplit("::").next().unwrap_or(alias));
        [self.name.as_str()].into_iter().chain(aliases)
    }

    /// Whether `text`, which is already known to end with one of its names, is a tail of it.
    fn answers_to(&self, qualifier: &[String], text: &str) -> bool {
        let is_alias =
            self.aliases.iter().any(|alias| format!("::{alias}").ends_with(&format!("::{text}")));
        let is_generated = |decl: &Decl| {
            self.kind == Kind::Record
                && is_within(decl, &decl.home.table.qualified_name(decl), qualifier)
        };
        is_alias
            || is_within(self.first(), &self.qualified, qualifier)
            || self.decls.iter().any(is_generated)
    }

    pub(super) fn is_declared_at(&self, file: FileId, place: Place) -> bool {
        self.places.contains(&(file, place))
    }

    pub(super) fn contains(&self, decl: &Decl) -> bool {
        let is_same_namespace =
            || decl.kind == Kind::Namespace && decl.member_path() == self.first().member_path();
        let is_named = self.names().any(|name| name == decl.name);
        is_named
            && (self.is_declared_at(decl.file(), decl.place())
                || (self.kind == Kind::Namespace && is_same_namespace()))
    }
}

impl Engine {
    pub fn entity_of(&self, decl: &Decl) -> Result<Entity> {
        let alone = || {
            Entity::new(
                self,
                &decl.written_path().into_iter().map_into().collect_vec(),
                vec![decl.clone()],
            )
        };
        if decl.is_local() {
            return Ok(alone());
        } else if let Some(step) =
            decl.step.as_ref().map(|_| decl.clone()).or(self.record_behind(decl)?)
        {
            return self.record(&step);
        }
        let file = self.snapshot().file(decl.file());
        let owner = decl.written_path().pop().unwrap_or_default();
        let mut holders = self.holders(file.tree, owner, &decl.name)?;
        let is_private = decl.flags.contains(Flags::FILE_LOCAL)
            || decl.kind == Kind::Macro
            || file.language() == Language::Llvm;
        holders.retain(|holder| !is_private || holder.file == file.id);
        holders.sort_by_cached_key(|holder| distance(file, self.snapshot().file(holder.file)));
        let entities = self.entities_in(holders, owner, &decl.name, Some(decl.family()))?;
        Ok(entities.into_iter().find(|entity| entity.contains(decl)).unwrap_or_else(alone))
    }

    fn entities_in(
        &self,
        mut holders: Vec<Holder>,
        owner: &str,
        name: &str,
        family: Option<Family>,
    ) -> Result<Vec<Entity>> {
        let (mut namespaces, all) = (0, holders.len());
        holders.retain(|holder| {
            namespaces += usize::from(holder.kind == Kind::Namespace);
            holder.kind != Kind::Namespace || namespaces <= limits::NAMESPACE_FILES
        });
        let omitted_files = all - holders.len();
        let mut decls = Vec::new();
        for file in holders.iter().map(|holder| holder.file).unique() {
            let is_meant = |decl: &Decl| {
                decl.kind != Kind::Using
                    && family.is_none_or(|family| decl.family() == family)
                    && decl.written_path().pop().unwrap_or_default() == owner
            };
            decls.extend(self.symbols(file)?.named(name).filter(is_meant));
        }
        let mut entities = self.partition(decls)?;
        entities
            .iter_mut()
            .filter(|entity| entity.kind == Kind::Namespace)
            .for_each(|entity| entity.omitted_files = omitted_files);
        Ok(entities)
    }

    /// The symbols of `tree` that a bare name or any tail of a qualified one means, best first.
    pub fn entities_named(
        &self,
        tree: &Tree,
        text: &str,
        deadline: &Deadline,
    ) -> Result<Vec<Entity>> {
        let (qualifier, name) = split_name(text.trim().trim_start_matches(['@', '%']));
        let (namesakes, files) = (self.namesakes(&name)?, tree.file_ids());
        let is_possible = |(owner, holder): &&(Name, Holder)| {
            let is_owned = qualifier.last().is_none_or(|last| last == owner)
                || holder.kind == Kind::Enumerator;
            files.contains(holder.file) && is_owned && !name.is_empty()
        };
        let mut entities = Vec::new();
        for (owner, holders) in namesakes
            .iter()
            .filter(is_possible)
            .map(|(owner, holder)| (owner, *holder))
            .into_group_map()
        {
            deadline.check()?;
            let holders = holders.into_iter().sorted_by_key(|holder| {
                (self.snapshot().file(holder.file).traits().bits(), holder.file)
            });
            entities.extend(
                self.entities_in(holders.collect(), owner, &name, None)?
                    .into_iter()
                    .filter(|entity| entity.answers_to(&qualifier, text)),
            );
        }
        // IR's declarations of an intrinsic are uses of its record.
        if entities.iter().any(|entity| entity.kind == Kind::Record) {
            entities.retain(|entity| {
                entity.first().is_definition() || !entity.name.starts_with("llvm.")
            });
        }
        entities.sort_by_cached_key(|entity| {
            let first = entity.first();
            let traits = self.snapshot().file(first.file()).traits();
            let is_test = traits.contains(concord_indexer::Traits::TEST);
            (
                is_test,
                !first.is_definition(),
                traits.bits(),
                first.family(),
                first.flags.contains(Flags::FILE_LOCAL),
                first.file(),
                first.place(),
            )
        });
        Ok(entities.into_iter().unique_by(|entity| entity.id.clone()).collect())
    }

    pub fn entities_named_in(
        &self,
        trees: &[&Tree],
        text: &str,
        deadline: &Deadline,
    ) -> Result<Vec<Entity>> {
        trees.iter().map(|tree| self.entities_named(tree, text, deadline)).flatten_ok().collect()
    }

    /// The symbol that `id` means in each of `trees` that has it. Never empty.
    pub fn entity_in(&self, trees: &[&Tree], id: &str, deadline: &Deadline) -> Result<Vec<Entity>> {
        let entities: Vec<_> =
            trees.iter().map(|tree| self.entity(tree, id, deadline)).flatten_ok().try_collect()?;
        let missing =
            || Error::NotFound(format!("there is no symbol {id}; look it up again by name"));
        Some(entities).filter(|entities| !entities.is_empty()).ok_or_else(missing)
    }

    /// The symbol that `id` means in `tree`. If its file is not there, the nearest namesake is.
    pub fn entity(&self, tree: &Tree, id: &str, deadline: &Deadline) -> Result<Option<Entity>> {
        let parts =
            id.split_once(':').and_then(|(group, rest)| Some((group, rest.split_once("//")?)));
        let Some((group, (path, qualified))) = parts else {
            return Err(Error::BadQuery(format!(
                "{id:?} is no symbol's id; take one from `resolve` or `symbol`"
            )));
        };
        let (scopes, name) = split_name(qualified);
        let file = tree.find(path).map(|file| self.snapshot().file(file));
        if let Some((line, column)) = group.split_once('.') {
            let place = line.parse().ok().zip(column.parse().ok());
            let place = place.map(|(line, column)| Place::new(line, column));
            let Some((file, place)) = file.zip(place) else { return Ok(None) };
            return Ok(self
                .resolve(file, place, deadline)?
                .entities
                .into_iter()
                .find(|entity| entity.id == id));
        }
        let is_meant = |entity: &Entity| {
            entity.qualified == qualified && entity.first().family().to_string() == group
        };
        if let Some(file) = file {
            let symbols = self.symbols(file.id)?;
            let is_near = |decl: &Decl| {
                decl.written_path()
                    .last()
                    .is_none_or(|last| scopes.last().is_some_and(|own| own == last))
            };
            for decl in symbols
                .named(&name)
                .filter(is_near)
                .unique_by(|decl| (decl.family(), decl.member_path()))
            {
                if let Some(entity) = Some(self.entity_of(&decl)?).filter(is_meant) {
                    return Ok(Some(entity));
                }
            }
        }
        let shared_steps = |entity: &Entity| {
            let own = self.snapshot().file(entity.first().file()).path;
            own.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count()
        };
        let is_same = |entity: &Entity| {
            is_meant(entity)
                && (shared_steps(entity) > 0 || !entity.first().flags.contains(Flags::FILE_LOCAL))
        };
        Ok(self
            .entities_named(tree, qualified, deadline)?
            .into_iter()
            .filter(is_same)
            .rev()
            .max_by_key(shared_steps))
    }
}
