//! Where the bytes of an index are kept.

pub mod disk;
