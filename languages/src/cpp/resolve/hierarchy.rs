//! What the rest of Concord asks about a class or a declaration: its scopes and its bases.

use concord_model::{FileId, Flags, Kind, Name, Result};
use itertools::Itertools;

use super::library::LIBRARY_FILE;
use super::resolver::Resolver;
use super::scopes::split_parameter;
use super::ty::{Base, ClassId, Ty};
use crate::resolve::{Bases, Decl, Scopes};

impl Resolver<'_> {
    fn path_and_classes(&mut self, decl: &Decl) -> (Vec<Name>, Vec<Decl>) {
        let scope = self.scope_around(decl);
        let is_member = !decl.flags.contains(Flags::FRIEND) || !decl.qualifier.is_empty();
        let classes = scope.classes().filter(|_| is_member);
        let classes = classes.map(|id| self.class(id).decl.clone()).collect_vec();
        let named = classes.iter().filter(|class| class.qualifies_members());
        let named = named.map(|class| class.name.clone());
        let path: Vec<Name> = scope.namespace().iter().cloned().chain(named).collect();
        let written = decl.written_path();
        // A qualifier that names nothing known stays as it is written.
        let is_whole = path.last().map(Name::as_str) == written.last().copied();
        (if is_whole { path } else { written.into_iter().map(Name::from).collect() }, classes)
    }

    /// The whole path of the scopes around `decl`, and the outermost class among them.
    pub fn scopes_of(&mut self, decl: &Decl) -> Result<Scopes> {
        let (path, classes) = self.answer(|this| this.path_and_classes(decl))?;
        Ok(Scopes { path, class: classes.into_iter().find(|class| class.file() != LIBRARY_FILE) })
    }

    /// The file that defines the class which `class` specialises, or repeats in a fragment.
    pub fn class_home(&mut self, class: &Decl) -> Result<Option<FileId>> {
        let file = self.answer(|this| this.primary(class))?.file();
        Ok((file != LIBRARY_FILE).then_some(file))
    }

    fn written_bases(&mut self, class: &Decl) -> Vec<Ty> {
        if class.kind == Kind::Typedef {
            let scope = self.scope_within(class);
            return vec![self.type_named(&class.ty, &scope)];
        }
        let outer = self.scope_around(class).class();
        // An unknown first argument leaves the other parameters to their defaults.
        let arguments = vec![Ty::default(); class.parameters.len().min(1)];
        let class = self.intern(class.clone(), &arguments, outer);
        self.bases(class).to_vec()
    }

    /// The arguments of `class` that it derives from, itself or through templates that pass them on.
    fn bases_among_arguments(&mut self, class: ClassId) -> Vec<ClassId> {
        let decl = self.body(class).decl;
        let is_parameter =
            |word: &str| decl.parameters.iter().any(|one| split_parameter(one).0 == word);
        if !decl.base_words().any(is_parameter) {
            return Vec::new();
        }
        let arguments = self.class(class).arguments.clone();
        self.lineage(class)
            .ids()
            .skip(1)
            .filter(|&above| arguments.contains(&above.into()))
            .take(1)
            .collect()
    }

    /// What `class` derives from: directly, or as the argument of a template that derives from its
    /// parameter. An alias counts as deriving from its type.
    pub fn bases_of(&mut self, class: &Decl) -> Result<Bases> {
        self.answer(|this| {
            let written = this.written_bases(class);
            let mut bases = written.iter().filter_map(|base| base.class()).collect_vec();
            for base in bases.clone() {
                bases.extend(this.bases_among_arguments(base));
            }
            let known = bases.iter().map(|&base| this.class(base).decl.clone());
            Bases {
                known: known.filter(|base| base.file() != LIBRARY_FILE).collect(),
                has_undeclared: written.iter().any(|base| matches!(base.base, Base::Opaque(_))),
            }
        })
    }
}
