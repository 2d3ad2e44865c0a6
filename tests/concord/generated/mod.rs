//! The names that rules make of TableGen's records, and the tests that use them. The marks are
//! explained in `support/marks.rs`.

mod clang;
mod configured;
mod dialects;
mod lit;
mod spellings;
mod targets;
mod test_files;

use crate::support::Project;

/// The `path:line` of each line that `concord def` prints for `name`.
fn defined(project: &Project, name: &str) -> Vec<String> {
    let printed = project.run(&["def", "--", name]).out;
    printed.lines().map(|line| line.split(':').take(2).collect::<Vec<_>>().join(":")).collect()
}
