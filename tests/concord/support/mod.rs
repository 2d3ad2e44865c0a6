mod project;
mod site;

pub use project::Project;
pub use site::Site;
