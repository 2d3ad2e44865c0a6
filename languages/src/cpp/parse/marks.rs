//! What a declarator adds to the name of a type: pointers, `const` and a reference.

use std::ops::Range;

use concord_model::Name;

use super::code::Code;

/// Whether a type is a reference. Of an expression, it tells an lvalue from an rvalue.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Reference {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

/// The `const * &` of `const Row *&`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    /// An array counts as one.
    pub pointers: u8,
    /// Bit `n` is set if the type with `n` of the pointers is `const`.
    pub consts: u8,
    pub reference: Reference,
    /// The last of the pointers is an array.
    pub is_array: bool,
}

impl Marks {
    /// Those that stand in `range`, outside brackets and template arguments.
    pub fn read(code: &Code, range: Range<usize>) -> Self {
        let mut marks = Self::default();
        for at in code.terms(range) {
            match code.text(at) {
                "const" => marks = marks.with_const(true),
                "*" | "^" => marks.pointers = marks.pointers.saturating_add(1),
                "&" => marks.reference = Reference::Lvalue,
                "&&" => marks.reference = Reference::Rvalue,
                _ => {}
            }
        }
        marks
    }

    /// The bit of [`Self::consts`] for the whole type. An array is as constant as its elements.
    fn top(self) -> u8 {
        1_u8.checked_shl(self.pointers.saturating_sub(self.is_array.into()).into()).unwrap_or(0)
    }

    /// Whether the whole type is `const`, and not only what it points to.
    pub fn is_const(self) -> bool {
        self.consts & self.top() != 0
    }

    /// The same, with the whole type `const` or not.
    pub fn with_const(self, is_const: bool) -> Self {
        let consts = if is_const { self.consts | self.top() } else { self.consts & !self.top() };
        Self { consts, ..self }
    }

    /// The type called `name` with these marks, as text.
    pub fn spell(self, name: &str) -> Name {
        let is_const = |level: u8| self.consts.checked_shr(level.into()).unwrap_or(0) & 1 != 0;
        let mut text =
            Name::from(if is_const(0) && !name.is_empty() { "const " } else { "" }) + name;
        for level in 1..=self.pointers {
            text.push_str(match level {
                _ if self.is_array && level == self.pointers => "[]",
                _ if is_const(level) => "*const",
                _ => "*",
            });
        }
        text + match self.reference {
            Reference::None => "",
            Reference::Lvalue => "&",
            Reference::Rvalue => "&&",
        }
    }
}
