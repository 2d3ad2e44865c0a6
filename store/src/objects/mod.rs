//! Where the bytes of an index are kept.

pub mod disk;
mod folder;
mod interface;
#[cfg(test)]
mod tests;

pub use folder::Folder;
pub use interface::{NewObject, Object, Objects};
