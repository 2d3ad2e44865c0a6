//! Where trees come from.

pub(crate) mod archive;
mod gitignore;
mod origin;
mod read;
mod spec;
mod walk;

pub(crate) use origin::replaced_commits;
pub use origin::repository_of;
pub(crate) use read::Status;
pub(crate) use spec::{Packed, Rules, is_path_part};
pub use spec::{Source, SourceOptions};
pub(crate) use walk::{Found, walk};
