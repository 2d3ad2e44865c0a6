//! A file at some commit: which commit that is, and the way from it to the indexed file.

use askama::Template;
use concord_engine::git::{Commit, FileAt, OldFile, Revision};
use concord_engine::{File, FileExt};
use rustc_hash::FxHashSet;

use super::filters;
use super::frame::Frame;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::params::Params;

/// The file in the address as a commit has it. It renders as the notice that says so.
#[derive(Template)]
#[template(path = "revision.html")]
pub struct Committed<'a> {
    context: &'a Context,
    tree: &'a str,
    pub file: OldFile,
    commit: Commit,
    /// What it has become in the index, after any renames.
    pub present: Option<File<'a>>,
    /// The index has this very text at the address, so its names can be links.
    pub is_indexed: bool,
}

impl<'a> Committed<'a> {
    /// Reads it from git.
    pub fn read(context: &'a Context, revision: &Revision) -> Result<Self> {
        let ((tree, path), repository) = (context.tree_and_path(), context.repository()?);
        let file = repository.file(revision, path)?;
        let mut present = context.file().ok();
        let text = present.map(|file| file.text(&context.budget)).transpose()?;
        // To follow a file takes a log. That is spared unless another file may have taken its path.
        let is_found = text.as_ref().is_some_and(|text| {
            file.at.path != path || file.text.as_ref().is_some_and(|old| lives_on(old, text))
        });
        if !is_found {
            let indexed = |path: &str| context.engine.file(tree, path).ok();
            let path = repository.present_path(&file.at, |path| indexed(path).is_some())?;
            present = path.and_then(|path| indexed(&path));
        }
        let is_indexed = text.is_some() && text == file.text;
        let commit = repository.heading(revision, path)?;
        Ok(Self { context, tree, file, commit, present, is_indexed })
    }

    /// The frame of its page, in which the way to the file leads through the folders of its time.
    pub fn frame(&self, title: &str) -> Result<Frame<'_>> {
        let (context, FileAt { commit, path, .. }) = (self.context, &self.file.at);
        let origin = &context.engine.tree(self.tree)?.origin;
        let mut frame = Frame::at(context, title, self.tree, path);
        frame.place = Some(context.tree_and_path());
        let ends = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        for ((_, address), end) in frame.crumbs.iter_mut().zip(ends.chain([path.len()])) {
            // The folders around a submodule know nothing of its commits.
            if origin.commit_of(&path[..end]) == origin.commit_of(path) {
                *address = context.links.revision("xref", self.tree, &path[..end], commit);
            }
        }
        Ok(frame)
    }

    /// How a diff names it.
    pub fn version(&self) -> String {
        format!("/{}/{}@{}", self.tree, self.file.at.path, self.file.at.commit)
    }

    /// The address of `page` for the file as it is now, with the choice from this version to that.
    pub fn until_now(&self, page: &str) -> String {
        let Some(File { path, .. }) = self.present else {
            return self.context.links.to(page, self.tree, &self.file.at.path);
        };
        let now = format!("/{}/{path}", self.tree);
        let choice =
            Params::default().with("r1", self.version()).with("r2", now).with("order", "age");
        format!("{}?{}", self.context.links.to(page, self.tree, path), choice.encode())
    }

    /// The tag by which it was asked for, if it was.
    fn tag(&self) -> Option<&str> {
        let asked = self.context.params.get("r")?;
        let is_hash = self.commit.id.starts_with(&asked.to_ascii_lowercase())
            || (asked.len() == self.commit.id.len() && asked.parse::<Revision>().is_ok());
        (!is_hash).then_some(asked)
    }
}

/// Whether the first of two versions is the newer. Each is a tree and a path, perhaps at a commit.
pub fn is_newer(context: &Context, versions: [(&str, &str, Option<Revision>); 2]) -> Result<bool> {
    let [first, second] =
        [context.engine.tree(versions[0].0)?, context.engine.tree(versions[1].0)?];
    if versions.iter().all(|(.., revision)| revision.is_none()) {
        let (first, second) = (&first.standing, &second.standing);
        return Ok(first.family == second.family && first.position > second.position);
    } else if first.origin.history != second.origin.history {
        return Ok(false);
    }
    let [one, other] = versions.map(|(tree, path, revision)| {
        let repository = context.repository_of(tree)?;
        Ok::<_, Error>(repository.heading(&revision.unwrap_or(repository.head()), path)?)
    });
    let (one, other, repository) = (one?, other?, context.repository_of(&first.name)?);
    let led_to = |earlier: &Commit, later: &Commit| match (earlier.id.parse(), later.id.parse()) {
        (Ok(earlier), Ok(later)) => repository.led_to(&earlier, &later),
        _ => Ok(false),
    };
    Ok(!led_to(&one, &other)? && (led_to(&other, &one)? || one.time > other.time))
}

/// Whether `new` has more than half of the lines of `old`.
fn lives_on(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| text.lines().collect::<FxHashSet<_>>());
    2 * old.intersection(&new).count() > old.len()
}
