//! Finds what pasted text points at: the frames of a trace, places, files, flags and messages.
//!
//! `pieces` takes the text apart, and `leads` looks each piece up, through `places` and `messages`.

mod leads;
mod messages;
mod pieces;
mod places;
mod target;
mod wording;

pub use leads::{Lead, Leads, leads};
pub use places::file_like;
pub use target::{Target, TargetKind};
