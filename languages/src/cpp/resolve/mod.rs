//! What a name in C or C++ means, worked out when it is asked, from the stored source alone.
//!
//! A [`Resolver`] sees one tree as one file does, through that file's includes. It looks names up
//! as a compiler would, and follows declared types through expressions and templates. Where that
//! fails, it guesses by name and says so.

mod calls;
mod context;
mod cursor;
mod excerpt;
mod expressions;
mod locals;
mod lookup;
mod members;
mod model;
mod overloads;
mod postfix;
mod resolver;
mod scopes;
mod templates;
mod types;

pub use cursor::meanings;
pub use overloads::like_any;
pub use resolver::Resolver;
