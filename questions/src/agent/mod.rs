//! The tools that a coding agent gets through the Model Context Protocol.

mod answers;
mod page;
mod protocol;
mod tools;

pub use answers::Tool;
pub use protocol::Tools;
