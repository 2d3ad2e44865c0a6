//! Which files of a tree declare a name, and which files a file can see.

use std::sync::Arc;

use concord_model::{FileId, Kind, Name, Role, shared_folders};
use concord_store::{File, SymbolTerm, Tree};
use quick_cache::sync::Cache;
use rustc_hash::FxHashSet;

use super::table::Symbols;
use crate::engine::{Engine, Weighed, weighed_cache};
use crate::error::Result;
use crate::file::FileExt;

/// A file that declares some name.
#[derive(Clone, Copy)]
pub struct Holder {
    pub file: FileId,
    pub role: Role,
    pub kind: Kind,
}

pub struct Includes {
    /// Each include's line, and the file that it means.
    pub files: Vec<(u32, FileId)>,
    opens_namespaces: bool,
}

/// A file and all that it includes, at any depth.
#[derive(Default)]
pub struct Closure {
    pub files: FxHashSet<FileId>,
    /// Those that have a `using namespace`, nearest first.
    pub opening: Vec<FileId>,
}

pub struct Directory {
    holders: Weighed<(Name, Name), Arc<[Holder]>>,
    includes: Cache<FileId, Arc<Includes>>,
    closures: Cache<FileId, Arc<Closure>>,
}

impl Default for Directory {
    fn default() -> Self {
        Self {
            holders: weighed_cache(2_000_000, |holders| 8 + holders.len()),
            includes: Cache::new(100_000),
            closures: Cache::new(2_000),
        }
    }
}

impl Engine {
    pub(crate) fn symbols(&self, file: FileId) -> Result<Symbols> {
        Ok(Symbols { file, table: self.analysis(self.snapshot().file(file))? })
    }

    /// The files of `tree` that declare `name` in a scope called `owner`, in order.
    pub(crate) fn holders(&self, tree: &Tree, owner: &str, name: &str) -> Result<Vec<Holder>> {
        let all =
            self.directory.holders.get_or_insert_with(&(owner.into(), name.into()), || {
                let terms = self.snapshot().terms().symbols_in(owner, name)?;
                self.holders_of(&terms).map(Arc::from)
            })?;
        let files = tree.file_ids();
        let rest = &all[all.partition_point(|holder| holder.file < files.start)..];
        Ok(rest[..rest.partition_point(|holder| holder.file < files.end)].into())
    }

    /// In all trees, in order.
    pub(crate) fn holders_of<'a>(
        &self,
        terms: impl IntoIterator<Item = &'a SymbolTerm>,
    ) -> Result<Vec<Holder>> {
        let mut holders = Vec::new();
        for &SymbolTerm { role, kind, ref postings, .. } in terms {
            self.snapshot().terms().for_each_blob(postings, |blob| {
                holders.extend(self.snapshot().holders_of_symbols(blob).map(|file| Holder {
                    file,
                    role,
                    kind,
                }));
            })?;
        }
        holders.sort_by_key(|holder| holder.file);
        Ok(holders)
    }

    pub fn includes(&self, file: FileId) -> Result<Arc<Includes>> {
        self.directory.includes.get_or_insert_with(&file, || {
            let file = self.snapshot().file(file);
            let needs = file.open()?.needs()?;
            let files = needs
                .includes
                .iter()
                .filter_map(|include| Some((include.line, file.included(include)?)));
            Ok(Arc::new(Includes {
                files: files.collect(),
                opens_namespaces: needs.opens_namespaces,
            }))
        })
    }

    pub(crate) fn closure(&self, file: FileId) -> Result<Arc<Closure>> {
        self.directory.closures.get_or_insert_with(&file, || {
            let mut closure = Closure { files: FxHashSet::from_iter([file]), opening: Vec::new() };
            let mut pending = std::collections::VecDeque::from([file]);
            while let Some(file) = pending.pop_front() {
                let includes = self.includes(file)?;
                closure.opening.extend(includes.opens_namespaces.then_some(file));
                let included = includes.files.iter().map(|&(_, file)| file);
                pending.extend(included.filter(|&file| closure.files.insert(file)));
            }
            Ok(Arc::new(closure))
        })
    }
}

/// Sorts first the files that a reader of `from` most likely means.
pub fn distance(from: File, to: File) -> impl Ord + Copy + use<> {
    let foreign = to.traits().difference(from.traits());
    let is_foreign_test = foreign.contains(concord_indexer::Traits::TEST);
    (
        from.id != to.id,
        is_foreign_test,
        usize::MAX - shared_folders(from.path, to.path),
        foreign.bits(),
        to.id,
    )
}

/// Whether it is compiled by itself, so that no other file sees what it declares.
pub fn is_source(file: File) -> bool {
    let extension = file.name().rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    matches!(&extension[..], "c" | "cc" | "cpp" | "cxx" | "c++" | "cu" | "m" | "mm" | "cl" | "hip")
}
