//! The grammar of C and C++: tokens, brackets and declarations.

mod code;
mod grammar;
mod lexer;
mod shape;
mod spelling;

pub use code::Code;
pub use lexer::{Token, TokenKind, tokenize};
pub use shape::{Head, Reading, Specifiers, is_builtin_type};
pub use spelling::{last_name, looks_like_macro, spell};
