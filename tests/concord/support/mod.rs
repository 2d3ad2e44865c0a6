mod marks;
mod project;
mod server;
mod site;

pub use marks::{check_clicks, check_jumps};
pub use project::Project;
pub use server::Server;
pub use site::Site;
