//! Looks a name up in namespaces, and outwards from a scope.

use std::rc::Rc;

use concord_model::{Categories, Flags, Kind, Name, Role};
use itertools::Itertools;

use super::model::{ClassId, Found, Frame, Member, Path, Scope, Value, Want, path_of};
use super::resolver::{LIBRARY, Resolver};
use crate::cpp::lexical::FAMILY;
use crate::resolve::{Decl, Distance, Family, Holder, SourceFile, distance};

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
                    let decls = symbols.named(name).filter(|decl| decl.owner().is_none());
                    Some(self.members(decls.collect(), None, want).into())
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
        let mut paths = vec![path.clone()];
        let mut decls = Vec::new();
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            decls.extend(self.declared(&path, name, in_sight).iter().cloned());
            let opened = self
                .directives()
                .iter()
                .filter(|(place, opened)| *place == path && !paths.contains(opened));
            paths.extend(opened.map(|(_, opened)| opened.clone()).unique().collect_vec());
            next += 1;
        }
        decls.sort_by_key(|decl| match decl.file() {
            file if file == scope.file => Origin::SameFile,
            file if file == self.reader.id => Origin::Includer,
            _ => Origin::OtherFile,
        });
        self.members(decls, None, want)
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
        let is_member = |decl: &Decl| {
            let written = decl.written_path();
            // `struct A::B {` may stand after `using namespace`.
            let may_be_short = decl.is_out_of_line() && decl.family() == Family::Type;
            (written.len() == path.len() || (may_be_short && written.len() < path.len()))
                && written.iter().rev().zip(path.iter().rev()).all(|(a, b)| a == b)
                && !matches!(decl.family(), Family::Macro | Family::Record)
        };
        let mut decls =
            LIBRARY.named(name).filter(|decl| in_sight && is_member(decl)).collect_vec();
        let mut hidden_files = 0;
        for holder in if decls.is_empty() { self.holders(path, name, in_sight) } else { Vec::new() }
        {
            // A namespace or a class needs only its best declaration.
            let is_settled = |decl: &Decl| match holder.kind {
                Kind::Namespace => decl.kind == Kind::Namespace,
                kind => kind.is_class() && holder.role != Role::Definition && decl.kind.is_class(),
            };
            if decls.iter().any(is_settled) || hidden_files >= HIDDEN_FILES {
                continue;
            }
            hidden_files += usize::from(!in_sight);
            let Some(symbols) = self.symbols(holder.file) else { continue };
            let is_reachable = |decl: &Decl| in_sight || !decl.flags.contains(Flags::FILE_LOCAL);
            decls.extend(symbols.named(name).filter(|decl| is_member(decl) && is_reachable(decl)));
        }
        let decls: Rc<[Decl]> = decls.into_iter().unique().collect();
        self.declared.insert(key, decls.clone());
        decls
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

    /// A namespace that only generated code declares is taken as it is written.
    pub fn opened_by(&mut self, directive: &Decl, scope: &Scope) -> Path {
        match self.evaluate_name(&directive.ty, scope) {
            Value::Namespace(path) => path,
            _ => directive.ty.split("::").map(Name::from).collect(),
        }
    }

    /// The last names of the namespaces whose members `scope` sees with no qualifier.
    pub fn open_namespaces(&mut self, scope: &Scope) -> Vec<Name> {
        let opened = self.directives().iter().map(|(_, opened)| opened);
        scope.namespaces().chain(opened).filter_map(|path| path.last().cloned()).collect()
    }

    fn directives(&mut self) -> &[(Path, Path)] {
        if self.directives.is_none() {
            // Each may rest on those before it, so they take effect one by one.
            self.directives = Some(Vec::new());
            let (steps, depth) = (self.steps, std::mem::take(&mut self.depth));
            for &file in self.visible.clone().opening.iter().rev() {
                let Some(symbols) = self.symbols(file) else { continue };
                for directive in symbols.matching(|symbol| symbol.flags.contains(Flags::DIRECTIVE))
                {
                    self.steps = 0;
                    let scope = self.scope_around(&directive);
                    let opened = self.opened_by(&directive, &scope);
                    self.directives.get_or_insert_default().push((scope.namespace(), opened));
                }
            }
            (self.steps, self.depth) = (steps, depth);
        }
        self.directives.as_deref().unwrap_or_default()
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
