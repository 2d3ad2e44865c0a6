mod marks;
mod project;
mod site;

pub use marks::{check_clicks, check_jumps};
pub use project::Project;
pub use site::Site;
