//! The keywords that may stand before a declarator: specifiers, and those that make a type.

use super::code::Code;

bitflags::bitflags! {
    /// What a declaration's specifiers say of it.
    #[derive(Clone, Copy, Default)]
    pub struct Specifiers: u8 {
        const STATIC = 1;
        const EXTERN = 1 << 1;
        const TYPEDEF = 1 << 2;
        const FRIEND = 1 << 3;
        const VIRTUAL = 1 << 4;
        const INLINE = 1 << 5;
        const EXPLICIT = 1 << 6;
        /// After a function's parameters.
        const CONST = 1 << 7;
    }
}

impl Specifiers {
    /// What `word` says, if it is a keyword that has no part in a shape.
    pub fn of(word: &str) -> Option<Self> {
        Some(match word {
            "static" => Self::STATIC,
            "extern" => Self::EXTERN,
            "typedef" => Self::TYPEDEF,
            "friend" => Self::FRIEND,
            "virtual" => Self::VIRTUAL,
            "inline" | "constexpr" | "__inline" | "__inline__" => Self::INLINE,
            "explicit" => Self::EXPLICIT,
            "const" | "volatile" | "mutable" | "register" | "thread_local" | "consteval"
            | "constinit" | "typename" | "noexcept" | "throw" | "__restrict" | "__restrict__"
            | "_Noreturn" | "_Thread_local" | "__thread" | "__extension__" => Self::empty(),
            _ => return None,
        })
    }

    /// The specifiers that stand in a row from `at`, and the index after them.
    pub fn read(code: &Code, mut at: usize) -> (Self, usize) {
        let mut specifiers = Self::empty();
        while let Some(specifier) = Self::of(code.text(at)) {
            specifiers |= specifier;
            at += 1;
        }
        (specifiers, at)
    }
}

/// Whether `word` says who may use a member or a base.
pub fn is_access(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private")
}

/// Whether `word` opens a class or an enum.
pub fn is_class_key(word: &str) -> bool {
    matches!(word, "class" | "struct" | "union" | "enum")
}

/// Whether `word` gives the type of the expression in brackets after it.
pub fn is_decltype(word: &str) -> bool {
    matches!(word, "decltype" | "typeof" | "__typeof" | "__typeof__")
}

/// Whether `word` is a built-in type, a part of one such as `unsigned`, or `auto`.
pub fn is_builtin_type(word: &str) -> bool {
    let is_integer = matches!(word, "short" | "int" | "long" | "signed" | "unsigned" | "bool");
    let is_character = matches!(word, "char" | "wchar_t" | "char8_t" | "char16_t" | "char32_t");
    let is_extension = matches!(word, "_Bool" | "_Complex" | "__int128" | "__int64");
    is_integer
        || is_character
        || is_extension
        || matches!(word, "void" | "float" | "double" | "auto")
}
