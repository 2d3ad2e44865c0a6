//! Where trees come from.

mod folder;
mod read;
mod walk;

pub use folder::{Folder, FolderOptions};
pub(crate) use read::Status;
pub(crate) use walk::{Found, walk};
