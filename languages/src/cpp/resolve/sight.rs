//! What a file has in sight through its includes, and what the other files declare.

use std::rc::Rc;

use concord_model::{Categories, FileId, Flags, Kind, Name, Role};
use itertools::Itertools;

use super::library::{LIBRARY, LIBRARY_FILE};
use super::resolver::Resolver;
use super::scope::Path;
use super::view::{Sight, View};
use crate::cpp::lexical::FAMILY;
use crate::resolve::{Decl, Distance, Family, Holder, SourceFile, Symbols, distance, made_in};

/// Of the files out of sight that declare a name, this many of the nearest are read.
const HIDDEN_FILES: usize = 6;

/// The order in which files are read for a name. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HolderRank {
    is_other_file: bool,
    only_declares: bool,
    distance: Distance,
}

impl Resolver<'_> {
    /// The tree as `file` sees it.
    pub fn view(&mut self, file: FileId) -> &mut View {
        if file != LIBRARY_FILE && !self.views.contains_key(&file) {
            let closure = self.or_fail(self.codebase.closure(file));
            self.views.insert(file, View { closure, ..View::default() });
        }
        self.views.entry(file).or_default()
    }

    /// Whether `file` includes the file of `decl`, or is that file. What a rule makes stands for
    /// code that the tree lacks, and is taken to be included.
    pub fn sees(&mut self, file: FileId, decl: &Decl) -> bool {
        file == decl.file()
            || decl.is_made_by_rule()
            || self.view(file).closure.files.contains(&decl.file())
    }

    /// The files of the tree that declare `name` in a scope called `owner`.
    pub fn holders(&mut self, owner: &str, name: &str) -> Rc<[Holder]> {
        let key = (Name::from(owner), Name::from(name));
        if let Some(known) = self.holders.get(&key) {
            return known.clone();
        }
        let mut holders = self.or_fail(self.codebase.holders(self.reader.tree, owner, name));
        if holders.iter().any(|holder| self.codebase.file(holder.file).profile.has_rules) {
            self.made_by_rules.insert(key.clone());
        }
        holders.retain(|holder| self.codebase.file(holder.file).profile.family == FAMILY);
        self.holders.entry(key).or_insert(holders.into()).clone()
    }

    /// What the scope `path` itself declares as `name`.
    pub fn declared(&mut self, path: &Path, name: &str, sight: Sight) -> Rc<[Decl]> {
        let key = (path.clone(), Name::from(name), sight.is_included);
        if let Some(known) = self.view(sight.file).declared.get(&key) {
            return known.clone();
        }
        let mut decls =
            if sight.is_included { self.declared_in(&LIBRARY, path, name) } else { Vec::new() };
        if decls.is_empty() && sight.file != LIBRARY_FILE {
            decls = self.declared_in_tree(path, name, sight);
            let only_announces =
                |decl: &Decl| !decl.is_definition() && decl.family() == Family::Type;
            if sight.is_included && decls.iter().all(only_announces) {
                decls.splice(..0, self.declared_by_rules(path, name, sight.file));
            }
        }
        self.view(sight.file).declared.entry(key).or_insert(decls.into()).clone()
    }

    fn declared_by_rules(&mut self, path: &Path, name: &str, viewer: FileId) -> Vec<Decl> {
        let owner = path.last().cloned().unwrap_or_default();
        if !self.made_by_rules.contains(&(owner, name.into())) {
            return Vec::new();
        }
        self.or_fail(made_in(self.codebase, self.codebase.file(viewer), path, name))
    }

    fn declared_in_tree(&mut self, path: &Path, name: &str, sight: Sight) -> Vec<Decl> {
        let (mut decls, mut files_read) = (Vec::new(), 0);
        let (mut has_namespace, mut has_class) = (false, false);
        for holder in self.ranked_holders(path, name, sight) {
            if !sight.is_included && files_read >= HIDDEN_FILES {
                break;
            }
            // A namespace or a class needs only its best declaration.
            let is_settled = match holder.kind {
                Kind::Namespace => has_namespace,
                kind => has_class && kind.is_class() && holder.role != Role::Definition,
            };
            if is_settled {
                continue;
            } else if !self.tables.contains_key(&holder.file) && self.budget.has_passed() {
                break;
            }
            files_read += 1;
            let Some(symbols) = self.symbols(holder.file) else { continue };
            for decl in self.declared_in(&symbols, path, name) {
                if sight.is_included || !decl.flags.contains(Flags::FILE_LOCAL) {
                    has_namespace |= decl.kind == Kind::Namespace;
                    has_class |= decl.kind.is_class();
                    decls.push(decl);
                }
            }
        }
        decls.into_iter().unique().collect()
    }

    /// What one file declares as `name` in the scope `path`.
    pub fn declared_in(&mut self, symbols: &Symbols, path: &Path, name: &str) -> Vec<Decl> {
        let Some(by_path) = self.namesakes.by_path(symbols, name) else { return Vec::new() };
        let written_as = |start: usize| by_path.get(&path[start..]).into_iter().flatten();
        // `struct A::B {` may stand after `using namespace`, and so lack the start of its path.
        let shortened = (1..=path.len()).flat_map(written_as);
        let shortened =
            shortened.filter(|decl| decl.is_out_of_line() && decl.family() == Family::Type);
        let all = written_as(0).chain(shortened);
        let members = all.filter(|decl| !matches!(decl.family(), Family::Macro | Family::Record));
        members.cloned().sorted_by_key(|decl| decl.index).collect()
    }

    /// Definitions first, and then the nearest.
    fn ranked_holders(&mut self, path: &Path, name: &str, sight: Sight) -> Vec<Holder> {
        /// Any file that opens a namespace will do, and thousands may.
        const OPENERS: usize = 8;
        let all = self.holders(path.last().map_or("", Name::as_str), name);
        if all.is_empty() {
            return Vec::new();
        }
        let (codebase, closure) = (self.codebase, self.view(sight.file).closure.clone());
        let viewer = codebase.file(sight.file);
        let mut openers = 0;
        let is_wanted = |holder: &&Holder| {
            let is_opener = holder.kind == Kind::Namespace && holder.file != viewer.id;
            let is_wanted = !(is_opener && openers >= OPENERS && sight.is_included)
                && holder.kind != Kind::Macro
                && closure.files.contains(&holder.file) == sight.is_included
                && (sight.is_included
                    || may_reach(viewer, codebase.file(holder.file), holder.kind));
            openers += usize::from(is_wanted && is_opener);
            is_wanted
        };
        let mut holders = all.iter().filter(is_wanted).copied().collect_vec();
        holders.sort_by_cached_key(|holder| HolderRank {
            is_other_file: holder.file != viewer.id,
            only_declares: holder.role != Role::Definition,
            distance: distance(viewer, codebase.file(holder.file)),
        });
        holders
    }
}

/// Whether `viewer` may mean a name of this `kind` in a `file` that it does not include.
fn may_reach(viewer: SourceFile, file: SourceFile, kind: Kind) -> bool {
    // Another source file's types are its own, and a test's names are too.
    let is_shared = !file.is_translation_unit() || kind.is_function() || kind == Kind::Variable;
    let is_test = |file: SourceFile| file.categories.contains(Categories::TEST);
    let is_foreign_test = is_test(file) && (!is_test(viewer) || file.is_translation_unit());
    let may_include_viewer = !viewer.is_translation_unit() && file.folder() == viewer.folder();
    (is_shared && !is_foreign_test) || may_include_viewer
}
