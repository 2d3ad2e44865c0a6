//! Scopes, and what a lookup in one finds.

use std::rc::Rc;

use concord_model::{FileId, Name};

use super::ty::{ClassId, Ty};
use crate::resolve::{Decl, Symbols};

/// The names of nested namespaces.
pub type Path = Rc<[Name]>;

/// Parameters, each with the type that it has.
pub type Bindings = Vec<(Name, Ty)>;

/// A declaration, and the class in which it was found.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Member {
    pub decl: Decl,
    pub owner: Option<ClassId>,
}

/// What one name means in one scope.
pub type Members = Rc<[Member]>;

/// One level of a [`Scope`].
#[derive(Clone)]
pub enum Frame {
    Namespace(Path),
    Class(ClassId),
    /// The template parameters of a declaration.
    Parameters(Decl, Rc<Bindings>),
    /// A function's parameters, where its result's type names them.
    Arguments(Rc<Bindings>),
    /// The types that a function declares.
    Local(Symbols),
}

/// Where a name is looked up from.
#[derive(Clone)]
pub struct Scope {
    /// What this file includes is in sight.
    pub file: FileId,
    /// Outermost first.
    pub frames: Rc<[Frame]>,
    /// It is the body of a `const` method.
    pub is_const: bool,
}

impl Default for Scope {
    fn default() -> Self {
        Self::global(FileId(u32::MAX))
    }
}

impl Scope {
    /// The top of `file`.
    pub fn global(file: FileId) -> Self {
        Self { file, frames: Rc::new([Frame::Namespace(Rc::new([]))]), is_const: false }
    }

    /// The scope of `frame`, within this one.
    pub fn with(&self, frame: Frame) -> Self {
        Self { frames: self.frames.iter().cloned().chain([frame]).collect(), ..*self }
    }

    /// The classes that it is in, outermost first.
    pub fn classes(&self) -> impl DoubleEndedIterator<Item = ClassId> {
        let class = |frame: &_| if let Frame::Class(class) = frame { Some(*class) } else { None };
        self.frames.iter().filter_map(class)
    }

    /// The innermost class that it is in.
    pub fn class(&self) -> Option<ClassId> {
        self.classes().next_back()
    }

    /// The type of `*this`.
    pub fn this(&self) -> Option<Ty> {
        self.class().map(|class| Ty::from(class).with_const(self.is_const).lvalue())
    }

    /// The namespaces that it is in, outermost first.
    pub fn namespaces(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.frames.iter().filter_map(|frame| match frame {
            Frame::Namespace(path) => Some(path),
            _ => None,
        })
    }

    /// The innermost namespace that it is in.
    pub fn namespace(&self) -> Path {
        self.namespaces().next_back().cloned().unwrap_or_default()
    }
}

/// Which declarations a lookup may find.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Want {
    Anything,
    /// A type or a namespace, as before `::`.
    Type,
}

/// The outcome of a lookup.
#[derive(Clone, Default)]
pub enum Found {
    #[default]
    Nothing,
    /// Never empty. Several are overloads, or a type and its other declarations.
    Members(Members),
    /// A template parameter of this declaration.
    Parameter(Decl, Ty),
    Argument(Ty),
    /// By its number among the locals at hand.
    Local(usize),
}

impl From<Members> for Found {
    fn from(members: Members) -> Self {
        if members.is_empty() { Self::Nothing } else { Self::Members(members) }
    }
}

/// What a piece of an expression or of a name stands for.
#[derive(Clone)]
pub enum Value {
    Object(Ty),
    Type(Ty),
    Namespace(Path),
    Functions(Callee),
}

/// The overloads that a name stands for, before its arguments are known.
#[derive(Clone, Default)]
pub struct Callee {
    pub members: Members,
    /// The template arguments, if any are written.
    pub written: Option<Vec<Ty>>,
    /// What a method would be called on.
    pub object: Option<Ty>,
    /// The name, if it is to be sought in the namespaces of the arguments too.
    pub open_name: Option<Name>,
}

impl Default for Value {
    fn default() -> Self {
        Self::Object(Ty::default())
    }
}

impl Value {
    /// The type that it is or has. Unknown for a namespace or for functions.
    pub fn ty(&self) -> Ty {
        if let Self::Object(ty) | Self::Type(ty) = self { *ty } else { Ty::default() }
    }
}

/// The scopes around `decl`, as far as its own file tells.
pub fn path_of(decl: &Decl) -> Path {
    decl.written_path().into_iter().map(Name::from).collect()
}

/// `scope`, and in it the template parameters of `decl`.
pub fn with_bindings(scope: &Scope, decl: &Decl, bindings: Bindings) -> Scope {
    if bindings.is_empty() {
        scope.clone()
    } else {
        scope.with(Frame::Parameters(decl.clone(), Rc::new(bindings)))
    }
}
