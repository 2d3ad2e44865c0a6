//! The model's types as they are stored.
//!
//! A record is written field by field, with no names, so none of these may change. The model may:
//! the compiler then points at the conversion or the list of codes that must answer for it.

mod analysis;
pub mod codes;
pub mod imported;
mod needs;
pub mod notes;
#[cfg(test)]
mod tests;

pub use analysis::AnalysisRecord;
pub use needs::NeedsRecord;
