//! The type of a declaration or of an expression.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::builtin::Builtin;
use crate::cpp::parse::{Marks, Reference};

/// A class with its template arguments, by its place in the resolver's list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(pub u32);

/// Some types, by their place in the resolver's list of such lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(pub u32);

/// A type, or a constant that a template takes. An lvalue has the type of a reference.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Ty {
    pub base: Base,
    pub marks: Marks,
    pub doubt: Doubt,
}

/// A type without its pointers, `const` and reference.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Unknown,
    /// What `enable_if` gives for a false condition.
    Invalid,
    Builtin(Builtin),
    /// A `bool` whose value is known.
    Truth(bool),
    /// An `int` whose value is known.
    Number(i32),
    /// What the tree does not declare, or an enumerator, by a hash of its spelling.
    Opaque(u32),
    /// A class or an enum.
    Class(ClassId),
    /// A function or a lambda. The list holds its result.
    Function(ListId),
    /// The arguments of a parameter pack.
    Pack(ListId),
    /// Values in braces.
    List(ListId),
    /// In a pattern, the template parameter at this position.
    Parameter(u8),
    /// In a pattern, the parameter pack at this position.
    Rest(u8),
}

/// Why a type may be wrong.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    #[default]
    None,
    /// It is right if it is valid at all, which rests on a condition that could not be evaluated.
    Condition,
    /// A rule of thumb gave it.
    Guess,
}

impl From<Base> for Ty {
    fn from(base: Base) -> Self {
        Self { base, ..Self::default() }
    }
}

impl From<Builtin> for Ty {
    fn from(builtin: Builtin) -> Self {
        Base::Builtin(builtin).into()
    }
}

impl From<ClassId> for Ty {
    fn from(class: ClassId) -> Self {
        Base::Class(class).into()
    }
}

impl Ty {
    /// The one that is known only by its `spelling`.
    pub fn opaque(spelling: impl Hash) -> Self {
        Base::Opaque(FxBuildHasher.hash_one(spelling) as u32).into()
    }

    /// Whether it could be worked out.
    pub fn is_known(self) -> bool {
        self.base != Base::Unknown
    }

    /// Itself, if it could be worked out.
    pub fn known(self) -> Option<Self> {
        self.is_known().then_some(self)
    }

    /// Whether it could stand for any type, even for a pointer.
    pub fn is_vague(self) -> bool {
        matches!(self.base, Base::Unknown | Base::Opaque(_) | Base::Parameter(_) | Base::Rest(_))
    }

    /// The class that it is or points to.
    pub fn class(self) -> Option<ClassId> {
        if let Base::Class(class) = self.base { Some(class) } else { None }
    }

    /// The class that it is, and does not only point to.
    pub fn object_class(self) -> Option<ClassId> {
        self.class().filter(|_| !self.is_pointer())
    }

    /// The built-in type that it is, and does not only point to.
    pub fn builtin(self) -> Option<Builtin> {
        match self.decayed().base {
            Base::Builtin(builtin) if !self.is_pointer() => Some(builtin),
            _ => None,
        }
    }

    /// Its value, if it is a constant that is beyond doubt.
    pub fn truth(self) -> Option<bool> {
        match self.base {
            _ if self.is_guess() => None,
            Base::Truth(truth) => Some(truth),
            Base::Number(number) => Some(number != 0),
            _ => None,
        }
    }

    /// A `bool`, with its value if that is known.
    pub fn of_truth(truth: Option<bool>) -> Self {
        truth.map_or(Builtin::Bool.into(), |truth| Base::Truth(truth).into())
    }

    /// Whether it is a pointer or an array.
    pub fn is_pointer(self) -> bool {
        self.marks.pointers > 0
    }

    /// Whether it is that of something with an address.
    pub fn is_lvalue(self) -> bool {
        self.marks.reference == Reference::Lvalue
    }

    /// Whether a rule of thumb gave it.
    pub fn is_guess(self) -> bool {
        self.doubt == Doubt::Guess
    }

    /// The same, with at least this much doubt.
    pub fn doubted(self, doubt: Doubt) -> Self {
        Self { doubt: self.doubt.max(doubt), ..self }
    }

    /// The same, as a guess if `source` is one.
    pub fn resting_on(self, source: Self) -> Self {
        if source.is_guess() { self.doubted(Doubt::Guess) } else { self }
    }

    /// The same, with its doubt left aside.
    pub fn plain(self) -> Self {
        Self { doubt: Doubt::None, ..self }
    }

    /// The same, as this sort of reference.
    pub fn with_reference(self, reference: Reference) -> Self {
        Self { marks: Marks { reference, ..self.marks }, ..self }
    }

    /// That of a variable of this type, where it is named.
    pub fn lvalue(self) -> Self {
        self.with_reference(Reference::Lvalue)
    }

    /// The same, `const` or not.
    pub fn with_const(self, is_const: bool) -> Self {
        Self { marks: self.marks.with_const(is_const), ..self }
    }

    /// The type that is declared with this one's name and `added`.
    pub fn marked(self, added: Marks) -> Self {
        let mut marks = self.marks;
        if added.consts & 1 != 0 && marks.reference == Reference::None {
            marks = marks.with_const(true);
        }
        if added.pointers > 0 {
            let consts = (added.consts & !1).checked_shl(marks.pointers.into()).unwrap_or(0);
            let pointers = marks.pointers.saturating_add(added.pointers);
            marks = Marks { pointers, consts: marks.consts | consts, ..added };
        } else if marks.reference != Reference::Lvalue && added.reference != Reference::None {
            marks.reference = added.reference;
        }
        Self { marks, ..self }
    }

    /// That of a field of this type, in an `object`.
    pub fn within(self, object: Self) -> Self {
        self.marked(Marks { consts: object.marks.is_const().into(), ..Marks::default() })
            .resting_on(object)
    }

    /// That of `&x`.
    pub fn address(self) -> Self {
        self.marked(Marks { pointers: 1, ..Marks::default() })
    }

    /// That of `*x`, where this is a pointer.
    pub fn pointee(self) -> Self {
        let pointers = self.marks.pointers.saturating_sub(1);
        let kept = 2_u8.checked_shl(pointers.into()).unwrap_or(0).wrapping_sub(1);
        let marks = Marks { pointers, consts: self.marks.consts & kept, ..Marks::default() };
        Self { marks, ..self }.lvalue()
    }

    /// That of a copy: no reference, no array, not `const`, and of no known value.
    pub fn decayed(self) -> Self {
        let base = match self.base {
            Base::Truth(_) => Base::Builtin(Builtin::Bool),
            Base::Number(_) => Base::Builtin(Builtin::Int),
            base => base,
        };
        let marks = Marks { reference: Reference::None, is_array: false, ..self.marks };
        Self { base, marks: marks.with_const(false), ..self }
    }
}
