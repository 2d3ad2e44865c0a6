//! Types, scopes and what a lookup finds.

use std::hash::BuildHasher;
use std::rc::Rc;

use concord_model::{FileId, Name};

use crate::resolve::{Decl, Symbols};

/// The names of nested namespaces.
pub type Path = Rc<[Name]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(pub u32);

/// References and `const` make no difference to lookup, so they are dropped. An array is a pointer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub pointers: u8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Unknown,
    /// A built-in type or a constant, known by a hash of its spelling.
    Atom(u32),
    /// A class or an enum.
    Class(ClassId),
    /// By the number of its result.
    Function(u32),
    /// The arguments of a parameter pack, by number.
    Pack(u32),
}

impl Ty {
    pub fn atom(spelling: &str) -> Self {
        Self { base: Base::Atom(rustc_hash::FxBuildHasher.hash_one(spelling) as u32), pointers: 0 }
    }

    pub fn of_class(class: ClassId) -> Self {
        Self { base: Base::Class(class), pointers: 0 }
    }

    pub fn is_known(self) -> bool {
        self.base != Base::Unknown
    }

    pub fn known(self) -> Option<Self> {
        self.is_known().then_some(self)
    }

    /// The class that it is or points to.
    pub fn class(self) -> Option<ClassId> {
        if let Base::Class(class) = self.base { Some(class) } else { None }
    }

    pub fn indirect(self, pointers: isize) -> Self {
        Self {
            pointers: self.pointers.saturating_add_signed(pointers.clamp(-100, 100) as i8),
            ..self
        }
    }
}

pub type Bindings = Vec<(Name, Ty)>;

/// A class, with its template arguments.
pub struct Class {
    /// The primary template, if it is one.
    pub decl: Decl,
    pub arguments: Vec<Ty>,
    pub outer: Option<ClassId>,
    /// The definition that the arguments select, and the scope within it.
    pub body: Option<(Decl, Scope)>,
    pub bases: Option<Rc<[ClassId]>>,
}

/// A declaration, and the class in which it was found.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Member {
    pub decl: Decl,
    pub owner: Option<ClassId>,
}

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
    pub file: FileId,
    /// Outermost first.
    pub frames: Rc<[Frame]>,
}

impl Default for Scope {
    fn default() -> Self {
        Self::global(FileId(u32::MAX))
    }
}

impl Scope {
    pub fn global(file: FileId) -> Self {
        Self { file, frames: Rc::new([Frame::Namespace(Rc::new([]))]) }
    }

    pub fn with(&self, frame: Frame) -> Self {
        Self { file: self.file, frames: self.frames.iter().cloned().chain([frame]).collect() }
    }

    pub fn class(&self) -> Option<ClassId> {
        self.frames
            .iter()
            .rev()
            .find_map(|frame| if let Frame::Class(class) = frame { Some(*class) } else { None })
    }

    pub fn namespace(&self) -> Path {
        let path = |frame: &Frame| {
            if let Frame::Namespace(path) = frame { Some(path.clone()) } else { None }
        };
        self.frames.iter().rev().find_map(path).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Anything,
    /// A type or a namespace, as before `::`.
    Type,
}

#[derive(Clone, Default)]
pub enum Found {
    #[default]
    Nothing,
    /// Never empty. Several are overloads, or a type and its other declarations.
    Members(Vec<Member>),
    /// A template parameter of this declaration.
    Parameter(Decl, Ty),
    Argument(Ty),
    /// By its number among the locals at hand.
    Local(usize),
}

impl From<Vec<Member>> for Found {
    fn from(members: Vec<Member>) -> Self {
        if members.is_empty() { Self::Nothing } else { Self::Members(members) }
    }
}

/// What a piece of an expression or of a name stands for.
#[derive(Clone)]
pub enum Value {
    Object(Ty),
    Type(Ty),
    Namespace(Path),
    /// Overloads, with the template arguments that were written.
    Functions(Vec<Member>, Vec<Ty>),
}

impl Default for Value {
    fn default() -> Self {
        Self::Object(Ty::default())
    }
}

impl Value {
    pub fn ty(&self) -> Ty {
        if let Self::Object(ty) | Self::Type(ty) = self { *ty } else { Ty::default() }
    }
}

pub fn with_bindings(scope: &Scope, decl: &Decl, bindings: Bindings) -> Scope {
    if bindings.is_empty() {
        scope.clone()
    } else {
        scope.with(Frame::Parameters(decl.clone(), Rc::new(bindings)))
    }
}

/// The place of `item` in `items`, where it is added if it is new.
pub fn number_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    let known = items.iter().position(|other| *other == item);
    items.extend(known.is_none().then_some(item));
    known.unwrap_or(items.len() - 1) as u32
}
