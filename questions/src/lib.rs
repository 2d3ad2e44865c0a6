//! Internal to Concord: what a terminal, an editor and an agent ask, and how each is answered.
//!
//! A [`Question`] is plain data, and so is its answer. The same code answers it beside the user and
//! on a server, so `--server` changes no output.

pub mod agent;
pub mod editor;
mod named;
pub mod output;
mod place;
mod question;
pub mod terminal;

pub use question::Question;
