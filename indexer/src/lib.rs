//! Turns source trees into an index.
//!
//! [`index_sources`], [`sync`] and [`remove_tree`] write one. The types that read one, such as
//! [`Snapshot`], are here because they were released here: Concord itself uses `concord-store`.

mod categories;
mod contents;
#[doc(hidden)]
pub mod editing;
pub mod git;
pub mod limits;
mod link;
mod panics;
mod paths;
mod pipeline;
mod progress;
mod released;
mod report;
mod scip;
mod source;
mod sync;
mod text;
pub mod toml_file;

pub use pipeline::{index_sources, remove_and_free, remove_tree, repair};
pub use progress::{Progress, Silent};
pub use released::*;
pub use report::{Failure, Report, TreeReport};
pub use source::{Source, SourceOptions, repository_of};
pub use sync::{Config, Shard, fetch_mirrors, sync, sync_shard};
