//! Git as people really have it.

mod changes;
mod checkouts;
mod following;
mod ignored;
mod reach;
#[cfg(unix)]
mod remotes;
mod tags;

use concord_server::{Access, Settings};
use itertools::Itertools;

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

/// The site for a visitor who may not see the trees that `hidden`, a list in TOML, names.
fn site_without(project: &Project, hidden: &str) -> Site {
    let rules = format!("anonymous = true\n[[limit]]\ntrees = {hidden}\nusers = ['lead']");
    project.write("access.toml", rules);
    let access = Some(Access::read(&project.path("access.toml")).unwrap().into());
    Site::new(project.engine(), Settings { access, ..Settings::default() })
}

/// The address of the first link in `html` whose text is `label`, with its query decoded.
#[track_caller]
fn link(html: &str, label: &str) -> String {
    let (before, _) = html.split_once(&format!(">{label}</a>")).expect(label);
    let address = before.rsplit("href=\"").next().unwrap().split('"').next().unwrap();
    let address = address.replace("&#38;", "&");
    let Some((path, query)) = address.split_once('?') else { return address };
    let mut pairs = form_urlencoded::parse(query.as_bytes()).map(|(name, it)| name + "=" + it);
    format!("{path}?{}", pairs.join("&"))
}

/// `html` without its markup.
fn text_of(html: &str) -> String {
    regex::Regex::new("<[^>]*>").unwrap().replace_all(html, "").into()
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
