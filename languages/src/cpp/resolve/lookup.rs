//! Looks a name up in namespaces, and outwards from a scope.

use std::rc::Rc;

use concord_model::{Categories, Flags, Kind, Name, Role};
use itertools::Itertools;

use super::model::{ClassId, Found, Frame, Member, Path, Scope, Want, path_of};
use super::namesakes::shortlist;
use super::resolver::{LIBRARY, Resolver};
use crate::cpp::lexical::FAMILY;
use crate::resolve::{Decl, Distance, Family, Holder, SourceFile, Symbols, distance};

/// Of the files out of sight that declare a name, this many of the nearest are read.
const HIDDEN_FILES: usize = 6;

/// Where a declaration is, seen from the code that names it. The likeliest is first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    SameFile,
    OtherFile,
    /// A header does not see the file that includes it.
    Includer,
}

/// The order in which files are read for a name. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HolderRank {
    is_other_file: bool,
    only_declares: bool,
    distance: Distance,
}

impl Want {
    /// Whether `decl` is of a sort that is wanted.
    pub fn accepts(self, decl: &Decl) -> bool {
        match decl.family() {
            Family::Type | Family::Namespace => true,
            Family::Function | Family::Value => self == Self::Anything,
            _ => decl.kind == Kind::Using,
        }
    }
}

impl Resolver<'_> {
    /// An unqualified name. What the reader includes goes before all else.
    pub fn lookup(&mut self, scope: &Scope, name: &str, want: Want) -> Found {
        for frame in scope.frames.iter().rev() {
            let bound = |bindings: &[(Name, _)]| {
                bindings.iter().find(|(bound, _)| bound == name).map(|&(_, ty)| ty)
            };
            let found = match frame {
                Frame::Parameters(of, bindings) => {
                    bound(bindings).map(|ty| Found::Parameter(of.clone(), ty))
                }
                Frame::Arguments(bindings) => bound(bindings).map(Found::Argument),
                Frame::Class(class) => Some(self.member(*class, name, want).into()),
                Frame::Namespace(path) => {
                    Some(self.in_namespace(path, name, want, scope, true).into())
                }
                Frame::Local(symbols) => {
                    let decls = self.namesakes.within(symbols, None, name);
                    Some(self.members(decls, None, want).into())
                }
            };
            if let Some(found) = found.filter(|found| !matches!(found, Found::Nothing)) {
                return found;
            }
        }
        let namespaces = scope.namespaces().rev();
        let mut hidden = namespaces.map(|path| self.in_namespace(path, name, want, scope, false));
        hidden.find(|members| !members.is_empty()).unwrap_or_default().into()
    }

    /// A name after `path::`.
    pub fn qualified(&mut self, path: &Path, name: &str, want: Want, scope: &Scope) -> Vec<Member> {
        let visible = self.in_namespace(path, name, want, scope, true);
        if visible.is_empty() { self.in_namespace(path, name, want, scope, false) } else { visible }
    }

    /// The members of `path` and of the namespaces that it opens, in the files in sight or in the others.
    pub fn in_namespace(
        &mut self,
        path: &Path,
        name: &str,
        want: Want,
        scope: &Scope,
        in_sight: bool,
    ) -> Vec<Member> {
        let mut decls = self.gathered(path, name, in_sight);
        decls.sort_by_key(|decl| match decl.file() {
            file if file == scope.file => Origin::SameFile,
            file if file == self.reader.id => Origin::Includer,
            _ => Origin::OtherFile,
        });
        self.members(decls, None, want)
    }

    fn gathered(&mut self, path: &Path, name: &str, in_sight: bool) -> Vec<Decl> {
        let key = (Name::from(name), in_sight);
        if let Some(known) = self.gathered.get(path).and_then(|names| names.get(&key)) {
            return known.clone();
        }
        let mut decls = Vec::new();
        for path in self.namespaces_for(path, name) {
            decls.extend(self.declared(&path, name, in_sight).iter().cloned());
        }
        let decls = shortlist(decls);
        if !self.is_spent() {
            self.gathered.entry(path.clone()).or_default().insert(key, decls.clone());
        }
        decls
    }

    /// The wanted ones of `decls`, with each `using` replaced by what it names.
    pub fn members(&mut self, decls: Vec<Decl>, owner: Option<ClassId>, want: Want) -> Vec<Member> {
        let (usings, plain): (Vec<_>, Vec<_>) = decls
            .into_iter()
            .filter(|decl| want.accepts(decl))
            .partition(|decl| decl.kind == Kind::Using);
        let mut members = plain.into_iter().map(|decl| Member { decl, owner }).collect_vec();
        let may_overload = members.iter().all(|member| member.decl.kind.is_function());
        for decl in usings.into_iter().filter(|_| may_overload).unique_by(|using| using.ty.clone())
        {
            let using = Member { decl, owner };
            if let Found::Members(named) = self.nested(|this| this.named_by_using(&using, want)) {
                members.extend(named);
            }
        }
        members
    }

    /// What the scope `path` itself declares as `name`, in the files in sight or in the others.
    pub fn declared(&mut self, path: &Path, name: &str, in_sight: bool) -> Rc<[Decl]> {
        let key = (path.clone(), Name::from(name), in_sight);
        if let Some(known) = self.declared.get(&key) {
            return known.clone();
        }
        let mut decls = if in_sight { self.declared_in(&LIBRARY, path, name) } else { Vec::new() };
        if decls.is_empty() {
            decls = self.declared_in_tree(path, name, in_sight);
        }
        let decls: Rc<[Decl]> = decls.into();
        self.declared.insert(key, decls.clone());
        decls
    }

    fn declared_in_tree(&mut self, path: &Path, name: &str, in_sight: bool) -> Vec<Decl> {
        let (mut decls, mut files_read) = (Vec::new(), 0);
        let (mut has_namespace, mut has_class) = (false, false);
        for holder in self.holders(path, name, in_sight) {
            if (!in_sight && files_read >= HIDDEN_FILES) || self.budget.has_passed() {
                break;
            }
            // A namespace or a class needs only its best declaration.
            let is_settled = match holder.kind {
                Kind::Namespace => has_namespace,
                kind => has_class && kind.is_class() && holder.role != Role::Definition,
            };
            if is_settled {
                continue;
            }
            files_read += 1;
            let Some(symbols) = self.symbols(holder.file) else { continue };
            for decl in self.declared_in(&symbols, path, name) {
                if in_sight || !decl.flags.contains(Flags::FILE_LOCAL) {
                    has_namespace |= decl.kind == Kind::Namespace;
                    has_class |= decl.kind.is_class();
                    decls.push(decl);
                }
            }
        }
        decls.into_iter().unique().collect()
    }

    fn declared_in(&mut self, symbols: &Symbols, path: &Path, name: &str) -> Vec<Decl> {
        let by_path = self.namesakes.by_path(symbols, name);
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
    fn holders(&mut self, path: &Path, name: &str, in_sight: bool) -> Vec<Holder> {
        let owner = path.last().map_or("", Name::as_str);
        let mut holders = self.or_fail(self.codebase.holders(self.reader.tree, owner, name));
        let (codebase, reader) = (self.codebase, self.reader);
        holders.retain(|holder| {
            let file = codebase.file(holder.file);
            self.visible.files.contains(&file.id) == in_sight
                && holder.kind != Kind::Macro
                && file.profile.family == FAMILY
                && (in_sight || may_reach(reader, file, holder.kind))
        });
        holders.sort_by_cached_key(|holder| HolderRank {
            is_other_file: holder.file != reader.id,
            only_declares: holder.role != Role::Definition,
            distance: distance(reader, codebase.file(holder.file)),
        });
        holders
    }

    /// The definition of the class or enum that `decl` declares or specialises, or else `decl`.
    pub fn primary(&mut self, decl: &Decl) -> Decl {
        let is_primary = |other: &Decl| {
            other.is_definition()
                && !other.flags.contains(Flags::SPECIALIZATION)
                && (other.kind.is_class() || other.kind == Kind::Enum)
        };
        if is_primary(decl) || decl.is_local() {
            return decl.clone();
        }
        let path = path_of(decl);
        for in_sight in [true, false] {
            let declared = self.declared(&path, &decl.name, in_sight);
            if let Some(defined) = declared.iter().find(|other| is_primary(other)) {
                return defined.clone();
            }
        }
        let announces =
            |other: &&Decl| other.kind.is_class() && !other.flags.contains(Flags::SPECIALIZATION);
        self.declared(&path, &decl.name, true).iter().find(announces).unwrap_or(decl).clone()
    }
}

/// Whether `reader` may mean a name of this `kind` in a `file` that it does not include.
fn may_reach(reader: SourceFile, file: SourceFile, kind: Kind) -> bool {
    // Another source file's types are its own, and a test's names are too.
    let is_shared = !file.is_translation_unit() || kind.is_function() || kind == Kind::Variable;
    let is_test = |file: SourceFile| file.categories.contains(Categories::TEST);
    let is_foreign_test = is_test(file) && (!is_test(reader) || file.is_translation_unit());
    let may_include_reader = !reader.is_translation_unit() && file.folder() == reader.folder();
    (is_shared && !is_foreign_test) || may_include_reader
}
