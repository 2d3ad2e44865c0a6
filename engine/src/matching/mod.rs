//! Decides on the stored text, the symbols or the path whether a term or filter holds.

mod filter;
mod name;
mod phrase;
mod regex;
mod symbol;
mod text;

pub use self::regex::{line_pattern, whole_word};
pub use filter::FilterMatcher;
pub use name::{NameMatcher, is_within, split_name};
pub use phrase::PhraseMatcher;
pub use symbol::SymbolMatcher;
pub use text::TextMatcher;
