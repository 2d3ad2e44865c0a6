//! Base and derived classes, overriding methods, and the records that a statement makes.

use std::sync::Arc;

use concord_languages::resolve::{Codebase, Decl, reachable};
use concord_model::{Budget, FileId, Flags, Kind, Name, Symbol};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::entity::Entity;
use super::identity::qualified_name;
use super::records::made_by;
use super::resolvers::Resolvers;
use super::sites::{Site, sites_of_each};
use crate::error::{Error, Result};
use crate::index::Index;

/// What a symbol is related to, each as a `T`.
pub struct Relations<T = Relative> {
    pub bases: Vec<T>,
    /// The classes that derive directly.
    pub derived: Vec<T>,
    /// The methods that this one overrides, nearest first.
    pub overridden: Vec<T>,
    /// The methods that override this one, each where its class declares it.
    pub overrides: Vec<T>,
    /// The records with pasted names that this statement makes.
    pub made: Vec<T>,
}

/// A symbol that is related to another.
pub struct Relative {
    pub name: Name,
    pub qualified: String,
    pub site: Site,
    /// It is a record, whose name need not be written at its site.
    pub is_generated: bool,
}

impl<T> Default for Relations<T> {
    fn default() -> Self {
        Self { bases: vec![], derived: vec![], overridden: vec![], overrides: vec![], made: vec![] }
    }
}

/// `decls`, as they are shown.
pub(super) fn relatives(index: &Index, decls: &[Decl], budget: &Budget) -> Result<Vec<Relative>> {
    let relative = |(decl, site): (&Decl, Site)| {
        budget.check()?;
        let qualified = qualified_name(index, decl)?;
        Ok(Relative { name: decl.name.clone(), qualified, site, is_generated: decl.step.is_some() })
    };
    decls.iter().zip(sites_of_each(index, decls, budget)?).map(relative).collect()
}

/// The relatives of `entity`, as they are shown.
pub fn relations(index: &Index, entity: &Entity, budget: &Budget) -> Result<Relations> {
    let related = related_decls(index, entity, budget)?;
    let shown = |decls| relatives(index, decls, budget);
    Ok(Relations {
        bases: shown(&related.bases)?,
        derived: shown(&related.derived)?,
        overridden: shown(&related.overridden)?,
        overrides: shown(&related.overrides)?,
        made: shown(&related.made)?,
    })
}

/// The declarations of the relatives of `entity`.
pub fn related_decls(index: &Index, entity: &Entity, budget: &Budget) -> Result<Relations<Decl>> {
    let resolvers = &mut Resolvers::new(index, budget);
    Ok(Relations {
        bases: bases_of(index, entity)?,
        derived: derived_from(resolvers, entity)?,
        overridden: overridden(resolvers, entity)?,
        overrides: overrides(resolvers, entity, None)?,
        made: made_by(entity.first()),
    })
}

fn can_be_base(entity: &Entity) -> bool {
    entity.kind.is_class() || entity.kind == Kind::Multiclass
}

fn bases_of(index: &Index, entity: &Entity) -> Result<Vec<Decl>> {
    if matches!(entity.kind, Kind::Record | Kind::Defm) {
        // The last step is the statement with the parents, which is written apart from a pasted name.
        let steps = entity.definitions().filter(|decl| decl.kind != Kind::Enumerator);
        let last = steps.last().unwrap_or(entity.first());
        let has_parents =
            |symbol: &Symbol| symbol.place() == last.place() && !symbol.bases.is_empty();
        let statement = last.home.matching(has_parents).next();
        return statement.map_or(Ok(Vec::new()), |statement| bases(index, &statement));
    } else if !can_be_base(entity) {
        return Ok(Vec::new());
    }
    let all: Vec<_> =
        entity.definitions().map(|class| bases(index, class)).flatten_ok().try_collect()?;
    Ok(all.into_iter().unique().collect())
}

/// The classes that derive directly from `entity`.
pub(super) fn derived_from(resolvers: &mut Resolvers, entity: &Entity) -> Result<Vec<Decl>> {
    if !can_be_base(entity) {
        return Ok(Vec::new());
    }
    // A template may have no definition but its specialisations.
    let primary = entity.decls.iter().find(|decl| !decl.flags.contains(Flags::SPECIALIZATION));
    derived_in(resolvers, primary.unwrap_or(entity.first()))
}

/// The virtual methods that `entity` overrides, nearest first.
pub(super) fn overridden(resolvers: &mut Resolvers, entity: &Entity) -> Result<Vec<Decl>> {
    let (index, methods) = (resolvers.index, in_class(entity).collect_vec());
    let Some(class) = methods.first().and_then(|method| method.owner()) else {
        return Ok(Vec::new());
    };
    let classes = reachable(&class, |class| known_bases(resolvers, class))?;
    let mut above = counterparts(index, &methods, &classes);
    // A method is virtual if any that it overrides is, whatever it says itself.
    above.truncate(above.iter().rposition(is_virtual).map_or(0, |last| last + 1));
    Ok(above)
}

/// The methods that override `entity`: in the classes below `class`, or else below its own.
pub(super) fn overrides(
    resolvers: &mut Resolvers,
    entity: &Entity,
    class: Option<&Decl>,
) -> Result<Vec<Decl>> {
    let overridden = overridden(resolvers, entity)?;
    let inherits =
        |method: &Decl| overridden.iter().any(|other| other.arity.most == method.arity.most);
    let methods =
        in_class(entity).filter(|method| is_virtual(method) || inherits(method)).collect_vec();
    let Some(own) = methods.first().and_then(|method| method.owner()) else {
        return Ok(Vec::new());
    };
    let classes = reachable(class.unwrap_or(&own), |class| derived_in(resolvers, class))?;
    let mut below = counterparts(resolvers.index, &methods, &classes);
    below.sort_by_key(|method| (method.file(), method.place()));
    Ok(below)
}

/// The definitions of what `class` derives from directly.
pub fn bases(index: &Index, class: &Decl) -> Result<Vec<Decl>> {
    known_bases(&mut Resolvers::new(index, &Budget::default()), class)
}

/// All that `class` derives from, and whether it also has a base that the tree does not declare.
pub(super) fn ancestors(resolvers: &mut Resolvers, class: &Decl) -> Result<(Vec<Decl>, bool)> {
    let mut is_open = false;
    let above = reachable(class, |class| {
        let bases = resolvers.bases(class)?;
        is_open |= bases.has_undeclared;
        Ok::<_, Error>(bases.known)
    })?;
    Ok((above, is_open))
}

fn known_bases(resolvers: &mut Resolvers, class: &Decl) -> Result<Vec<Decl>> {
    Ok(if class.bases.is_empty() { Vec::new() } else { resolvers.bases(class)?.known })
}

/// The definitions of the classes that have `class` among their [`bases`].
pub fn derived(index: &Index, class: &Decl, budget: &Budget) -> Result<Vec<Decl>> {
    derived_in(&mut Resolvers::new(index, budget), class)
}

/// As [`derived`], with resolvers that may have learnt something.
pub(super) fn derived_in(resolvers: &mut Resolvers, class: &Decl) -> Result<Vec<Decl>> {
    let Resolvers { index, budget, .. } = *resolvers;
    if class.is_local() {
        return Ok(Vec::new());
    }
    let is_it = |base: &Decl| {
        (base.file(), base.parent, &base.name) == (class.file(), class.parent, &class.name)
    };
    let derived = index.derived.get_or_make(class.id(), || {
        let mut derived = Vec::new();
        // A base may be named by an alias, or by an alias of that.
        let (mut names, mut pending) =
            (FxHashSet::from_iter([class.name.clone()]), vec![class.name.clone()]);
        while !pending.is_empty() {
            for other in deriving(index, class, &std::mem::take(&mut pending), budget)?.concat() {
                if !resolvers.bases(&other)?.known.iter().any(is_it) {
                    continue;
                } else if other.kind != Kind::Typedef {
                    derived.push(other.id());
                } else if names.insert(other.name.clone()) {
                    pending.push(other.name.clone());
                }
            }
        }
        derived.sort();
        derived.dedup();
        Ok::<_, Error>(Arc::from(derived))
    })?;
    derived.iter().map(|&(file, number)| Ok(index.symbols(file)?.get(number))).collect()
}

/// The classes and aliases that may derive from one of `names`, for each file that can see `class`.
fn deriving(
    index: &Index,
    class: &Decl,
    names: &[Name],
    budget: &Budget,
) -> Result<Vec<Vec<Decl>>> {
    let (snapshot, home) = (index.snapshot(), index.file(class.file()));
    let is_private = class.flags.contains(Flags::FILE_LOCAL) && home.is_translation_unit();
    let sees_it =
        |&file: &FileId| if is_private { file == home.id } else { home.tree.contains(file) };
    let names = names.iter().map(Name::as_str).collect_vec();
    let blobs = snapshot.terms().deriving(&names)?.into_iter().flatten();
    let files = blobs.flat_map(|blob| snapshot.holders_of_symbols(blob)).filter(sees_it);
    let in_file = |file| {
        budget.check()?;
        let symbols = index.symbols(file)?;
        let found = names.iter().flat_map(|name| symbols.deriving_from(name));
        Ok(found.sorted_by_key(|decl| decl.index).dedup().collect())
    };
    files.sorted().dedup().map(in_file).collect()
}

fn is_virtual(method: &Decl) -> bool {
    method.flags.contains(Flags::VIRTUAL)
}

/// The declarations of a method that stand within its class.
fn in_class(entity: &Entity) -> impl Iterator<Item = &Decl> {
    entity.decls.iter().filter(|decl| decl.kind == Kind::Method && decl.qualifier.is_empty())
}

/// The methods of `classes` that have the name of `methods`, and the parameters of one of them.
fn counterparts(index: &Index, methods: &[&Decl], classes: &[Decl]) -> Vec<Decl> {
    let declared_by = |class: &Decl| {
        let name = &methods[0].name;
        let name =
            if name.starts_with('~') { format!("~{}", class.name) } else { name.to_string() };
        let owner = class.member_path().pop().unwrap_or_default();
        let is_its_method =
            |other: &Decl| other.parent == Some(class.index) && other.kind == Kind::Method;
        let namesakes = class.home.named_in(&owner, &name).filter(is_its_method).collect();
        index.language(class.file()).with_same_parameters(namesakes, methods)
    };
    classes.iter().flat_map(declared_by).collect()
}
