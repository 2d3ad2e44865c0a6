//! From an import to its module, and from a folder to what its files define.

use std::rc::Rc;

use concord_model::{FileId, Name, joined};
use itertools::Itertools;

use super::resolver::Resolver;
use super::value::{Handle, Value};
use crate::resolve::distance;
use crate::scoped::paths::parent;

/// Of the files that declare one name for a folder or a type, the nearest so many are read.
const FILES_READ: usize = 16;

impl Resolver<'_> {
    /// The module that `spelling` means in the file of `from`. `None` if the tree lacks it.
    pub(super) fn import(&self, from: &Handle, spelling: &str) -> Option<Value> {
        let find = from.parsed.rules.modules.find;
        let mut imports = self.imports.borrow_mut();
        let import = imports.entry((from.file, spelling.into())).or_insert_with(|| {
            find(&self.paths(from.file), self.codebase.file(from.file), spelling)
        });
        let module = self.module_at(from, &import.as_ref()?.path)?;
        self.doubt_if(import.as_ref().is_some_and(|it| it.is_guess));
        Some(module)
    }

    /// The module at `path`, in the language of `from`.
    pub(super) fn module_at(&self, from: &Handle, path: &str) -> Option<Value> {
        let (paths, modules) = (self.paths(from.file), &from.parsed.rules.modules);
        let is_code = |file: &FileId| {
            self.codebase.file(*file).profile.family == self.codebase.file(from.file).profile.family
        };
        let endings = [""].into_iter().chain(modules.suffixes.iter());
        match endings.filter_map(|ending| paths.file("", &format!("{path}{ending}"))).find(is_code)
        {
            Some(file) => Some(Value::Class(self.top_of(file)?, Rc::default())),
            None => (modules.has_many_roots || paths.has_folder(path))
                .then(|| Value::Folder(path.into())),
        }
    }

    /// The module called `name` in the folder that the file of `top` stands for.
    pub(super) fn submodule(&self, top: &Handle, name: &str) -> Option<Value> {
        let (path, modules) = (self.codebase.file(top.file).path, &top.parsed.rules.modules);
        let is_index = modules
            .suffixes
            .iter()
            .any(|it| it.starts_with('/') && format!("/{path}").ends_with(it));
        (modules.nests && is_index).then(|| self.module_at(top, &joined(parent(path), name)))?
    }

    /// The top scopes of the files near `from` that declare `name` in a scope called `owner`, and whose
    /// folders are `wanted`.
    pub(super) fn declaring(
        &self,
        from: &Handle,
        owner: &str,
        name: &Name,
        wanted: impl Fn(&str) -> bool,
    ) -> Vec<Handle> {
        let reader = self.codebase.file(from.file);
        let holders = self.or_fail(self.codebase.holders(reader.tree, owner, name));
        let files =
            holders.iter().map(|holder| holder.file).dedup().map(|file| self.codebase.file(file));
        let files = files
            .filter(|it| it.profile.family == reader.profile.family && wanted(parent(it.path)));
        let nearest = files.k_smallest_by_key(FILES_READ, |&file| distance(reader, file));
        nearest.filter_map(|file| self.top_of(file.id)).collect()
    }
}
