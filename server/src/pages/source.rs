//! The source view: of an indexed file, or of one at some revision, with or without blame.

use std::ops::Range;

use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use concord_engine::git::Revision;
use concord_engine::{
    Annotations, Content, File, FileExt, FileId, History, IncludeLink, Language, Note, NoteKind,
    block_text,
};

use super::frame::{Frame, render};
use super::highlight::{CHUNK_LINES, Listing, Marks};
use super::revision::Committed;
use super::{blame, filters};
use crate::context::Context;
use crate::error::{Result, too_large};
use crate::links::version;
use crate::params::Params;

/// A longer file comes with only its first chunk, and the script fetches the others as they are seen.
const WHOLE_FILE_LINES: u32 = 3000;
/// The same, for a text from git. Each of its chunks takes a run of git.
const WHOLE_OLD_FILE_LINES: u32 = 20_000;
const TITLE: &str = "cross reference for";

#[derive(Template)]
#[template(path = "source.html")]
struct SourcePage<'a> {
    frame: Frame<'a>,
    tree: &'a str,
    path: &'a str,
    /// Set if the text shown is that of the index.
    file: Option<File<'a>>,
    /// The commit asked for, if any.
    revision: Option<&'a str>,
    /// Set if the page is not simply that of the indexed file.
    committed: Option<&'a Committed<'a>>,
    /// The file in the index that this one is or has become.
    present: Option<File<'a>>,
    /// The tree's own, if it has history.
    commit: Option<&'a str>,
    is_blamed: bool,
    is_binary: bool,
    line_count: usize,
    link_target: Option<String>,
    notes: Vec<Note>,
    /// In groups of equal content.
    versions: Vec<Vec<File<'a>>>,
    /// Those of them that are only likely to be this file.
    guesses: Vec<FileId>,
    /// HTML, already escaped.
    listing: String,
    /// The first line of each chunk that is left out.
    later_chunks: Vec<u32>,
    /// The first line that was asked for, and that the answer has no room for.
    cut_at: Option<u32>,
    /// The query that asks for this page with all its lines.
    whole_query: String,
}

impl SourcePage<'_> {
    fn address(&self, page: &str, toggles_blame: bool) -> String {
        let is_blamed = toggles_blame && !self.is_blamed;
        let params = Params::default()
            .with("r", self.revision.unwrap_or_default())
            .with("a", if is_blamed { "true" } else { "" });
        let address = format!(
            "{}?{}",
            self.frame.links.to(page, self.tree, self.path),
            params.only(&["r", "a"]).encode()
        );
        address.trim_end_matches('?').into()
    }

    /// The query by which the script gets more lines of this very content. A mirror still has them
    /// after a sync.
    fn chunk_query(&self) -> String {
        let origin = self.file.map(|file| &file.tree.origin);
        let is_mirrored = origin.is_some_and(|it| matches!(it.history, Some(History::Mirror(_))));
        let is_in_git = is_mirrored || self.is_blamed || self.committed.is_some();
        Params::default()
            .with("v", self.file.map(version).unwrap_or_default())
            .with("r", self.revision.or(self.commit).filter(|_| is_in_git).unwrap_or_default())
            .with("a", if self.is_blamed { "true" } else { "" })
            .only(&["v", "r", "a"])
            .encode()
    }

    fn is_own(&self, other: &File) -> bool {
        self.present.is_some_and(|file| file.id == other.id)
    }

    /// How a diff names a group of versions: by the file in view, if that is in it.
    fn name_of(&self, group: &[File]) -> String {
        let file = group.iter().find(|file| self.is_own(file)).unwrap_or(&group[0]);
        format!("/{}/{}", file.tree.name, file.path)
    }

    /// How a diff names the text in view, if the index lacks it.
    fn old_version(&self) -> Option<String> {
        self.committed.filter(|it| !it.is_indexed).map(Committed::version)
    }

    /// Whether a comparison has `group` on that `side`, unless the reader picks another. One side is
    /// the file in view, and the other is the version before it, or for the oldest the one after.
    fn is_chosen(&self, side: usize, group: usize) -> bool {
        let own = self.versions.iter().position(|group| group.iter().any(|it| self.is_own(it)));
        match own.unwrap_or(0) {
            own if self.old_version().is_some() => (side, group) == (1, own),
            own => group == own.saturating_sub(1) + side,
        }
    }

    /// Takes the `listing` of the `wanted` lines, of a file that has `count`.
    fn show(&mut self, listing: Listing, wanted: &Range<u32>, count: u32) {
        self.line_count = count as usize;
        self.cut_at = Some(listing.end()).filter(|&end| end < wanted.end && end <= count);
        self.later_chunks = (listing.end()..=count).step_by(CHUNK_LINES as usize).collect();
        self.listing = listing.finish();
    }

    fn history_address(&self) -> String {
        let own = || self.frame.links.to("history", self.tree, self.path);
        self.committed.map_or_else(own, |committed| committed.until_now("history"))
    }
}

/// The file in the address, or one chunk of its lines.
pub fn source(context: &Context) -> Result<Response> {
    let ((tree, path), revision) = (context.tree_and_path(), context.revision()?);
    let indexed = if revision.is_some() { context.file().ok() } else { Some(context.file()?) };
    let origin = &context.engine.tree(tree)?.origin;
    let is_old = revision.is_some();
    let revision = match revision {
        None if context.flag("a") => Some(context.repository()?.head()),
        revision => revision,
    };
    let committed = revision.as_ref().map(|it| Committed::read(context, it)).transpose()?;
    // Blame of the indexed text needs no notice.
    let old = committed.as_ref().filter(|committed| is_old || !committed.is_indexed);
    let present = old.map_or(indexed, |old| old.present);
    let is_chunk = context.params.get("lines").is_some();
    let versions = match present {
        Some(file) if !is_chunk => context.engine.file_versions(file, &context.budget)?,
        _ => Default::default(),
    };
    let mut page = SourcePage {
        frame: match old.filter(|_| is_old) {
            Some(old) => old.frame(TITLE)?,
            None => Frame::at(context, TITLE, tree, path),
        },
        tree,
        path,
        file: indexed,
        revision: old
            .filter(|_| is_old)
            .map(|old| &old.file.at.commit[..])
            .or(context.params.get("r")),
        committed: old,
        present,
        commit: origin.commit_of(path),
        is_blamed: context.flag("a"),
        is_binary: false,
        line_count: 0,
        link_target: None,
        notes: Vec::new(),
        versions: versions.groups,
        guesses: versions.guesses,
        listing: String::new(),
        later_chunks: Vec::new(),
        cut_at: None,
        whole_query: context.params.only(&["r", "a"]).with("whole", true).encode(),
    };
    let wanted = if is_chunk { chunk_lines(context)? } else { 1..u32::MAX };
    match committed.as_ref().zip(revision) {
        Some((committed, revision)) => {
            from_history(context, committed, &revision, wanted, &mut page)?
        }
        None => from_index(context, context.file()?, wanted, &mut page)?,
    }
    if !is_chunk {
        render(&page)
    } else if page.cut_at.is_some() && context.params.get("count").is_some() {
        Err(too_large("lower count"))
    } else {
        Ok(Html(page.listing).into_response())
    }
}

/// The lines that a request for only their HTML names.
fn chunk_lines(context: &Context) -> Result<Range<u32>> {
    let first: u32 = context.params.parsed("lines", "the first line of a chunk")?.unwrap_or(1);
    let count = context.params.parsed("count", "a number of lines")?.unwrap_or(CHUNK_LINES);
    Ok(first..first.saturating_add(count))
}

fn may_be_chunked(context: &Context) -> bool {
    !context.flag("whole") && context.params.get("lines").is_none()
}

fn from_index(
    context: &Context,
    file: File,
    mut wanted: Range<u32>,
    page: &mut SourcePage,
) -> Result<()> {
    context.check_version(file)?;
    let blob = file.open()?;
    let count = blob.line_count();
    if count > WHOLE_FILE_LINES && may_be_chunked(context) {
        wanted.end = CHUNK_LINES + 1;
    }
    let (marks, most_bytes) = (marks(context, file, &wanted)?, context.budget.answer_bytes());
    let mut listing = Listing::new(file.language(), Some(&marks), wanted.clone(), most_bytes);
    for block in blob.blocks() {
        if wanted.start < block.lines.end && block.lines.start < listing.end() {
            listing.append(block.lines.start, &block_text(block, &context.budget)?);
        }
    }
    page.show(listing, &wanted, count);
    (page.is_binary, page.link_target) = (file.is_binary(), file.link_target()?);
    page.notes = file.notes()?.into_iter().filter(|note| note.kind != NoteKind::Binary).collect();
    Ok(())
}

fn from_history(
    context: &Context,
    committed: &Committed,
    revision: &Revision,
    mut wanted: Range<u32>,
    page: &mut SourcePage,
) -> Result<()> {
    let language = page.present.map_or(Language::of_path(page.path), |file| file.language());
    page.file = page.file.filter(|_| committed.is_indexed);
    page.is_binary = committed.file.text.is_none();
    let Some(text) = &committed.file.text else { return Ok(()) };

    let count = text.lines().count() as u32;
    if count > WHOLE_OLD_FILE_LINES && may_be_chunked(context) {
        wanted.end = CHUNK_LINES + 1;
    }
    let mut margins = Vec::new();
    if page.is_blamed {
        let numbers = wanted.start as usize..wanted.end as usize;
        let lines = context.repository()?.trace(revision, &committed.file.at.path, numbers)?;
        margins.resize(wanted.start.min(count).saturating_sub(1) as usize, String::new());
        margins.extend(blame::margins(context, &lines)?);
    }
    let marks = page.file.map(|file| marks(context, file, &wanted)).transpose()?;
    let most_bytes = context.budget.answer_bytes();
    let mut listing = Listing::new(language, marks.as_ref(), wanted.clone(), most_bytes);
    listing.margins = &margins;
    listing.append(1, text);
    page.show(listing, &wanted, count);
    Ok(())
}

fn marks(context: &Context, file: File, lines: &Range<u32>) -> Result<Marks> {
    let Annotations { definitions, includes } =
        context.engine.annotations(file, lines.clone(), &context.budget)?;
    let mut marks = Marks { version: version(file), ..Marks::default() };
    let mut pace = context.budget.pace();
    for definition in definitions {
        pace.step()?;
        marks.definitions.entry(definition.place).or_insert(definition);
    }
    for IncludeLink { line, target, file } in includes {
        let name = target.rsplit('/').next().unwrap_or_default();
        let address = match file {
            Some(file) => context.links.xref(&file.tree.name, file.path),
            None => context.links.search(&Params::default().with("path", name)),
        };
        marks.includes.insert(line, address);
    }
    Ok(marks)
}
