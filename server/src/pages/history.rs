//! A file's or folder's log, as a page and as a feed.

use askama::Template;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use concord_engine::git::Commit;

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
    commits: &'a [Commit],
    /// The log ends here only because the repository lacks older commits.
    is_cut_short: bool,
    previous: Option<String>,
    next: Option<String>,
}

impl HistoryPage<'_> {
    /// The file's path in `commit`, which a later rename may have changed.
    fn path_in<'c>(&'c self, commit: &'c Commit) -> &'c str {
        commit.changes.first().map_or(self.path, |change| change.path())
    }
}

/// One page of the log.
pub fn history(context: &Context) -> Result<Response> {
    let ((tree, path), params) = (context.tree_and_path(), &context.params);
    let (start, count) = (
        params.number("start")?.unwrap_or(0),
        params.number("n")?.filter(|&n| n > 0).unwrap_or(PAGE_COMMITS).min(MOST_PAGE_COMMITS),
    );
    let (path, end) = (&context.logged_path(tree, path)?, start.saturating_add(count));
    let repository = context.repository()?;
    let commits = repository.log_range(path, start..end.saturating_add(1))?;
    let has_more = commits.len() > count;
    let from = |start: usize| format!("?{}", params.with("start", start).encode());
    render(&HistoryPage {
        frame: Frame::at(context, "History of", tree, path),
        tree,
        path,
        is_file: !path.is_empty() && !path.ends_with('/'),
        commits: &commits[..count.min(commits.len())],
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
