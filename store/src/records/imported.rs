//! What a compiler's index says of the names in one file. It is stored as the bytes of the blob that
//! holds the file's linked symbols.

use serde::{Deserialize, Serialize};

/// The names of one file whose definitions are in its tree.
#[derive(Default, Serialize, Deserialize)]
pub struct Imported {
    /// In order.
    pub names: Vec<ImportedName>,
    pub targets: Vec<ImportedTarget>,
}

/// A name where it is written. Lines and columns count from 1, and columns count bytes.
#[derive(Serialize, Deserialize)]
pub struct ImportedName {
    pub line: u32,
    pub column: u32,
    /// An index into the targets. The name is spelled as that is.
    pub target: u32,
    pub is_written: bool,
}

/// Where a name is defined.
#[derive(Serialize, Deserialize)]
pub struct ImportedTarget {
    /// Empty if it is in the same file.
    pub path: String,
    pub name: String,
    pub line: u32,
    pub column: u32,
    /// The first and the last line that have it, in the file that the names are of.
    pub lines: (u32, u32),
}
