//! Runs the user's own `git`: to fetch mirrors, and to read commits and their history.
//!
//! Nothing from a request or a configuration file is ever an option: revisions are checked to be
//! hexadecimal, tags are looked up here, and paths and URLs come after `--` or on standard
//! input.

mod blame;
mod checkout;
mod command;
mod commit;
mod dates;
mod environment;
mod graph;
mod history;
mod log;
mod mirror;
mod objects;
mod process;
mod refs;
mod renames;
mod tags;
mod view;

pub(crate) use checkout::{Checkout, is_checkout_root};
pub use command::Git;
pub use commit::{BlameLine, Change, Commit, FileAt, Revision, TracedLine};
pub(crate) use dates::{FileDates, Undated};
pub use history::{ListedEntry, OldFile, Repository};
pub(crate) use mirror::{Mirror, Reference};
pub(crate) use objects::{MirroredCommit, Objects, TreeEntry};
/// `Patience` is the name under which it was released.
pub use process::Timeout as Patience;
pub use process::{Timeout, without_credentials};
pub(crate) use refs::RefGlobs;
pub(crate) use tags::Tag;
pub use tags::Tagging;
pub(crate) use view::View;
