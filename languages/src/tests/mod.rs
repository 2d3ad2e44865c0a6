//! What each language reads of one file.

mod analysis;
mod regions;
