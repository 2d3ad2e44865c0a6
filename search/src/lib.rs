//! Answers queries on an index that Concord made. Start from [`Engine`].
//!
//! This crate keeps the names that were released, as re-exports and thin wrappers on the internal
//! `concord-engine`. It decides nothing. Before you change a type that is re-exported here, wrap it.

mod decl;
mod engine;
mod results;
pub mod xref;

pub use concord_engine::{
    Budget as Deadline, Error, Fold, FoldedFile as Copy, Line, Options, Order, OutlineSymbol,
    Paging, Query, Result, limits,
};
pub use engine::Engine;
pub use results::{Facet, Page, Row, Rows, Suggestion};

/// Queries as data, and their parsers.
pub mod query {
    pub use concord_engine::query::{Within as Place, *};
}
