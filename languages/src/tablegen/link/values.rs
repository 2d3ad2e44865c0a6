//! What evaluation works with. It all lives in one arena, which is freed with its root.

use std::cell::Cell;

use concord_model::Place;

use crate::tablegen::parse::tree::{ClassRef, Definition, Expr, Id, Item};

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Unset,
    Int(i64),
    /// A number and its width.
    Bits(i64, u8),
    Str(&'a str),
    List(&'a [Value<'a>]),
    /// The operator, and then the arguments, each with its name.
    Dag(&'a [(Value<'a>, Option<&'a str>)]),
    Record(&'a Record<'a>),
}

/// Why a value or a statement could not be evaluated.
pub struct Fault {
    pub cause: String,
    /// It ends the whole statement at the top, and not only the innermost.
    pub is_limit: bool,
}

pub type Outcome<T> = Result<T, Box<Fault>>;

pub fn fault<T>(cause: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Fault { cause: cause.into(), is_limit: false }))
}

impl<'a> Value<'a> {
    pub fn of_bool(holds: bool) -> Self {
        Self::Int(holds.into())
    }

    pub fn int(self) -> Outcome<i64> {
        if let Self::Int(value) | Self::Bits(value, _) = self {
            Ok(value)
        } else {
            self.mismatch("a number")
        }
    }

    pub fn string(self) -> Outcome<&'a str> {
        if let Self::Str(text) = self { Ok(text) } else { self.mismatch("a string") }
    }

    pub fn list(self) -> Outcome<&'a [Self]> {
        if let Self::List(items) = self { Ok(items) } else { self.mismatch("a list") }
    }

    pub fn dag(self) -> Outcome<&'a [(Self, Option<&'a str>)]> {
        if let Self::Dag(parts) = self { Ok(parts) } else { self.mismatch("a dag") }
    }

    pub fn mismatch<T>(self, wanted: &str) -> Outcome<T> {
        let found = match self {
            Self::Unset => "an unset value",
            Self::Int(_) | Self::Bits(..) => "a number",
            Self::Str(_) => "a string",
            Self::List(_) => "a list",
            Self::Dag(_) => "a dag",
            Self::Record(_) => "a record",
        };
        fault(format!("{found} stands where {wanted} must"))
    }

    pub fn with_width(self, width: Option<u8>) -> Self {
        match (self, width) {
            (Self::Int(value) | Self::Bits(value, _), Some(width)) => Self::Bits(value, width),
            _ => self,
        }
    }

    pub fn equals(self, other: Self) -> bool {
        match (self, other) {
            (Self::Int(a) | Self::Bits(a, _), Self::Int(b) | Self::Bits(b, _)) => a == b,
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Record(a), Self::Record(b)) => std::ptr::eq(a, b),
            (Self::Unset, Self::Unset) => true,
            _ => false,
        }
    }
}

/// A record's fields are worked out when they are asked for, from its layers.
pub struct Record<'a> {
    pub name: &'a str,
    pub own: Layer<'a>,
    /// The `defm` just above it.
    pub defm: Option<&'a Defm<'a>>,
    pub known: Cell<Option<&'a Known<'a>>>,
}

/// A field that has been asked for. It has no value while it is being worked out.
pub struct Known<'a> {
    pub field: Id,
    pub value: Cell<Option<Value<'a>>>,
    pub next: Option<&'a Known<'a>>,
}

/// What one class, `def` or `defm` says of fields: its parents, then the `let`s around it, and
/// then its body. The last word counts.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub parents: &'a [ClassRef],
    pub lets: Option<&'a Lets<'a>>,
    pub body: &'a [Item],
    pub scope: Scope<'a>,
}

pub struct Lets<'a> {
    pub items: &'a [Item],
    pub scope: Scope<'a>,
    pub outer: Option<&'a Lets<'a>>,
}

/// A file among the unit's inputs, and a line and column in it.
pub type Location = (usize, Place);

pub struct Defm<'a> {
    pub place: Location,
    /// Its classes, and the `let`s around it.
    pub layer: Layer<'a>,
    pub outer: Option<&'a Defm<'a>>,
}

pub struct Class<'a> {
    pub id: Id,
    pub parameters: &'a [Item],
    pub layer: Layer<'a>,
}

pub struct DefinedMulticlass<'a> {
    pub syntax: &'a Definition,
    pub file: usize,
    pub scope: Scope<'a>,
    pub lets: Option<&'a Lets<'a>>,
}

pub type Scope<'a> = Option<&'a Frame<'a>>;

pub struct Frame<'a> {
    pub binding: Binding<'a>,
    pub outer: Scope<'a>,
}

pub enum Binding<'a> {
    Value(Id, Value<'a>),
    Defvar(Id, Thunk<'a>),
    /// A template's arguments. One that was not given has no thunk until it is used.
    Arguments(&'a [Item], &'a [Cell<Option<&'a Thunk<'a>>>]),
    /// The fields of a record that this layer knows of, and the `defvar`s of its body.
    Fields(&'a Record<'a>, Layer<'a>),
}

/// A value that is worked out at its first use.
pub struct Thunk<'a> {
    pub expr: &'a Expr,
    pub scope: Scope<'a>,
    pub value: Cell<Option<Value<'a>>>,
}

impl<'a> Thunk<'a> {
    pub fn new(expr: &'a Expr, scope: Scope<'a>) -> Self {
        Self { expr, scope, value: Cell::new(None) }
    }
}
