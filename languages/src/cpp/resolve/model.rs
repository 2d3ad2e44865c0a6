//! Types, scopes and what a lookup finds.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use concord_model::{FileId, Name};
use rustc_hash::FxHashMap;

use crate::resolve::{Decl, Symbols};

/// The names of nested namespaces.
pub type Path = Rc<[Name]>;

/// A [`Class`], by its place in the resolver's list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(pub u32);

/// References and `const` make no difference to lookup, so they are dropped. An array is a pointer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub pointers: u8,
}

/// A type without its pointers.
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
    /// The built-in type or the constant that is spelled so.
    pub fn atom(spelling: &str) -> Self {
        Self { base: Base::Atom(rustc_hash::FxBuildHasher.hash_one(spelling) as u32), pointers: 0 }
    }

    /// The type of an object of `class`.
    pub fn of_class(class: ClassId) -> Self {
        Self { base: Base::Class(class), pointers: 0 }
    }

    /// Whether it could be worked out.
    pub fn is_known(self) -> bool {
        self.base != Base::Unknown
    }

    /// Itself, if it could be worked out.
    pub fn known(self) -> Option<Self> {
        self.is_known().then_some(self)
    }

    /// The class that it is or points to.
    pub fn class(self) -> Option<ClassId> {
        if let Base::Class(class) = self.base { Some(class) } else { None }
    }

    /// The same with more pointers, or with fewer if `pointers` is negative.
    pub fn indirect(self, pointers: isize) -> Self {
        let pointers = (isize::from(self.pointers) + pointers).clamp(0, u8::MAX.into()) as u8;
        Self { pointers, ..self }
    }
}

/// Parameters, each with the type that it has.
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
    /// The top of `file`.
    pub fn global(file: FileId) -> Self {
        Self { file, frames: Rc::new([Frame::Namespace(Rc::new([]))]) }
    }

    /// The scope of `frame`, within this one.
    pub fn with(&self, frame: Frame) -> Self {
        Self { file: self.file, frames: self.frames.iter().cloned().chain([frame]).collect() }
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
#[derive(Clone, Copy, PartialEq, Eq)]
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

/// Gives each distinct value a number.
#[derive(Default)]
pub struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    /// The place of `value` among the values, where it is added if it is new.
    pub fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}
