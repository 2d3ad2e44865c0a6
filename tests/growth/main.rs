//! Work grows in proportion to its input.
//!
//! Work is counted as allocations and their bytes, which do not depend on how busy the machine is.
//! The count is of the whole process, so these tests have a binary of their own and take turns.

mod answers;
mod cpp;
mod indexing;
mod measure;
#[expect(dead_code, unused_imports, reason = "the other test binary uses the rest")]
#[path = "../concord/support/mod.rs"]
mod support;
mod tablegen;
