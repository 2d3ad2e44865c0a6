//! A record's final fields, which are worked out on request from the stored text.
//!
//! `roots` finds a file whose run makes the record. `fields` asks that run, which the index keeps
//! among its `Evaluations`, and gives the places of the answer their sites.

pub mod answer;
pub mod fields;
mod roots;
