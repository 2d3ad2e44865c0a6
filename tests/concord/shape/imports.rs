//! Within each crate, no modules import each other in a circle.
//!
//! Cargo sees to that between crates. Test code may import anything.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

use super::{crates, is_for_tests};
use crate::support::Project;

/// A module's path from the root of its crate.
type Module = Vec<String>;

/// Reads a crate from its root, and notes each path that it writes.
struct Reader<'a> {
    source: &'a Path,
    current: Module,
    files: BTreeSet<Module>,
    /// Each with the module that it is written in.
    paths: Vec<(Module, Vec<String>)>,
}

impl Reader<'_> {
    fn read(&mut self, candidates: [&str; 2]) {
        let text =
            candidates.iter().find_map(|file| fs::read_to_string(self.source.join(file)).ok());
        self.files.insert(self.current.clone());
        self.visit_file(&syn::parse_file(&text.unwrap()).unwrap());
    }

    fn add_tree(&mut self, prefix: &[String], tree: &UseTree) {
        let longer = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&longer(&path.ident), &path.tree),
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_tree(prefix, tree))
            }
            UseTree::Name(name) => self.paths.push((self.current.clone(), longer(&name.ident))),
            UseTree::Rename(name) => self.paths.push((self.current.clone(), longer(&name.ident))),
            UseTree::Glob(_) => self.paths.push((self.current.clone(), prefix.into())),
        }
    }

    /// The file that holds what `path` names, when it is written in the module `from`.
    fn file_of(&self, from: &Module, path: &[String]) -> Module {
        let mut module = from.clone();
        for name in path {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ => module.push(name.clone()),
            }
        }
        while !self.files.contains(&module) {
            module.pop();
        }
        module
    }
}

impl Visit<'_> for Reader<'_> {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if is_for_tests(&item.attrs) {
            return;
        }
        self.current.push(item.ident.to_string());
        let path = self.current.join("/");
        match item.content {
            Some(_) => visit::visit_item_mod(self, item),
            None => self.read([&format!("{path}.rs"), &format!("{path}/mod.rs")]),
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        if !is_for_tests(&item.attrs) {
            self.add_tree(&[], &item.tree);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            let names = path.segments.iter().map(|segment| segment.ident.to_string());
            self.paths.push((self.current.clone(), names.collect()));
        }
        visit::visit_path(self, path);
    }
}

/// The imports that lie on a circle, or between two, in the crate whose code is in `source`.
///
/// An import counts between the two folders or files at which its paths part, so two folders may
/// not import each other even through different files. A re-export is an import too.
fn circles(source: &Path) -> Vec<String> {
    let mut reader = Reader { source, current: vec![], files: BTreeSet::new(), paths: vec![] };
    reader.read(["lib.rs", "main.rs"]);
    let mut imports = BTreeSet::new();
    for (module, path) in &reader.paths {
        let (from, to) = (reader.file_of(module, &[]), reader.file_of(module, path));
        let depth = from.iter().zip(&to).take_while(|(a, b)| a == b).count() + 1;
        let name = |module: &Module| format!("/{}", module.iter().take(depth).join("/"));
        if from != to {
            imports.insert((name(&from), name(&to)));
        }
    }
    // An import is on no circle if nothing leads to it, or nothing leads on from it.
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        let count = imports.len();
        imports.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if imports.len() == count {
            return imports.iter().map(|(from, to)| format!("{from} imports {to}")).collect();
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let crates = crates();
    let found = crates.iter().flat_map(|folder| {
        circles(&folder.join("src"))
            .into_iter()
            .map(|import| format!("{}: {import}", folder.display()))
    });
    let found = found.collect_vec();
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn circles_are_found_between_files_and_between_folders() {
    let project = Project::new(
        "//- lib.rs
        mod a; mod b; mod c; mod d;
        //- a/mod.rs
        mod x; mod y;
        //- a/x.rs
        use crate::b::{B, C};
        //- a/y.rs
        #[cfg(test)] use crate::d::D;
        //- b.rs
        fn f() { super::a::y::g() }
        //- c/mod.rs
        mod z; pub use z::Z;
        //- c/z.rs
        use super::*;
        //- d.rs
        use crate::a::x;
        ",
    );
    let expected = ["/a imports /b", "/b imports /a", "/c imports /c/z", "/c/z imports /c"];
    assert_eq!(circles(&project.path("")), expected);
}
