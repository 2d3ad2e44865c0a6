//! Looks a name up in namespaces, and outwards from a scope.

use std::rc::Rc;

use concord_model::{Categories, FileId, Flags, Kind, Name, Role};
use itertools::Itertools;

use super::library::LIBRARY_FILE;
use super::namesakes::shortlist;
use super::resolver::Resolver;
use super::scope::{Found, Frame, Member, Members, Path, Scope, Want, path_of};
use super::ty::ClassId;
use super::view::Sight;
use crate::resolve::{Decl, Family};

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
    /// An unqualified name. What its file includes goes before all else.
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
                    Some(self.in_namespace(path, name, want, Sight::of(scope.file)).into())
                }
                Frame::Local(symbols) => {
                    let decls = self.namesakes.within(symbols, None, name);
                    Some(self.members(&decls, None, want).into())
                }
            };
            if let Some(found) = found.filter(|found| !matches!(found, Found::Nothing)) {
                return found;
            }
        }
        self.out_of_view(&scope.namespaces().rev().collect_vec(), name, want, scope.file).into()
    }

    /// A name after `path::`.
    pub fn qualified(&mut self, path: &Path, name: &str, want: Want, file: FileId) -> Members {
        let visible = self.in_namespace(path, name, want, Sight::of(file));
        if visible.is_empty() { self.out_of_view(&[path], name, want, file) } else { visible }
    }

    /// A name that `file` does not include. A header may rely on what its reader includes, and any
    /// file on an include that could not be followed.
    fn out_of_view(&mut self, paths: &[&Path], name: &str, want: Want, file: FileId) -> Members {
        let mut sights = vec![Sight::beyond(file)];
        let mut is_declared =
            |path: &&Path| !self.holders(path.last().map_or("", Name::as_str), name).is_empty();
        // A directive of the reader's could open any other namespace, but few headers rely on that.
        if paths.iter().any(&mut is_declared) || !self.is_self_contained(file) {
            self.taints += 1;
            sights.insert(0, Sight::of(self.reader.id));
        }
        let all = sights.into_iter().cartesian_product(paths);
        let mut found = all.map(|(sight, path)| self.in_namespace(path, name, want, sight));
        found.find(|members| !members.is_empty()).unwrap_or_default()
    }

    /// A file that includes nothing is likely a fragment of another.
    fn is_self_contained(&mut self, file: FileId) -> bool {
        self.view(file).closure.files.len() != 1
    }

    /// The members of `path` and of the namespaces that it opens.
    pub fn in_namespace(&mut self, path: &Path, name: &str, want: Want, sight: Sight) -> Members {
        let decls = self.gathered(path, name, sight);
        self.members(&decls, None, want)
    }

    fn gathered(&mut self, path: &Path, name: &str, sight: Sight) -> Rc<[Decl]> {
        let key = (Name::from(name), sight.is_included);
        let known = self.view(sight.file).gathered.get(path).and_then(|names| names.get(&key));
        if let Some(known) = known {
            return known.clone();
        }
        let mut decls = Vec::new();
        for path in self.namespaces_for(path, name, sight.file) {
            decls.extend(self.declared(&path, name, sight).iter().cloned());
        }
        let mut decls = shortlist(decls);
        decls.sort_by_key(|decl| decl.file() != sight.file);
        let decls: Rc<[Decl]> = decls.into();
        if !self.is_spent() {
            self.view(sight.file)
                .gathered
                .entry(path.clone())
                .or_default()
                .insert(key, decls.clone());
        }
        decls
    }

    /// The wanted ones of `decls`, with each `using` replaced by what it names.
    pub fn members(&mut self, decls: &[Decl], owner: Option<ClassId>, want: Want) -> Members {
        if decls.is_empty() {
            return Members::default();
        }
        let wanted = decls.iter().filter(|decl| want.accepts(decl));
        let (usings, mut members): (Vec<_>, Vec<_>) = wanted
            .map(|decl| Member { decl: decl.clone(), owner })
            .partition(|member| member.decl.kind == Kind::Using);
        let may_overload = members.iter().all(|member| member.decl.kind.is_function());
        for using in usings.iter().filter(|_| may_overload).unique_by(|using| &using.decl.ty) {
            if let Found::Members(named) = self.nested(|this| this.named_by_using(using, want)) {
                members.extend(named.iter().cloned());
            }
        }
        members.into()
    }

    /// The definition of the class or enum that `decl` declares or specialises, or else `decl`.
    pub fn primary(&mut self, decl: &Decl) -> Decl {
        if is_primary(decl) || decl.is_local() {
            return decl.clone();
        }
        let defined = self.remembered(
            |memos| &mut memos.primaries,
            decl.clone(),
            |this| this.definition_of(decl),
        );
        defined.unwrap_or_else(|| decl.clone())
    }

    fn definition_of(&mut self, decl: &Decl) -> Option<Decl> {
        let path = path_of(decl);
        let defined = |this: &mut Self, sight| {
            this.declared(&path, &decl.name, sight).iter().find(|other| is_primary(other)).cloned()
        };
        let own = Sight::of(decl.file());
        if let Some(found) = defined(self, own).or_else(|| self.sole_definition(decl, &path)) {
            return Some(found);
        }
        self.taints += 1;
        let reader = self.reader.id;
        let announces =
            |other: &&Decl| other.kind.is_class() && !other.flags.contains(Flags::SPECIALIZATION);
        defined(self, Sight::of(reader))
            .or_else(|| defined(self, Sight::beyond(reader)))
            .or_else(|| self.declared(&path, &decl.name, own).iter().find(announces).cloned())
    }

    /// The class that a header announces is the one that a header defines, if only one does.
    fn sole_definition(&mut self, decl: &Decl, path: &Path) -> Option<Decl> {
        /// With more files than this, most hold specialisations, which are not worth reading.
        const MOST_FILES: usize = 8;
        let codebase = self.codebase;
        let is_public = |file| {
            let file = codebase.file(file);
            !file.is_translation_unit() && !file.categories.contains(Categories::TEST)
        };
        if decl.file() == LIBRARY_FILE || !is_public(decl.file()) {
            return None;
        }
        let holders = self.holders(path.last().map_or("", Name::as_str), &decl.name);
        let defining = holders.iter().filter(|holder| holder.role == Role::Definition);
        let files = defining
            .map(|holder| holder.file)
            .filter(|&file| is_public(file))
            .dedup()
            .collect_vec();
        let tables = files.iter().filter(|_| files.len() <= MOST_FILES);
        let tables = tables.filter_map(|&file| self.symbols(file)).collect_vec();
        let mut defined =
            |symbols| self.declared_in(symbols, path, &decl.name).into_iter().find(is_primary);
        tables.iter().filter_map(&mut defined).exactly_one().ok()
    }
}

fn is_primary(decl: &Decl) -> bool {
    decl.is_definition()
        && !decl.flags.contains(Flags::SPECIALIZATION)
        && (decl.kind.is_class() || decl.kind == Kind::Enum)
}
