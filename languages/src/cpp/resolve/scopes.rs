//! The scope that a declaration stands in.

use concord_model::{FileId, Flags, Kind, Name, Result};

use super::model::{ClassId, Frame, Member, Scope, Ty, Value, with_bindings};
use super::resolver::{LIBRARY_FILE, Resolver};
use crate::resolve::{Decl, Scopes};

/// The name of a template parameter that is stored as `T` or `T=default`, and its default.
pub fn split_parameter(parameter: &str) -> (&str, &str) {
    let parameter = parameter.trim_start_matches('.');
    parameter.split_once('=').unwrap_or((parameter, ""))
}

/// `scope`, and in it the template parameters of `decl`, with no types known.
pub fn with_parameters(scope: Scope, decl: &Decl) -> Scope {
    let names = decl.parameters.iter().map(|parameter| split_parameter(parameter).0.into());
    with_bindings(&scope, decl, names.map(|name| (name, Ty::default())).collect())
}

impl Resolver<'_> {
    /// Where the text of `decl` stands, which its qualifier does not change.
    pub fn scope_before(&mut self, decl: &Decl) -> Scope {
        match (decl.enclosing(), decl.home.table.local_to) {
            (Some(parent), _) => self.scope_within(&parent),
            (None, Some(function)) => self.local_scopes.get(&function).cloned().unwrap_or_default(),
            (None, None) => Scope::global(decl.file()),
        }
    }

    /// The scope that `decl` is a member of.
    pub fn scope_around(&mut self, decl: &Decl) -> Scope {
        let before = self.scope_before(decl);
        let scope = match &decl.qualifier[..] {
            "" => return before,
            "::" => Scope::global(decl.file()),
            qualifier => match self.nested(|this| this.evaluate_name(qualifier, &before)) {
                Value::Namespace(path) => {
                    let frames =
                        (0..=path.len()).map(|length| Frame::Namespace(path[..length].into()));
                    Scope { file: decl.file(), frames: frames.collect() }
                }
                value => value.ty().class().map_or(before, |class| self.body(class).1),
            },
        };
        Scope { file: decl.file(), ..scope }
    }

    /// The scope of what `decl` holds: its members, or its parameters and body.
    pub fn scope_within(&mut self, decl: &Decl) -> Scope {
        if let Some(scope) = self.scopes.get(decl) {
            return scope.clone();
        }
        let around = self.scope_around(decl);
        let scope = if decl.kind == Kind::Namespace && decl.qualifies_members() {
            let path = around.namespace();
            around.with(Frame::Namespace(path.iter().cloned().chain([decl.name.clone()]).collect()))
        } else if decl.kind.is_class()
            || decl.kind == Kind::Enum
            || decl.flags.contains(Flags::NAMES_CLASS)
        {
            let class = self.generic_class(decl);
            self.body(class).1
        } else {
            with_parameters(around, decl)
        };
        if !self.is_spent() {
            self.scopes.insert(decl.clone(), scope.clone());
        }
        scope
    }

    /// A class as its own code sees it, with no template arguments known.
    pub fn generic_class(&mut self, decl: &Decl) -> ClassId {
        let outer = self.scope_around(decl).class();
        // A fragment repeats the class that includes it, with no members.
        let decl = if decl.line == 0 { self.primary(decl) } else { decl.clone() };
        self.intern(decl, Vec::new(), outer)
    }

    /// The scope in which the types of a member's declaration are read.
    pub fn scope_of(&mut self, member: &Member) -> Scope {
        match member.owner {
            Some(owner) => self.body(owner).1,
            None => self.scope_around(&member.decl),
        }
    }

    fn path_and_classes(&mut self, decl: &Decl) -> (Vec<Name>, Vec<Decl>) {
        let scope = self.scope_around(decl);
        let classes: Vec<Decl> = scope.classes().map(|id| self.class(id).decl.clone()).collect();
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

    fn written_bases(&mut self, class: &Decl) -> Vec<ClassId> {
        if class.kind == Kind::Typedef {
            let scope = self.scope_within(class);
            return Vec::from_iter(self.type_named(&class.ty, &scope).class());
        }
        let outer = self.scope_around(class).class();
        // An unknown first argument leaves the other parameters to their defaults.
        let arguments = vec![Ty::default(); class.parameters.len().min(1)];
        let class = self.intern(class.clone(), arguments, outer);
        self.bases(class).to_vec()
    }

    /// The definitions of the classes that `class` derives from: directly, or as the argument of a
    /// template that derives from its parameter. An alias counts as deriving from its type.
    pub fn bases_of(&mut self, class: &Decl) -> Result<Vec<Decl>> {
        self.answer(|this| {
            let mut bases = this.written_bases(class);
            for base in bases.clone() {
                let (decl, _) = this.body(base);
                let is_parameter = |name: &Name| {
                    decl.parameters.iter().any(|parameter| split_parameter(parameter).0 == name)
                };
                if decl.bases.iter().any(is_parameter) {
                    let arguments = this.class(base).arguments.clone();
                    let is_argument = |above: &&ClassId| arguments.contains(&Ty::of_class(**above));
                    bases.extend(this.bases(base).iter().filter(is_argument));
                }
            }
            let bases = bases.iter().map(|&base| this.class(base).decl.clone());
            bases.filter(|base| base.file() != LIBRARY_FILE).collect()
        })
    }
}
