//! Where trees come from.

pub(crate) mod archive;
mod origin;
mod read;
mod spec;
mod walk;

pub use origin::{History, Origin};
pub(crate) use read::Status;
pub(crate) use spec::{Packed, Rules, glob_set, is_path_part};
pub use spec::{Source, SourceOptions};
pub(crate) use walk::{Found, bytes_text, walk};
