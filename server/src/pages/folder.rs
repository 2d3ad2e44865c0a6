//! A folder's listing.

use askama::Template;
use axum::response::Response;
use concord_indexer::{Language, ListEntry, Tree};
use jiff::Timestamp;

use super::{Frame, filters, readme, render};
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

pub fn listing(context: &Context, tree: &Tree, folder: &str) -> Result<Response> {
    let snapshot = context.engine.snapshot();
    let (mut entries, listed) = (Vec::new(), snapshot.list(tree, folder));
    let files = listed
        .iter()
        .filter_map(|entry| if let ListEntry::File(file) = entry { Some(*file) } else { None });
    let readme = files
        .filter(readme::is_readme)
        .min_by_key(|file| file.language() != Language::Markdown)
        .map(readme::render)
        .transpose()?;
    for entry in listed {
        entries.push(match entry {
            ListEntry::Folder { name, files } => Entry {
                name,
                address: context.links.xref(&tree.name, &format!("{folder}{name}/")),
                modified: files.map(|id| snapshot.file(id).modified()).max().unwrap_or_default(),
                size: None,
                link_target: None,
            },
            ListEntry::File(file) => Entry {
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
