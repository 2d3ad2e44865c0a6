//! The pages. Each handler fills one template.

mod calls;
mod choice;
mod clip;
mod diff;
mod difftable;
mod error;
mod filters;
mod folder;
mod frame;
mod help;
mod hierarchy;
mod highlight;
mod history;
mod hits;
mod home;
mod more;
mod raw;
mod readme;
mod record;
mod references;
mod request;
mod search;
mod source;
mod symbol;
mod xref;

pub use calls::{callers, calls};
pub use diff::{commit, diff};
pub use error::error;
pub use help::{api, help};
pub use history::{feed, history};
pub use home::home;
pub use more::lines_matching;
pub use raw::{download, raw};
pub use search::search;
pub use symbol::symbol;
pub use xref::xref;
