//! One term of a query: which blobs the index says may have it, and where a text does.

mod candidates;
mod fragments;
mod name;
mod phrase;
mod regex;
mod stepwise;
mod text;
mod typed;
mod wildcard;

pub use self::regex::{compile, line_pattern};
pub use candidates::Candidates;
pub use name::NameMatcher;
pub use phrase::PhraseMatcher;
pub use text::TextMatcher;
pub use wildcard::glob;
