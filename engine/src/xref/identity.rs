//! Decides which declarations of one name are one symbol.
//!
//! A qualified name is not enough: two files' static functions share one, and so do two tests'
//! classes, and a class in two vendored copies.

use concord_indexer::Language;
use concord_model::{FileId, Flags, Kind, Name};
use concord_store::File;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cpp::Resolver;
use super::directory::{distance, is_source};
use super::entity::Entity;
use super::table::{Decl, Family};
use crate::engine::Engine;
use crate::error::Result;
use crate::file::FileExt;

fn is_primary(decl: &Decl) -> bool {
    decl.is_definition() && !decl.flags.contains(Flags::SPECIALIZATION)
}

/// The folders under which the same files appear again. A file belongs to the longest above it.
pub struct Copies<'a>(Vec<&'a str>);

impl<'a> Copies<'a> {
    pub fn among(files: impl Iterator<Item = File<'a>>) -> Self {
        // Copies share a file's name and its folder's, where `Unix/Path.inc` and `Windows/Path.inc` do not.
        let tail = |file: &File<'a>| (file.name(), file.path.rsplit('/').nth(1));
        let mut roots = Vec::new();
        for twins in files
            .unique_by(|file| file.id)
            .into_group_map_by(tail)
            .into_values()
            .filter(|twins| twins.len() > 1)
        {
            let shared = |file: &File| {
                let steps = file.path.rsplit('/').zip(twins[0].path.rsplit('/'));
                steps.take_while(|(a, b)| a == b).map(|(step, _)| step.len() + 1).sum::<usize>()
            };
            let length = twins.iter().map(shared).min().unwrap_or(1) - 1;
            roots.extend(twins.iter().map(|file| &file.path[..file.path.len() - length]));
        }
        Self(
            roots
                .into_iter()
                .unique()
                .sorted_by_key(|root| std::cmp::Reverse(root.len()))
                .collect(),
        )
    }

    pub fn of(&self, file: File) -> &'a str {
        self.0.iter().find(|root| file.path.starts_with(**root)).unwrap_or(&"")
    }
}

impl Engine {
    fn file_of(&self, decl: &Decl) -> File<'_> {
        self.snapshot().file(decl.file())
    }

    pub(super) fn nearest(&self, from: FileId, files: &[FileId]) -> Option<FileId> {
        let file = |id| self.snapshot().file(id);
        files.iter().copied().min_by_key(|&other| distance(file(from), file(other)))
    }

    /// The whole path of `decl`, and the outermost class that it is a member of.
    pub(super) fn whole_path(&self, decl: &Decl) -> Result<(Vec<Name>, Option<Decl>)> {
        if decl.is_out_of_line() && self.file_of(decl).language().is_c_family() {
            let (path, classes) = Resolver::new(self, decl.file())?.surroundings(decl)?;
            return Ok((
                path,
                classes.into_iter().find(|class| self.snapshot().has_file(class.file())),
            ));
        }
        let outermost = decl
            .ancestors()
            .filter(|parent| parent.kind != Kind::Namespace && parent.qualifies_members())
            .last();
        Ok((decl.written_path().into_iter().map(Name::from).collect(), outermost))
    }

    pub fn qualified_name(&self, decl: &Decl) -> Result<String> {
        Ok(self.whole_path(decl)?.0.iter().chain([&decl.name]).join("::"))
    }

    /// `decls` are of one file.
    pub(crate) fn qualified_names(&self, decls: &[Decl]) -> Result<Vec<String>> {
        let mut scopes: FxHashMap<_, Vec<Name>> = FxHashMap::default();
        let name = |decl: &Decl| {
            let key = (decl.parent, decl.qualifier.clone());
            if !scopes.contains_key(&key) {
                scopes.insert(key.clone(), self.whole_path(decl)?.0);
            }
            Ok(scopes[&key].iter().chain([&decl.name]).join("::"))
        };
        decls.iter().map(name).collect()
    }

    pub(super) fn partition(&self, decls: Vec<Decl>) -> Result<Vec<Entity>> {
        let mut groups: FxHashMap<_, Vec<Decl>> = FxHashMap::default();
        let private_files: FxHashSet<_> = decls
            .iter()
            .filter(|decl| decl.flags.contains(Flags::FILE_LOCAL) && decl.kind != Kind::Namespace)
            .map(|decl| (decl.file(), decl.written_path().join("::")))
            .collect();
        let mut class_homes = FxHashMap::default();
        let mut entities: Vec<Entity> = Vec::new();
        for decl in decls {
            if let Some(step) =
                decl.step.as_ref().map(|_| decl.clone()).or(self.record_behind(&decl)?)
            {
                if !entities.iter().any(|record| record.contains(&step)) {
                    entities.push(self.record(&step)?);
                }
                continue;
            }
            let (path, class) = self.whole_path(&decl)?;
            let is_private = private_files.contains(&(decl.file(), decl.written_path().join("::")));
            let home = match class {
                Some(class) if is_primary(&class) => Some(class.file()),
                Some(class) => {
                    let known = class_homes.get(&(class.file(), class.index)).copied();
                    *class_homes
                        .entry((class.file(), class.index))
                        .or_insert(known.map_or_else(|| self.class_home(&class), Ok)?)
                }
                None if is_private
                    || decl.kind == Kind::Macro
                    || self.file_of(&decl).language() == Language::Llvm =>
                {
                    Some(decl.file())
                }
                None => None,
            };
            let is_c = self.file_of(&decl).language().is_c_family();
            groups.entry((path, decl.family(), is_c, home)).or_default().push(decl);
        }
        for ((path, family, is_c, home), decls) in groups {
            let parts = match family {
                _ if home.is_some() || family == Family::Namespace => vec![decls],
                Family::Function | Family::Value if is_c && decls[0].kind != Kind::Enumerator => {
                    self.by_linkage(decls)?
                }
                // A typedef may be repeated, as a function's declaration is.
                Family::Type
                    if is_c
                        && decls
                            .iter()
                            .all(|decl| decl.kind == Kind::Typedef && decl.ty == decls[0].ty) =>
                {
                    self.by_linkage(decls)?
                }
                _ => self.by_nearest_definition(decls),
            };
            entities.extend(parts.into_iter().map(|decls| Entity::new(self, &path, decls)));
        }
        Ok(entities)
    }

    /// The file that defines the class which `class` specialises, or repeats in a fragment.
    fn class_home(&self, class: &Decl) -> Result<Option<FileId>> {
        let primary = Resolver::new(self, class.file())?.definition(class)?;
        Ok(Some(primary.file()).filter(|&file| self.snapshot().has_file(file)))
    }

    /// Each defining file has a symbol of its own, and other declarations join the nearest.
    fn by_nearest_definition(&self, decls: Vec<Decl>) -> Vec<Vec<Decl>> {
        let homes =
            decls.iter().filter(|decl| is_primary(decl)).map(Decl::file).unique().collect_vec();
        let is_home: FxHashSet<_> = homes.iter().copied().collect();
        let home = |decl: &Decl| {
            Some(decl.file())
                .filter(|file| is_home.contains(file))
                .or_else(|| self.nearest(decl.file(), &homes))
        };
        decls.into_iter().into_group_map_by(home).into_values().collect()
    }

    /// Within one copy, headers declare one symbol, which the sources that include them define.
    fn by_linkage(&self, decls: Vec<Decl>) -> Result<Vec<Vec<Decl>>> {
        let copies = Copies::among(decls.iter().map(|decl| self.file_of(decl)));
        let mut parts = Vec::new();
        for decls in
            decls.into_iter().into_group_map_by(|decl| copies.of(self.file_of(decl))).into_values()
        {
            if decls.iter().filter(|decl| decl.is_definition()).map(Decl::file).all_equal() {
                parts.push(decls);
                continue;
            }
            let is_header = |decl: &&Decl| !is_source(self.file_of(decl));
            let headers = decls.iter().filter(is_header).map(Decl::file).unique().collect_vec();
            let (mut shared, mut loose) = (Vec::new(), Vec::new());
            for decl in &decls {
                let sees_header = || {
                    self.closure(decl.file())
                        .map(|closure| headers.iter().any(|header| closure.files.contains(header)))
                };
                let is_shared = is_header(&decl) || (!headers.is_empty() && sees_header()?);
                if is_shared { &mut shared } else { &mut loose }.push(decl.clone());
            }
            parts.extend(self.by_nearest_definition(loose));
            parts.extend((!shared.is_empty()).then_some(shared));
        }
        Ok(parts)
    }
}
