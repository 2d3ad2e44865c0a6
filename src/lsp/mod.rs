//! `concord lsp`: the Language Server Protocol, on standard input and output.
//!
//! `session` reads the messages, and gives each request a thread. `requests` turns it into a question
//! for the `workspace`, through a `view` that maps places between the index and the editor's text.

mod client;
mod keeper;
mod requests;
mod session;
mod text;
mod view;
mod workspace;

pub use session::run;
