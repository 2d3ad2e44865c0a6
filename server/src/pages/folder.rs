//! A folder's listing.

use askama::Template;
use axum::response::Response;
use concord_engine::{FileExt, FolderEntry, Tree};
use jiff::Timestamp;

use super::frame::{Frame, render};
use super::{filters, readme};
use crate::context::Context;
use crate::error::Result;

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage<'a> {
    frame: Frame<'a>,
    entries: Vec<Entry<'a>>,
    history: Option<String>,
    /// HTML, already safe.
    readme: Option<String>,
}

struct Entry<'a> {
    name: &'a str,
    address: String,
    modified: Timestamp,
    /// `None` for a folder.
    size: Option<u64>,
    link_target: Option<String>,
}

/// The entries of `folder`, folders first, and its README.
pub fn listing(context: &Context, tree: &Tree, folder: &str) -> Result<Response> {
    let (mut entries, listed) = (Vec::new(), context.engine.list(tree, folder));
    let files = listed
        .iter()
        .filter_map(|entry| if let FolderEntry::File(file) = entry { Some(*file) } else { None });
    let readme = files
        .filter(readme::is_readme)
        .min_by_key(|file| !readme::is_markdown(file))
        .map(readme::render)
        .transpose()?;
    for entry in listed {
        entries.push(match entry {
            FolderEntry::Folder { name, modified } => Entry {
                name,
                address: context.links.xref(&tree.name, &format!("{folder}{name}/")),
                modified,
                size: None,
                link_target: None,
            },
            FolderEntry::File(file) => Entry {
                name: file.name(),
                address: context.links.xref(&tree.name, file.path),
                modified: file.modified(),
                size: Some(file.size()),
                link_target: file.link_target()?,
            },
        });
    }
    entries.sort_by_cached_key(|entry| (entry.size.is_some(), entry.name.to_lowercase()));
    let history =
        tree.origin.history.as_ref().map(|_| context.links.to("history", &tree.name, folder));
    render(&FolderPage {
        frame: Frame::at(context, "Folder", &tree.name, folder),
        entries,
        history,
        readme,
    })
}
