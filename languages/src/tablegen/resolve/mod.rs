//! What a name in a TableGen file means, as its root sees it.

mod embedded;
mod fields;
mod globals;
mod nest;
mod resolver;
mod scopes;

pub use globals::Globals;
pub use resolver::meanings;
