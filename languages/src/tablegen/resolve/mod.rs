//! What a name in a TableGen file means, as its root sees it.

mod embedded;
mod globals;
mod resolver;
mod scopes;

pub use globals::bases;
pub use resolver::meanings;
