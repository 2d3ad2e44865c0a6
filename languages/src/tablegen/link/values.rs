//! What evaluation works with. It all lives in one arena, which is freed with its root.

use std::cell::Cell;

use concord_model::Place;

use crate::tablegen::parse::tree::{ClassRef, Definition, Expr, Id, Item};

/// What an expression stands for.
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

/// A result, or the fault that stopped it.
pub type Outcome<T> = Result<T, Box<Fault>>;

/// A fault that costs only the innermost statement.
pub fn fault<T>(cause: impl Into<String>) -> Outcome<T> {
    Err(Box::new(Fault { cause: cause.into(), is_limit: false }))
}

impl<'a> Value<'a> {
    /// 1 or 0.
    pub fn of_bool(holds: bool) -> Self {
        Self::Int(holds.into())
    }

    /// The number that it must be.
    pub fn int(self) -> Outcome<i64> {
        if let Self::Int(value) | Self::Bits(value, _) = self {
            Ok(value)
        } else {
            self.mismatch("a number")
        }
    }

    /// The string that it must be.
    pub fn string(self) -> Outcome<&'a str> {
        if let Self::Str(text) = self { Ok(text) } else { self.mismatch("a string") }
    }

    /// The elements of the list that it must be.
    pub fn list(self) -> Outcome<&'a [Self]> {
        if let Self::List(items) = self { Ok(items) } else { self.mismatch("a list") }
    }

    /// The parts of the dag that it must be.
    pub fn dag(self) -> Outcome<&'a [(Self, Option<&'a str>)]> {
        if let Self::Dag(parts) = self { Ok(parts) } else { self.mismatch("a dag") }
    }

    /// The fault of its standing where something else is `wanted`.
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

    /// A number as `bits<width>`. Other values stay as they are.
    pub fn with_width(self, width: Option<u8>) -> Self {
        match (self, width) {
            (Self::Int(value) | Self::Bits(value, _), Some(width)) => Self::Bits(value, width),
            _ => self,
        }
    }

    /// As `!eq` compares.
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

/// The items of one `let ... in`, and the `let`s around it.
pub struct Lets<'a> {
    pub items: &'a [Item],
    pub scope: Scope<'a>,
    pub outer: Option<&'a Lets<'a>>,
}

/// A file among the unit's inputs, and a line and column in it.
pub type Location = (usize, Place);

/// A `defm` that is being run, and those that it is run for.
pub struct Defm<'a> {
    pub place: Location,
    /// Its classes, and the `let`s around it.
    pub layer: Layer<'a>,
    pub outer: Option<&'a Defm<'a>>,
}

/// A class, with the scope that it was defined in.
pub struct Class<'a> {
    pub id: Id,
    pub parameters: &'a [Item],
    pub layer: Layer<'a>,
}

/// A multiclass, with the file, scope and `let`s that it was defined in.
pub struct DefinedMulticlass<'a> {
    pub syntax: &'a Definition,
    pub file: usize,
    pub scope: Scope<'a>,
    pub lets: Option<&'a Lets<'a>>,
}

/// The names that are bound at some place, innermost first.
pub type Scope<'a> = Option<&'a Frame<'a>>;

/// One link of a [`Scope`].
pub struct Frame<'a> {
    pub binding: Binding<'a>,
    pub outer: Scope<'a>,
}

/// What a [`Frame`] adds to its scope.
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
    /// One that is not yet worked out.
    pub fn new(expr: &'a Expr, scope: Scope<'a>) -> Self {
        Self { expr, scope, value: Cell::new(None) }
    }
}
