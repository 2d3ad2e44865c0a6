//! Decides on the stored text, the symbols or the path whether a term or filter holds.

mod filter;
mod name;
mod regex;
mod text;

pub use self::regex::{line_pattern, whole_word};
pub use filter::FilterMatcher;
pub use name::{NameMatcher, split_name};
pub use text::TextMatcher;
