//! A file's or folder's log, as a page and as a feed.

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use concord_engine::git::{Commit, Tagging};

use super::filters;
use super::frame::{Frame, render};
use crate::context::Context;
use crate::error::Result;

const PAGE_COMMITS: usize = 50;
/// Whatever `n` asks for, a page has no more, and links to the next.
const MOST_PAGE_COMMITS: usize = 1000;
const FEED_COMMITS: usize = 20;

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    path: &'a str,
    is_file: bool,
    rows: Vec<Row<'a>>,
    has_tags: bool,
    /// The two versions to compare, as `r1` and `r2` name them.
    choice: [Option<String>; 2],
    /// How many commits come before this page, and how many it may have.
    start: usize,
    count: usize,
    /// The log ends here only because the repository lacks older commits.
    is_cut_short: bool,
    previous: Option<String>,
    next: Option<String>,
}

struct Row<'a> {
    commit: &'a Commit,
    tagging: Tagging,
    /// The page of the file at this commit, or else of the commit.
    address: String,
    /// What the file or folder was called then. It is the root if the commit deleted the file.
    path: &'a str,
    /// Set if the commit made the file from another.
    former_path: Option<&'a str>,
    /// How a diff names the file at this commit.
    version: Option<String>,
}

impl<'a> Row<'a> {
    fn new(context: &Context, path: &'a str, commit: &'a Commit, tagging: Tagging) -> Self {
        let (tree, _) = context.tree_and_path();
        let address = context.links.revision("commit", tree, "", &commit.id);
        let row = Self { commit, tagging, address, path, former_path: None, version: None };
        if !is_file(path) {
            return row;
        }
        let change = commit.changes.first();
        let Some(path) = change.map_or(Some(path), |change| change.new.as_deref()) else {
            return Self { path: "", ..row };
        };
        Self {
            address: context.links.revision("xref", tree, path, &commit.id),
            path,
            former_path: change.and_then(|change| change.old.as_deref()).filter(|&old| old != path),
            version: Some(format!("/{tree}/{path}@{}", commit.id)),
            ..row
        }
    }
}

impl HistoryPage<'_> {
    fn is_chosen(&self, side: usize, version: &str) -> bool {
        self.choice[side].as_deref() == Some(version)
    }

    /// The chosen versions that no row has, each after the name and the label of its side.
    fn chosen_elsewhere(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        let sides = [("r1", "From"), ("r2", "To")].into_iter().zip(&self.choice);
        let sides = sides.filter(|(_, chosen)| self.rows.iter().all(|row| row.version != **chosen));
        sides.filter_map(|((name, label), chosen)| Some((name, label, chosen.as_deref()?)))
    }
}

fn is_file(path: &str) -> bool {
    !path.is_empty() && !path.ends_with('/')
}

/// The versions in the address. Otherwise it is from the newest one's predecessor, or from the top
/// of a later page, to the newest.
fn choice(context: &Context, rows: &[Row], start: usize) -> [Option<String>; 2] {
    let mut versions = rows.iter().filter_map(|row| row.version.clone());
    let indexed = context.file().ok().filter(|_| start > 0);
    let to = indexed.map(|file| format!("/{}/{}", file.tree.name, file.path));
    let to = to.or_else(|| versions.next());
    let from = versions.next().or(to.clone());
    [("r1", from), ("r2", to)].map(|(name, it)| context.params.get(name).map(String::from).or(it))
}

/// One page of the log.
pub fn history(context: &Context) -> Result<Response> {
    let ((tree, path), params) = (context.tree_and_path(), &context.params);
    let (mut start, count) = (
        params.number("start")?.unwrap_or(0),
        params.number("n")?.filter(|&n| n > 0).unwrap_or(PAGE_COMMITS).min(MOST_PAGE_COMMITS),
    );
    let (path, end) = (&context.logged_path(tree, path)?, start.saturating_add(count));
    let repository = context.repository()?;
    let mut commits = repository.log_range(path, start..end.saturating_add(1))?;
    if commits.is_empty() && start > 0 {
        start = repository.log_length(path)?;
    }
    let has_more = commits.len() > count;
    commits.truncate(count);
    let rows = commits.iter().zip(repository.taggings(&commits)?);
    let rows: Vec<_> = rows.map(|(commit, tags)| Row::new(context, path, commit, tags)).collect();
    let from = |start: usize| format!("?{}", params.with("start", start).encode());
    render(&HistoryPage {
        frame: Frame::at(context, "History of", tree, path),
        tree,
        path,
        is_file: is_file(path),
        has_tags: rows
            .iter()
            .any(|row| row.tagging.release.is_some() || !row.tagging.tags.is_empty()),
        choice: choice(context, &rows, start),
        rows,
        start,
        count,
        is_cut_short: !has_more && repository.is_shallow(path)?,
        previous: (start > 0).then(|| from(start.saturating_sub(count))),
        next: has_more.then(|| from(end)),
    })
}

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed<'a> {
    context: &'a Context,
    site: String,
    tree: &'a str,
    path: &'a str,
    commits: Vec<Commit>,
}

/// The newest commits, as RSS.
pub fn feed(context: &Context) -> Result<Response> {
    let (tree, path) = context.tree_and_path();
    let commits = context.repository()?.log(&context.logged_path(tree, path)?, FEED_COMMITS)?;
    let feed = Feed { context, site: context.site(), tree, path, commits }.render()?;
    // XML has no way to write most control characters.
    let feed = feed.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}");
    Ok(([(header::CONTENT_TYPE, "application/rss+xml; charset=utf-8")], feed).into_response())
}
