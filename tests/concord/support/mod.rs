mod editor;
mod marks;
mod project;
mod proxy;
mod server;
mod site;

pub use editor::Editor;
pub use marks::{check_clicks, check_jumps};
pub use project::{Outcome, Project};
pub use proxy::Proxy;
pub use server::Server;
pub use site::Site;
