//! What evaluation works with. It all lives in one arena, which is freed with its root.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use concord_model::{Name, Place};

use super::fault::{Outcome, fault};
pub use crate::evaluate::Location;
use crate::tablegen::parse::tree::{ClassRef, Definition, Expr, Id, Ident, Item, Type};

/// What an expression stands for. Two are `==` if they are alike in every part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Unset,
    /// An `int` or a `bit`.
    Int(i64),
    Bits(&'a Bits<'a>),
    Str(&'a str),
    /// A string that is printed as `[{text}]`. Only an evaluator that `is_for_reader` makes one.
    Code(&'a str),
    List(&'a [Value<'a>]),
    /// The operator, and then the arguments.
    Dag(&'a [DagPart<'a>]),
    Record(&'a Record<'a>),
}

/// One of a [`Bits`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bit<'a> {
    Known(bool),
    Unset,
    /// The bit of a field at this index, which is unset. So an encoding tells where its operands go.
    Of(&'a Name, u32),
    /// The same, for a field that is a single `bit`.
    Field(&'a Name),
}

/// A `bits<n>` of any width.
#[derive(PartialEq, Eq, Hash)]
pub struct Bits<'a> {
    /// The least significant is first.
    pub each: &'a [Bit<'a>],
    /// `None` if a bit is not known, or the number needs more than 64.
    pub number: Option<i64>,
}

/// The operator or an argument of a dag.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DagPart<'a> {
    pub value: Value<'a>,
    pub name: Option<&'a str>,
}

impl<'a> Value<'a> {
    /// 1 or 0.
    pub fn of_bool(holds: bool) -> Self {
        Self::Int(holds.into())
    }

    /// Whether it is `?`, or a field of type `bit` that is.
    pub fn is_unset(self) -> bool {
        matches!(self, Self::Unset | Self::Bits(Bits { each: [Bit::Field(_)], .. }))
    }

    /// The number that it must be.
    pub fn int(self) -> Outcome<i64> {
        match self.as_number() {
            Self::Int(number) => Ok(number),
            Self::Bits(_) => fault("bits that are unset, or need more than 64, are no number"),
            _ => self.mismatch("a number"),
        }
    }

    /// Bits as their number, if they have one. Other values stay as they are.
    pub fn as_number(self) -> Self {
        match self {
            Self::Bits(&Bits { number: Some(number), .. }) => Self::Int(number),
            _ => self,
        }
    }

    /// Code as a string. Other values stay as they are.
    pub fn as_plain(self) -> Self {
        if let Self::Code(text) = self { Self::Str(text) } else { self }
    }

    /// A string that is made from `sources`, and so is code if any of them is.
    pub fn made_from(text: &'a str, sources: &[Self]) -> Self {
        let is_code = sources.iter().any(|source| matches!(source, Self::Code(_)));
        if is_code { Self::Code(text) } else { Self::Str(text) }
    }

    /// The string that it must be.
    pub fn string(self) -> Outcome<&'a str> {
        if let Self::Str(text) = self.as_plain() { Ok(text) } else { self.mismatch("a string") }
    }

    /// The elements of the list that it must be.
    pub fn list(self) -> Outcome<&'a [Self]> {
        if let Self::List(items) = self { Ok(items) } else { self.mismatch("a list") }
    }

    /// The parts of the dag that it must be.
    pub fn dag(self) -> Outcome<&'a [DagPart<'a>]> {
        if let Self::Dag(parts) = self { Ok(parts) } else { self.mismatch("a dag") }
    }

    /// How many bytes it takes to compare it, if it is a string.
    pub fn text_bytes(self) -> usize {
        if let Self::Str(text) = self.as_plain() { text.len() } else { 0 }
    }

    /// The fault of its standing where something else is `wanted`.
    pub fn mismatch<T>(self, wanted: &str) -> Outcome<T> {
        let found = match self {
            Self::Unset => "an unset value",
            Self::Int(_) | Self::Bits(_) => "a number",
            Self::Str(_) | Self::Code(_) => "a string",
            Self::List(_) => "a list",
            Self::Dag(_) => "a dag",
            Self::Record(_) => "a record",
        };
        fault(format!("{found} stands where {wanted} must"))
    }
}

/// Ends the name of an anonymous record. Its number is not the one that `llvm-tblgen` gives, so a
/// name that holds this mark is no symbol. No written name can hold it.
pub const ANONYMOUS: char = '\0';

/// A record's fields are worked out when they are asked for, from its layers.
pub struct Record<'a> {
    pub name: &'a str,
    /// Of its name, in the file of `own`.
    pub place: Place,
    pub own: Layer<'a>,
    /// The class that `own` is, if `Class<arguments>` made the record.
    pub instance_of: Option<Id>,
    /// The `defm` just above it.
    pub defm: Option<&'a Defm<'a>>,
    pub moment: Moment,
}

impl<'a> Record<'a> {
    /// The `defm`s above it, innermost first.
    pub fn defms(&self) -> impl Iterator<Item = &'a Defm<'a>> + use<'a> {
        std::iter::successors(self.defm, |defm| defm.outer)
    }

    /// The places of the `defm`s above it, outermost first, and then that of its `def`.
    pub fn steps(&self) -> Vec<Location> {
        let mut steps = vec![(self.own.file, self.place)];
        steps.extend(self.defms().map(|defm| defm.place));
        steps.reverse();
        steps
    }

    /// Its own layer, and then those of its `defm`s, each of which overrides the ones before.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'a>> + use<'a> {
        std::iter::once(self.own).chain(self.defms().map(|defm| defm.layer))
    }
}

/// A record equals only itself.
impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Record<'_> {}

impl Hash for Record<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// When `llvm-tblgen` would work a value out, told by how many `def`s have run by then. Here it is
/// worked out later, but `!instances` and `!exists` must not see the records made since.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// When its text is read. In a loop or a multiclass, that is before any of it runs.
    pub read: usize,
    /// When its statement runs.
    pub run: usize,
    /// It is part of a record, whose values are all settled when its `def` ends.
    pub is_final: bool,
}

/// What one class, `def` or `defm` says of fields: its parents, then the `let`s around it, and
/// then its body. The last word counts.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    /// The file that its parents and its body are written in.
    pub file: usize,
    pub parents: &'a [ClassRef],
    pub lets: Option<&'a Lets<'a>>,
    pub body: &'a [Item],
    pub scope: Scope<'a>,
}

/// The items of one `let ... in`, and the `let`s around it.
pub struct Lets<'a> {
    pub file: usize,
    pub items: &'a [Item],
    pub scope: Scope<'a>,
    pub outer: Option<&'a Lets<'a>>,
}

/// An item that sets or changes a field.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub item: &'a Item,
    pub file: usize,
    /// That of its value.
    pub scope: Scope<'a>,
}

impl Assignment<'_> {
    /// Where it names the field.
    pub fn location(&self) -> Location {
        (self.file, self.item.name.place)
    }
}

/// A `defm` that is being run, and those that it is run for.
pub struct Defm<'a> {
    pub place: Location,
    /// Its classes, and the `let`s around it.
    pub layer: Layer<'a>,
    pub outer: Option<&'a Defm<'a>>,
}

/// A class, with the scope that it was defined in.
pub struct Class<'a> {
    pub name: &'a Ident,
    pub parameters: &'a [Item],
    pub layer: Layer<'a>,
}

/// A multiclass, with the file, scope and `let`s that it was defined in.
pub struct DefinedMulticlass<'a> {
    pub syntax: &'a Definition,
    pub file: usize,
    pub scope: Scope<'a>,
    pub lets: Option<&'a Lets<'a>>,
    /// How many `def`s had run when it was read.
    pub read: usize,
}

/// The names that are bound at some place, innermost first.
pub type Scope<'a> = Option<&'a Frame<'a>>;

/// One link of a [`Scope`].
pub struct Frame<'a> {
    pub binding: Binding<'a>,
    pub outer: Scope<'a>,
    /// How many names a search from here may have to pass.
    pub size: usize,
}

/// A thunk for each template argument. One that was not given has none until it is used.
pub type Arguments<'a> = &'a [Cell<Option<&'a Thunk<'a>>>];

/// What a [`Frame`] adds to its scope.
pub enum Binding<'a> {
    Value(Id, Value<'a>),
    Defvar(Id, &'a Thunk<'a>),
    Arguments(&'a [Item], Arguments<'a>),
    /// The fields of a record that this layer knows of.
    Fields(&'a Record<'a>, &'a Layer<'a>),
}

/// How a template argument is handed over.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Converted,
    /// `llvm-tblgen` does not convert what a multiclass gives its parent. So -1 gains the width of
    /// a `bits<5>`, but still equals -1 and not 31. AMDGPU's instructions depend on that.
    Inherited,
}

/// A value that is worked out at its first use.
pub struct Thunk<'a> {
    pub expr: &'a Expr,
    pub scope: Scope<'a>,
    /// What it is converted to, if it is declared.
    pub ty: Option<&'a Type>,
    pub passing: Passing,
    pub moment: Moment,
    pub value: Cell<Option<Value<'a>>>,
}

impl Thunk<'_> {
    /// Whether it stands for `parameter` because no argument was given.
    pub fn is_default_of(&self, parameter: &Item) -> bool {
        std::ptr::eq(self.expr, &parameter.value)
    }
}
