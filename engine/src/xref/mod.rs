//! Cross-references: what a name means, and what else means the same. It names no language.
//!
//! A language says which declarations a name at some place means. Declarations that are one thing
//! to a reader form an [`Entity`]. Its references are the places that mean one of them.

mod ahead;
pub mod call_path;
pub mod calls;
pub mod counterparts;
pub mod descendants;
pub mod description;
pub mod entity;
pub mod finder;
pub mod hierarchy;
pub mod identity;
mod imported;
pub mod lookup;
pub mod overloads;
pub mod records;
pub mod references;
pub mod relations;
pub mod resolution;
pub mod resolvers;
mod scan;
pub mod sites;
pub mod unreferenced;
mod vendored;
pub mod versions;
