//! Runs the user's own `git`, so that their credentials and proxies work.
//!
//! Nothing from a request or a configuration file is ever an option: revisions are checked to be
//! hexadecimal, and paths and URLs come after `--` or on standard input.

mod command;
mod history;
mod mirror;
mod objects;

/// `Patience` is the name under which it was released.
pub use command::Timeout as Patience;
pub use command::{Git, Timeout, without_credentials};
pub use history::{BlameLine, Change, Commit, Repository, Revision};
pub(crate) use mirror::{Mirror, Reference};
pub(crate) use objects::{Objects, TreeEntry};
