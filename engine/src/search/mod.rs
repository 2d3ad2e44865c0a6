//! Text search, from a query to a page of rows.
//!
//! `program` compiles a query, `plan` narrows it to candidate files, `ranking` orders them by indexed
//! facts alone, and `rows` opens them through `scan` only until the `page` is full.

mod facets;
mod filter;
mod options;
mod page;
mod plan;
mod program;
mod ranking;
mod results;
mod rows;
mod scan;
mod symbol;

pub use facets::{Facet, FacetChoice, facets};
pub use options::{Fold, Options, Order};
pub use page::{Page, Paging, page};
pub use results::{FoldedFile, Matches, Row};
pub use rows::{Rows, lines_matching};
