//! What a name in C or C++ means, worked out when it is asked, from the stored source alone.
//!
//! A [`Resolver`] sees one tree as one file does, through that file's includes. It follows the
//! language's rules of lookup, and follows declared types through expressions and templates. It is
//! no compiler: it drops `const` and references, evaluates no constants or constraints, and ranks
//! overloads by a rough score. Where lookup fails it guesses by name, and says so. Some rules of
//! thumb are not marked as guesses; `docs/cross-references.md` lists them.

mod calls;
mod context;
mod cursor;
mod directives;
mod excerpt;
mod expressions;
mod guesses;
mod locals;
mod lookup;
mod members;
mod model;
mod namesakes;
mod openings;
mod overloads;
mod postfix;
mod resolver;
mod scopes;
mod siblings;
mod templates;
mod types;

pub use cursor::meanings;
pub use overloads::like_any;
pub use resolver::Resolver;
