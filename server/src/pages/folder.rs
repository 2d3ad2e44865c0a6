//! A folder's listing, as it is indexed or at some commit.

use askama::Template;
use axum::response::Response;
use concord_engine::git::ListedEntry;
use concord_engine::{FileExt, FolderEntry, Tree};
use jiff::Timestamp;

use super::frame::{Frame, render};
use super::{filters, readme};
use crate::context::Context;
use crate::error::Result;

const PAGE_ENTRIES: usize = 5000;

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage<'a> {
    context: &'a Context,
    frame: Frame<'a>,
    tree: &'a str,
    folder: &'a str,
    /// The commit that was asked for, if any.
    revision: Option<&'a str>,
    entries: Vec<Entry<'a>>,
    has_history: bool,
    /// The address of its changes against another tree, if there is one to compare with.
    changes: Option<String>,
    /// HTML, already safe.
    readme: Option<String>,
    previous: Option<String>,
    next: Option<String>,
}

#[derive(Default)]
struct Entry<'a> {
    name: &'a str,
    is_folder: bool,
    /// Only the index knows it.
    modified: Option<Timestamp>,
    size: Option<u64>,
    link_target: Option<String>,
}

impl<'a> FolderPage<'a> {
    /// The page of `entries` that is asked for, folders first.
    fn new(context: &'a Context, folder: &'a str, mut entries: Vec<Entry<'a>>) -> Result<Self> {
        let ((tree, _), params) = (context.tree_and_path(), &context.params);
        let start = params.number("start")?.unwrap_or(0).min(entries.len());
        let from = |start: usize| format!("?{}", params.with("start", start).encode());
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        let mut page = Self {
            context,
            frame: Frame::at(context, "Folder", tree, folder),
            tree,
            folder,
            revision: params.get("r"),
            previous: (start > 0).then(|| from(start.saturating_sub(PAGE_ENTRIES))),
            next: (entries.len() - start > PAGE_ENTRIES).then(|| from(start + PAGE_ENTRIES)),
            entries: entries.into_iter().skip(start).take(PAGE_ENTRIES).collect(),
            has_history: context.engine.tree(tree)?.origin.commit_of(folder).is_some(),
            changes: None,
            readme: None,
        };
        if let Some(revision) = page.revision {
            page.frame.crumbs.iter_mut().for_each(|(_, to)| *to += &format!("?r={revision}"));
        }
        Ok(page)
    }

    fn address(&self, entry: &Entry) -> String {
        let path =
            format!("{}{}{}", self.folder, entry.name, if entry.is_folder { "/" } else { "" });
        match self.revision {
            Some(revision) => self.context.links.revision("xref", self.tree, &path, revision),
            None => self.context.links.xref(self.tree, &path),
        }
    }
}

/// The entries of `folder`, and its README.
pub fn listing(context: &Context, tree: &Tree, folder: &str) -> Result<Response> {
    let listed = context.engine.list(tree, folder);
    let files = listed
        .iter()
        .filter_map(|entry| if let FolderEntry::File(file) = entry { Some(*file) } else { None });
    let readme = files
        .filter(readme::is_readme)
        .min_by_key(|file| !readme::is_markdown(file))
        .map(readme::render)
        .transpose()?;
    let entry = |entry| {
        Ok(match entry {
            FolderEntry::Folder { name, modified } => {
                Entry { name, is_folder: true, modified: Some(modified), ..Entry::default() }
            }
            FolderEntry::File(file) => Entry {
                name: file.name(),
                is_folder: false,
                modified: Some(file.modified()),
                size: Some(file.size()),
                link_target: file.link_target()?,
            },
        })
    };
    let entries = listed.into_iter().map(entry).collect::<Result<_>>()?;
    let pair = context.engine.usual_pair(tree, |it| !it.files_starting_with(folder).is_empty());
    let changes =
        pair.map(|pair| context.links.changes(pair.map(|it| &it.name[..]), "path", folder));
    render(&FolderPage { readme, changes, ..FolderPage::new(context, folder, entries)? })
}

/// The entries that `folder` had at the commit in the address.
pub fn old_listing(context: &Context, folder: &str, listed: &[ListedEntry]) -> Result<Response> {
    let entries = listed.iter().map(|&ListedEntry { ref name, is_folder, size }| Entry {
        name,
        is_folder,
        size,
        ..Entry::default()
    });
    render(&FolderPage::new(context, folder, entries.collect())?)
}
