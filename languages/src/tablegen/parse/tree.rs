//! TableGen as it is written.

use std::hash::BuildHasher;

use concord_model::{Name, Place};

/// A name is compared by a hash of it, so that files parsed apart need no common table.
pub type Id = u64;

pub fn id(name: &str) -> Id {
    rustc_hash::FxBuildHasher.hash_one(name)
}

pub struct Ident {
    pub id: Id,
    pub text: Name,
}

pub struct Statement {
    pub line: u32,
    pub form: Form,
}

pub enum Form {
    Include(Name),
    /// `#ifdef` and its kin, with the macro's name.
    Directive(Name, Name),
    Class(Box<Class>),
    Multiclass(Box<Multiclass>),
    Def(Box<Def>),
    Defm(Box<Def>),
    Defvar(Ident, Expr),
    Defset(Ident, Vec<Statement>),
    Foreach(Ident, Expr, Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Let(Vec<Item>, Vec<Statement>),
    /// It could not be parsed, for this reason.
    Broken(String),
}

pub struct Class {
    pub name: Ident,
    pub parameters: Vec<Item>,
    pub parents: Vec<Reference>,
    pub body: Vec<Item>,
}

pub struct Multiclass {
    pub name: Ident,
    pub parameters: Vec<Item>,
    pub parents: Vec<Reference>,
    pub body: Vec<Statement>,
}

/// A `def` or a `defm`.
pub struct Def {
    pub name: Option<Expr>,
    /// Where the name is written.
    pub place: Place,
    pub parents: Vec<Reference>,
    pub body: Vec<Item>,
}

/// A class or a multiclass, with its arguments.
pub struct Reference {
    pub name: Ident,
    /// Each has the name of its parameter, unless it goes by position.
    pub arguments: Vec<(Option<Id>, Expr)>,
}

/// A template parameter, a field, a `let`, or a `defvar` in a body.
pub struct Item {
    pub name: Ident,
    pub role: ItemRole,
    pub value: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemRole {
    /// With its width, if its type is `bits<n>`.
    Declare(Option<u8>),
    Let,
    LetBits,
    Defvar,
}

pub enum Expr {
    Unset,
    Int(i64),
    /// A binary literal and its width.
    Binary(i64, u8),
    Str(Name),
    Ident(Ident),
    List(Vec<Expr>),
    Bits(Vec<Expr>),
    /// The operator, and then the arguments, each with its `$name`.
    Dag(Vec<(Expr, Option<Name>)>),
    Instance(Box<Reference>),
    Field(Box<Expr>, Ident),
    /// `[...]` or `{...}` after a value. The indexes are one value, or `Ranges`.
    Slice(Box<Expr>, Box<Expr>),
    BitSlice(Box<Expr>, Box<Expr>),
    /// `1-3, 5`: each first value, and the last if it is a range.
    Ranges(Vec<(Expr, Option<Expr>)>),
    Paste(Vec<Expr>),
    Operation(Box<Operation>),
}

/// `!name<type>(operands)`.
pub struct Operation {
    pub name: Name,
    pub ty: Option<Ident>,
    pub operands: Vec<Expr>,
}

impl Expr {
    /// Whether any identifier within it is `wanted`.
    pub fn mentions(&self, wanted: &mut dyn FnMut(&Ident) -> bool) -> bool {
        match self {
            Self::Unset | Self::Int(_) | Self::Binary(..) | Self::Str(_) => false,
            Self::Ident(ident) => wanted(ident),
            Self::List(parts) | Self::Bits(parts) | Self::Paste(parts) => {
                parts.iter().any(|part| part.mentions(wanted))
            }
            Self::Dag(parts) => parts.iter().any(|(part, _)| part.mentions(wanted)),
            Self::Instance(class) => {
                class.arguments.iter().any(|(_, argument)| argument.mentions(wanted))
            }
            Self::Field(whole, _) => whole.mentions(wanted),
            Self::Slice(whole, indexes) | Self::BitSlice(whole, indexes) => {
                whole.mentions(wanted) || indexes.mentions(wanted)
            }
            Self::Ranges(ranges) => ranges.iter().any(|(first, _)| first.mentions(wanted)),
            Self::Operation(operation) => {
                operation.operands.iter().any(|operand| operand.mentions(wanted))
            }
        }
    }
}
