//! Decides which declarations of one name are one symbol.
//!
//! A qualified name is not enough: two files' static functions share one, and so do two tests'
//! classes, and a class in two vendored copies.

use std::collections::hash_map::Entry;

use concord_languages::resolve::{Codebase, Decl, Family, Holder, Scopes, distance, nearest};
use concord_languages::{Linkage, Vocabulary};
use concord_model::{Budget, Categories, FileId, Flags, Kind, Name};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::Entity;
use super::records::{generated, has_made_namesake, source_given, source_of};
use super::vendored::Copies;
use crate::error::Result;
use crate::index::Index;
use crate::limits;

/// The symbol that `decl` declares.
pub fn entity_of(index: &Index, decl: &Decl, budget: &Budget) -> Result<Entity> {
    let alone = || Entity::new(index, &decl.written_scopes().path, vec![decl.clone()]);
    if decl.is_local() {
        return Ok(alone());
    } else if let Some(source) = source_of(index, decl)? {
        return Ok(generated(index, &source)?);
    }
    let (file, owner) = (index.file(decl.file()), decl.owner_name());
    let mut holders = index.holders(file.tree, owner, &decl.name)?;
    if decl.flags.contains(Flags::FILE_LOCAL) || never_leaves_file(index, decl) {
        holders.retain(|holder| holder.file == file.id);
    }
    holders.sort_by_cached_key(|holder| distance(file, index.file(holder.file)));
    let entities = entities_in(index, holders, owner, &decl.name, Some(decl.family()), budget)?;
    Ok(entities.into_iter().find(|entity| entity.contains(decl)).unwrap_or_else(alone))
}

/// The symbols called `name` that `holders` declare in scopes called `owner`.
pub(super) fn entities_in(
    index: &Index,
    mut holders: Vec<Holder>,
    owner: &str,
    name: &str,
    family: Option<Family>,
    budget: &Budget,
) -> Result<Vec<Entity>> {
    let (mut namespaces, all) = (0, holders.len());
    holders.retain(|holder| {
        namespaces += usize::from(holder.kind == Kind::Namespace);
        holder.kind != Kind::Namespace || namespaces <= limits::NAMESPACE_FILES
    });
    let is_meant = |decl: &Decl| {
        decl.kind != Kind::Using && family.is_none_or(|family| decl.family() == family)
    };
    let mut decls = Vec::new();
    for file in holders.iter().map(|holder| holder.file).unique() {
        budget.check()?;
        decls.extend(index.symbols(file)?.named_in(owner, name).filter(is_meant));
    }
    let mut entities = partition(index, decls, budget)?;
    for namespace in entities.iter_mut().filter(|entity| entity.kind == Kind::Namespace) {
        namespace.omitted_files = all - holders.len();
    }
    Ok(entities)
}

/// The name of `decl` after all its scopes, even those that its file leaves out.
pub fn qualified_name(index: &Index, decl: &Decl) -> Result<String> {
    Ok(scopes(index, decl)?.path.iter().chain([&decl.name]).join("::"))
}

/// The scopes around `decl`, as its language finds them.
pub(crate) fn scopes(index: &Index, decl: &Decl) -> Result<Scopes> {
    Ok(index.language(decl.file()).scopes(index, decl)?)
}

/// Declarations that differ in any of these are different symbols.
#[derive(PartialEq, Eq, Hash)]
struct Group {
    path: Vec<Name>,
    family: Family,
    has_headers: bool,
    /// The one file that can define it, if there is one: its own, or its class's.
    home: Option<FileId>,
}

/// Sorts declarations of one name into symbols.
fn partition(index: &Index, decls: Vec<Decl>, budget: &Budget) -> Result<Vec<Entity>> {
    // Where one declaration says `static`, the others in its file need not.
    let in_file = |decl: &Decl| (decl.file(), decl.written_path().join("::"));
    let private: FxHashSet<_> = decls
        .iter()
        .filter(|decl| decl.flags.contains(Flags::FILE_LOCAL) && decl.kind != Kind::Namespace)
        .map(in_file)
        .collect();
    let mut groups: FxHashMap<Group, Vec<Decl>> = FxHashMap::default();
    // All the specialisations of a template in one scope have one home.
    let mut class_homes = FxHashMap::default();
    let mut entities: Vec<Entity> = Vec::new();
    let may_be_made = decls.first().map_or(Ok(false), |decl| has_made_namesake(index, decl))?;
    for decl in decls {
        budget.check()?;
        if entities.iter().any(|entity| entity.decls.contains(&decl)) {
            continue;
        } else if let Some(source) = source_given(index, &decl, || Ok(may_be_made))? {
            if !entities.iter().any(|entity| entity.contains(&source)) {
                entities.push(generated(index, &source)?);
            }
            continue;
        }
        let Scopes { path, class } = scopes(index, &decl)?;
        let is_private = private.contains(&in_file(&decl)) || never_leaves_file(index, &decl);
        let home = match class {
            Some(class) if is_primary(&class) => Some(class.file()),
            Some(class) => match class_homes.entry((
                class.file(),
                class.parent,
                class.qualifier.clone(),
                class.name.clone(),
            )) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(index.language(class.file()).class_home(index, &class)?)
                }
            },
            None => is_private.then_some(decl.file()),
        };
        let has_headers = index.file(decl.file()).profile.linkage == Linkage::Headers;
        groups
            .entry(Group { path, family: decl.family(), has_headers, home })
            .or_default()
            .push(decl);
    }
    for (group, decls) in groups {
        let parts = if group.home.is_some() || group.family == Family::Namespace {
            vec![decls]
        } else if group.path == [Vocabulary::Pass.scope()] {
            // A pass is registered once for each pass manager.
            by_copies(index, decls)
        } else if group.has_headers && may_be_redeclared(group.family, &decls) {
            by_headers(index, decls, budget)?
        } else {
            by_nearest_definition(index, decls, budget)?
        };
        entities.extend(parts.into_iter().map(|decls| Entity::new(index, &group.path, decls)));
    }
    Ok(with_foreign_definitions(index, entities))
}

/// A function that is only declared is joined with what another language defines for it. Tests have
/// many small functions of common names, so theirs stay apart.
fn with_foreign_definitions(index: &Index, entities: Vec<Entity>) -> Vec<Entity> {
    let file = |entity: &Entity| index.file(entity.first().file());
    let may_join = |it: &Entity| {
        it.kind == Kind::Function
            && it.qualified == it.name
            && !file(it).categories.contains(Categories::TEST)
    };
    let defined_for =
        entities.iter().filter(|it| may_join(it)).find_map(|it| file(it).profile.defines_for);
    let is_declared =
        |it: &Entity| !it.first().is_definition() && Some(file(it).profile.family) == defined_for;
    if !entities.iter().any(|it| may_join(it) && is_declared(it)) {
        return entities;
    }
    let (joined, mut others): (Vec<_>, Vec<_>) = entities.into_iter().partition(|it| {
        may_join(it) && (is_declared(it) || file(it).profile.defines_for.is_some())
    });
    others.push(Entity::new(index, &[], joined.into_iter().flat_map(|it| it.decls).collect()));
    others
}

fn is_primary(decl: &Decl) -> bool {
    decl.is_definition() && !decl.flags.contains(Flags::SPECIALIZATION)
}

/// Whether a namesake in another file is another symbol, whatever the declarations say.
pub(super) fn never_leaves_file(index: &Index, decl: &Decl) -> bool {
    decl.kind == Kind::Macro || index.file(decl.file()).profile.linkage == Linkage::File
}

/// Functions and variables may be declared again, and so may a typedef of the same type.
fn may_be_redeclared(family: Family, decls: &[Decl]) -> bool {
    match family {
        Family::Function | Family::Value => decls[0].kind != Kind::Enumerator,
        Family::Type => {
            decls.iter().all(|decl| decl.kind == Kind::Typedef && decl.ty == decls[0].ty)
        }
        _ => false,
    }
}

/// Each defining file has a symbol of its own, and other declarations join the nearest.
fn by_nearest_definition(
    index: &Index,
    decls: Vec<Decl>,
    budget: &Budget,
) -> Result<Vec<Vec<Decl>>> {
    let homes = decls.iter().filter(|decl| is_primary(decl)).map(Decl::file).unique().collect_vec();
    let mut home_of: FxHashMap<_, _> = homes.iter().map(|&home| (home, Some(home))).collect();
    let mut parts: FxHashMap<_, Vec<Decl>> = FxHashMap::default();
    for decl in decls {
        budget.check()?;
        let home =
            home_of.entry(decl.file()).or_insert_with(|| nearest(index, decl.file(), &homes));
        parts.entry(*home).or_default().push(decl);
    }
    Ok(parts.into_values().collect())
}

/// Each vendored copy has a symbol of its own.
fn by_copies(index: &Index, decls: Vec<Decl>) -> Vec<Vec<Decl>> {
    let path = |decl: &Decl| index.file(decl.file()).path;
    let copies = Copies::among(decls.iter().map(path));
    decls.into_iter().into_group_map_by(|decl| copies.of(path(decl))).into_values().collect()
}

/// Within one copy, headers declare one symbol, which the sources that include them define.
fn by_headers(index: &Index, decls: Vec<Decl>, budget: &Budget) -> Result<Vec<Vec<Decl>>> {
    let file = |decl: &Decl| index.file(decl.file());
    let mut parts = Vec::new();
    for decls in by_copies(index, decls) {
        if decls.iter().filter(|decl| decl.is_definition()).map(Decl::file).all_equal() {
            parts.push(decls);
            continue;
        }
        let is_in_header = |decl: &&Decl| !file(decl).is_translation_unit();
        let headers = decls.iter().filter(is_in_header).map(Decl::file).unique().collect_vec();
        let sees_header = |decl: &Decl| -> Result<bool> {
            budget.check()?;
            let closure = index.closure(decl.file())?;
            Ok(headers.iter().any(|header| closure.files.contains(header)))
        };
        let (mut shared, mut loose) = (Vec::new(), Vec::new());
        for decl in decls {
            if is_in_header(&&decl) || (!headers.is_empty() && sees_header(&decl)?) {
                shared.push(decl);
            } else {
                loose.push(decl);
            }
        }
        parts.extend(by_nearest_definition(index, loose, budget)?);
        if !shared.is_empty() {
            parts.push(shared);
        }
    }
    Ok(parts)
}
