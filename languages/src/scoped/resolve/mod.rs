//! Finds what a name means, by its scopes, its imports and the types that can be told.
//!
//! `lookup` finds names and members, and `values` works out what an expression is of. Each needs the
//! other, so both are methods of the one `resolver`.

mod calls;
mod lookup;
mod meanings;
mod members;
mod modules;
mod resolver;
mod value;
mod values;

pub use resolver::Resolver;
