//! The grammar of C and C++: tokens, brackets and declarations. No name is looked up here.
//!
//! This is the only reader of declarations, wherever they stand. [`Shape::read`] reduces the tokens
//! of one to a shape. That is then read as a type and a [`Declarator`], or as a [`TypeId`] alone.

mod code;
mod declaration;
mod declarator;
mod lexer;
mod marks;
mod shape;
mod sign;
mod specifiers;
mod spelling;
mod tables;

pub use code::Code;
pub use declaration::TypeId;
pub use declarator::Declarator;
pub use lexer::{Token, TokenKind, for_each_token, tokenize};
pub use marks::{Marks, Reference};
pub use shape::{DeclaratorContext, Shape, operator_end};
pub use sign::{Precedence, Sign};
pub use specifiers::{Specifiers, is_access, is_builtin_type, is_class_key, is_decltype};
pub use spelling::{alternative_token, last_name, looks_like_macro, spell};
pub use tables::tokenize_without_tables;
