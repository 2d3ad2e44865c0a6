//! Git as people really have it.

mod checkouts;
mod ignored;
mod reach;
#[cfg(unix)]
mod remotes;

use crate::support::{Project, Site};

/// Runs each of `commands`, which semicolons part, in `folder`.
#[track_caller]
pub fn run_all(project: &Project, folder: &str, commands: &str) {
    for command in commands.split("; ") {
        project.git(folder, command);
    }
}

/// A text long enough for git to recognise after an edit.
pub fn long_text(word: &str) -> String {
    (0..20).map(|number| format!("int {word}{number};\n")).collect()
}

/// One field of each entry of a path's log, or of each line of its blame.
#[track_caller]
fn column(site: &Site, call: &str, path: &str, field: &str) -> Vec<String> {
    let reply = site.get(&format!("/api/v1/{call}?path=/{path}"));
    assert_eq!(reply.status, 200, "{}", reply.text());
    let json = reply.json();
    let rows = json.get("entries").unwrap_or(&json).as_array().unwrap();
    rows.iter().map(|row| row[field].as_str().unwrap().into()).collect()
}

#[track_caller]
fn messages(site: &Site, path: &str) -> Vec<String> {
    column(site, "history", path, "message")
}

/// Writes a shell script that can be run, and returns its whole path.
#[cfg(unix)]
fn script(project: &Project, path: &str, body: &str) -> String {
    // A file that this process had open for writing could still be busy in a fork of it.
    project.write(&format!("{path}.txt"), format!("#!/bin/sh\n{body}\n"));
    let path = project.path(path).display().to_string();
    let mut install = std::process::Command::new("install");
    assert!(install.args([&format!("{path}.txt"), &path]).status().unwrap().success());
    path
}
