//! Answers queries on an index. Pages, the API and the terminal all come through here.
//!
//! A [`Query`] is compiled to matchers, the index narrows it to candidate files, these are
//! ranked by indexed facts alone, and files are opened only until the page is full.

mod candidates;
mod cores;
mod engine;
mod error;
mod facets;
mod file;
mod fragments;
mod history;
pub mod limits;
mod matching;
mod outline;
mod page;
mod plan;
mod program;
pub mod query;
mod results;
mod rows;
mod scan;
mod suggest;
mod versions;
pub mod xref;

pub use concord_model::Deadline;
pub use engine::Engine;
pub use error::{Error, Result};
pub use facets::Facet;
pub use file::FileExt;
pub use outline::OutlineSymbol;
pub use page::{Page, Paging};
pub use query::Query;
pub use results::{Copy, Line, Row};
pub use rows::{Fold, Options, Order, Rows};
pub use suggest::Suggestion;
