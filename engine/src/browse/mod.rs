//! Trees, folders and files, as someone who reads through them needs them.

mod annotations;
mod folders;
mod outline;
mod versions;

pub use annotations::{Annotations, Definition, IncludeLink, annotations};
pub use folders::{FolderEntry, file, list, tree, trees_named, trees_searched};
pub use outline::{OutlineSymbol, outline};
pub use versions::{by_content, version_ranges, versions_of_file};
