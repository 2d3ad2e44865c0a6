//! Finds what a name means, by its scopes, its imports and the types that can be told.
//!
//! `lookup` and `members` find names, and `values` and `calls` work out what an expression is of. Each
//! pair needs the other, so all are methods of the one `resolver`.

mod calls;
mod lookup;
mod meanings;
mod members;
mod modules;
mod resolver;
mod value;
mod values;

pub use resolver::Resolver;
