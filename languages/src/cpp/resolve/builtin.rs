//! The built-in types, as a 64-bit Unix has them.

/// Arithmetic gives the later of two, once both are promoted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Builtin {
    Void,
    /// The type of `nullptr`.
    Null,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    WideChar,
    Char8,
    Char16,
    Char32,
    Short,
    UnsignedShort,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    Float,
    Double,
    LongDouble,
}

impl Builtin {
    /// The type that `words` such as `unsigned` and `long` make, in any order.
    pub fn of_words<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Self {
        let count = |wanted| words.clone().filter(|&word| word == wanted).count();
        let has = |word| count(word) > 0;
        let either = |signed, unsigned| if has("unsigned") { unsigned } else { signed };
        match () {
            () if has("void") => Self::Void,
            () if has("bool") || has("_Bool") => Self::Bool,
            () if has("float") => Self::Float,
            () if has("double") && has("long") => Self::LongDouble,
            () if has("double") => Self::Double,
            () if has("char") && has("signed") => Self::SignedChar,
            () if has("char8_t") => Self::Char8,
            () if has("char") => either(Self::Char, Self::UnsignedChar),
            () if has("wchar_t") => Self::WideChar,
            () if has("char16_t") => Self::Char16,
            () if has("char32_t") => Self::Char32,
            () if has("short") => either(Self::Short, Self::UnsignedShort),
            () if has("__int128") => either(Self::Int128, Self::UnsignedInt128),
            () if count("long") > 1 || has("__int64") => {
                either(Self::LongLong, Self::UnsignedLongLong)
            }
            () if has("long") => either(Self::Long, Self::UnsignedLong),
            () => either(Self::Int, Self::Unsigned),
        }
    }

    /// Whether it is a number, a character or a truth value.
    pub fn is_arithmetic(self) -> bool {
        self >= Self::Bool
    }

    /// Whether it is arithmetic, and has no fraction.
    pub fn is_integral(self) -> bool {
        (Self::Bool..Self::Float).contains(&self)
    }

    /// Whether it is arithmetic, and never negative.
    pub fn is_unsigned(self) -> bool {
        use Builtin::*;
        matches!(self, Bool | UnsignedChar | Char8 | Char16 | Char32 | UnsignedShort | Unsigned)
            || matches!(self, UnsignedLong | UnsignedLongLong | UnsignedInt128)
    }

    /// What it becomes as an operand of arithmetic.
    pub fn promoted(self) -> Self {
        match self {
            Self::Char32 => Self::Unsigned,
            _ if self.is_arithmetic() => self.max(Self::Int),
            _ => self,
        }
    }
}
