//! TableGen as it is written.
//!
//! The tree's depth is bounded by [`crate::limits::TABLEGEN_NESTING`], so it may be walked and
//! dropped by recursion on any thread. For that, chains such as `a # b # c` and `x.a.b` are lists.

use std::hash::BuildHasher;
use std::ops::{Deref, RangeInclusive};

use concord_model::{Name, Place};

/// A name is compared by a hash of it, so that files parsed apart need no common table.
pub type Id = u64;

/// The hash that stands for `name`.
pub fn id(name: &str) -> Id {
    rustc_hash::FxBuildHasher.hash_one(name)
}

/// An identifier. Its text is empty where broken code lacks one.
pub struct Ident {
    pub id: Id,
    pub text: Name,
    pub place: Place,
}

impl Ident {
    /// `text`, as it is written at `place`.
    pub fn new(text: &str, place: Place) -> Self {
        Self { id: id(text), text: text.into(), place }
    }
}

/// What a string, a code block or a `$name` holds.
pub struct Literal {
    pub text: Name,
    /// Of the text, after its quote or its sign.
    pub place: Place,
}

impl Deref for Literal {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// A statement, or as much of one as could be read.
pub struct Statement {
    /// The places of its first and last tokens.
    pub start: Place,
    pub end: Place,
    pub form: Form,
    /// Its first mistake. The statements within it keep their own.
    pub error: Option<Box<SyntaxError>>,
}

/// Why a statement could not be read whole.
pub struct SyntaxError {
    pub line: u32,
    pub cause: String,
}

/// What a statement says.
pub enum Form {
    Include(Name),
    Directive(Directive),
    Class(Box<Definition>),
    Multiclass(Box<Definition>),
    Def(Box<Definition>),
    Defm(Box<Definition>),
    Defvar(Item),
    Deftype(Ident, TypeRef),
    Defset(Ident, TypeRef, Vec<Statement>),
    /// The iterator, the list of its values, and the body.
    Foreach(Ident, Expr, Vec<Statement>),
    /// The condition, then the `then` and `else` branches.
    If(Expr, Vec<Statement>, Vec<Statement>),
    Let(Vec<Item>, Vec<Statement>),
    /// The operands of an `assert` or a `dump`.
    Check(Vec<Expr>),
    /// A lone `;`, or tokens that start no statement.
    Empty,
}

/// A preprocessor line, with the macro that it names.
pub enum Directive {
    Define(Name),
    Ifdef(Name),
    Ifndef(Name),
    Else,
    Endif,
}

/// A class, a multiclass, a `def` or a `defm`. The parts that its kind lacks are empty.
pub struct Definition {
    /// As it is written: `ADD`, or `ADD#size` if it is pasted. Its place is within any quotes.
    pub name: Ident,
    /// The value that gives a `def` or `defm` its name, unless it is anonymous.
    pub name_value: Option<Expr>,
    pub template_arguments: Vec<Item>,
    pub parents: Vec<ClassRef>,
    pub body: Vec<Item>,
    /// The operands of each `assert` and `dump` in the body.
    pub checks: Vec<Expr>,
    /// The body of a multiclass.
    pub statements: Vec<Statement>,
    /// Where its body ends, or its parents if it has no body.
    pub last_line: u32,
}

/// A class or a multiclass, with its arguments.
pub struct ClassRef {
    pub name: Ident,
    pub arguments: Vec<Argument>,
}

/// What is given for one template argument.
pub struct Argument {
    /// `None` if it goes by position.
    pub name: Option<Box<Ident>>,
    pub value: Expr,
}

/// A name that is given a value: a template argument, a field, a `let` or a `defvar`.
pub struct Item {
    pub name: Ident,
    pub kind: ItemKind,
    pub value: Expr,
    /// The place of the token after it.
    pub end: Place,
}

impl Item {
    /// The type of a template argument or a field.
    pub fn declared_type(&self) -> Option<&Type> {
        if let ItemKind::Declaration(written) = &self.kind { Some(&written.ty) } else { None }
    }
}

/// What comes with an item's name.
pub enum ItemKind {
    /// A template argument or a field.
    Declaration(Box<TypeRef>),
    Let,
    LetAppend,
    LetPrepend,
    /// A `let` of some bits of a field, with their ranges.
    LetBits(Box<Expr>),
    Defvar,
}

/// A type as it is written.
pub struct TypeRef {
    pub ty: Type,
    /// Its innermost word, which alone can name a class.
    pub name: Ident,
}

/// A type, such as `int`, `bits<4>` or `list<Register>`.
#[derive(Clone, Copy)]
pub struct Type {
    /// How many times `list<...>` stands around its base.
    pub lists: usize,
    pub base: Base,
}

/// A type that is not a list.
#[derive(Clone, Copy)]
pub enum Base {
    Bit,
    Bits(usize),
    Int,
    String,
    Dag,
    /// A class, or the name that a `deftype` gives.
    Named(Id),
}

/// A value as it is written.
pub enum Expr {
    /// `?`, or a value that is left out.
    Unset,
    Int(i64),
    /// A binary literal and its width.
    Binary(i64, usize),
    Str(Literal),
    /// `[{text}]`.
    Code(Literal),
    Ident(Ident),
    /// The elements, and their type if it is written.
    List(Vec<Expr>, Option<Box<TypeRef>>),
    Bits(Vec<Expr>),
    /// The operator, and then the arguments.
    Dag(Vec<DagArg>),
    /// `Class<arguments>`, which makes an anonymous record.
    Instance(Box<ClassRef>),
    Suffixed(Box<Expr>, Vec<Suffix>),
    /// `1-3, 5`.
    Ranges(Vec<RangePiece>),
    Paste(Vec<Expr>),
    Operation(Box<Operation>),
}

/// `value:$name`.
pub struct DagArg {
    pub value: Expr,
    pub name: Option<Literal>,
}

/// What picks a part of the value before it.
pub enum Suffix {
    /// `.name`.
    Field(Ident),
    /// `[...]`, with one index or with [`Expr::Ranges`].
    Elements(Expr),
    /// `{...}`, with [`Expr::Ranges`].
    Bits(Expr),
}

/// `first`, or `first...last`.
pub struct RangePiece {
    pub first: Expr,
    pub last: Option<Expr>,
}

/// A bang operator with its operands: `!name<type>(operands)`.
pub struct Operation {
    pub name: Name,
    pub ty: Option<TypeRef>,
    /// Each `a : b` of `!cond` and `!switch` is two.
    pub operands: Vec<Expr>,
    /// The last operand, which is where the variables of `!foreach` and its like can be used.
    pub last_operand: RangeInclusive<Place>,
}

impl Expr {
    /// Calls `visit` on this value, and then on each one within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let mut walk = |part: &'a Self| part.walk(visit);
        match self {
            Self::Unset | Self::Int(_) | Self::Binary(..) | Self::Ident(_) => {}
            Self::Str(_) | Self::Code(_) => {}
            Self::List(parts, _) | Self::Bits(parts) | Self::Paste(parts) => {
                parts.iter().for_each(walk)
            }
            Self::Dag(parts) => parts.iter().for_each(|part| walk(&part.value)),
            Self::Instance(class) => class.arguments.iter().for_each(|given| walk(&given.value)),
            Self::Suffixed(whole, suffixes) => {
                walk(whole);
                for suffix in suffixes {
                    if let Suffix::Elements(indexes) | Suffix::Bits(indexes) = suffix {
                        walk(indexes);
                    }
                }
            }
            Self::Ranges(pieces) => {
                for piece in pieces {
                    walk(&piece.first);
                    piece.last.iter().for_each(&mut walk);
                }
            }
            Self::Operation(operation) => operation.operands.iter().for_each(walk),
        }
    }
}
