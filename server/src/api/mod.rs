//! `/api/v2`. Its OpenAPI document is generated from the handlers and their parameters.

mod calls;
mod changes;
mod failure;
mod files;
mod openapi;
mod params;
mod record;
mod search;
mod symbols;

pub use calls::{call_path, callees, callers, hierarchy};
pub use changes::{file_diff, folder_diff, symbol_diff};
pub use failure::error;
pub use files::{files, outline, trees};
pub use openapi::{document, openapi};
pub use record::record;
pub use search::{complete, hits, leads, search};
pub use symbols::{references, resolve, symbol};
