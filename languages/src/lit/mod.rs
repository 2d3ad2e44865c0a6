//! The `RUN:` lines of LLVM's tests. They stand in files of any language, and name flags and passes.

mod commands;
mod flags;
mod resolve;

pub use commands::names;
pub use resolve::meanings;
