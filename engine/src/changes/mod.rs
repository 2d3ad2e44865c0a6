//! What changed between two trees: in a symbol, a file or a folder. Pairs are old, then new.

pub mod file;
pub mod folder;
pub mod line_map;
pub mod lines;
pub mod members;
pub mod moves;
pub mod patch;
pub mod sightings;
pub mod symbol;
pub mod trees;
