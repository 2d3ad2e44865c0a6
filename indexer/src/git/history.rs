//! Logs, blame and old revisions, read from git when they are asked for.
//!
//! Paths are those of the tree. Each question goes to the repository that holds its path, which
//! may be a submodule or another that is nested in the tree.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use concord_languages::Language;
use concord_model::{Error, Result};
use itertools::Itertools;

use super::command::Git;
use super::commit::{BlameLine, Commit, FileAt, Revision, TracedLine};
use super::objects::TreeEntry;
use super::process::Timeout;
use super::tags::Tagging;
use super::view::View;
use crate::{limits, text};

/// The history of one tree.
pub struct Repository {
    /// The commit that the tree was indexed at. It is empty if only folders in it have history.
    pub commit: String,
    /// Each comes before those that are nested in it.
    views: Vec<View>,
}

/// One row of a folder's listing at some commit.
pub struct ListedEntry {
    pub name: String,
    pub is_folder: bool,
    /// Set for a file whose content the repository has.
    pub size: Option<u64>,
}

/// A file as a commit has it.
#[non_exhaustive]
pub struct OldFile {
    /// The whole hash, and what the file was called then.
    pub at: FileAt,
    pub bytes: Vec<u8>,
    /// Decoded as the index was. `None` if the file is binary.
    pub text: Option<String>,
}

fn is_folder(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

impl Repository {
    /// `None` if there are no `views`.
    pub(crate) fn new(mut views: Vec<View>) -> Option<Self> {
        views.sort_by(|a, b| a.place.cmp(&b.place));
        views.iter_mut().for_each(|view| view.git.mailmap = Some(view.commit.clone()));
        let first = views.first()?;
        let commit = if first.place.is_empty() { first.commit.clone() } else { String::new() };
        Some(Self { commit, views })
    }

    /// Git is stopped once `is_over`.
    pub fn until(mut self, is_over: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let timeout = Timeout::Until(Arc::new(is_over));
        self.views.iter_mut().for_each(|view| view.git.timeout = timeout.clone());
        self
    }

    /// All its answers together read no more than [`limits::HISTORY_BYTES`] from git.
    pub fn for_one_request(mut self) -> Self {
        let allowance = Some(Arc::new(limits::HISTORY_BYTES.into()));
        self.views.iter_mut().for_each(|view| view.git.allowance.clone_from(&allowance));
        self
    }

    /// The commit that the tree was indexed at.
    pub fn head(&self) -> Revision {
        Revision(self.commit.clone())
    }

    /// The repositories that `path` is in, outermost first.
    fn views_around(&self, path: &str) -> Vec<&View> {
        self.views.iter().filter(|view| path.starts_with(&view.place)).collect()
    }

    fn view_of(&self, path: &str) -> Result<&View> {
        let outside = || Error::NotInHistory(format!("{path:?} is in no git repository"));
        self.views_around(path).pop().ok_or_else(outside)
    }

    /// The first repository that has `revision`, and its whole hash.
    fn holder_of(&self, revision: &Revision) -> Result<(&View, String)> {
        for view in self.views.iter().filter(|_| !revision.0.is_empty()) {
            if let Some(commit) = view.resolve(revision)? {
                return Ok((view, commit));
            }
        }
        Err(revision.unknown())
    }

    /// The repository and commit that hold `path` as of `revision`. A commit of an outer
    /// repository stands for the commit that it records for its submodule.
    fn locate(&self, revision: &Revision, path: &str) -> Result<(&View, String)> {
        let innermost = self.view_of(path)?;
        if revision.0 == self.commit {
            return Ok((innermost, innermost.commit.clone()));
        }
        let around = self.views_around(path);
        for (depth, &view) in around.iter().enumerate().rev() {
            let Some(commit) = view.resolve(revision)? else { continue };
            let mut found = (view, commit);
            for &inner in &around[depth + 1..] {
                let place = found.0.repository_path(inner.place.trim_end_matches('/'))?;
                let entry = found.0.entry(&found.1, &place)?;
                let Some(link) = entry.filter(|it| it.pointer == Some(Language::Submodule)) else {
                    break;
                };
                let recorded = Revision(link.object);
                found = (inner, inner.resolve(&recorded)?.ok_or_else(|| recorded.unknown())?);
            }
            return Ok(found);
        }
        Err(revision.unknown())
    }

    /// The whole hash of a commit.
    pub fn resolve(&self, revision: &Revision) -> Result<String> {
        Ok(self.holder_of(revision)?.1)
    }

    /// The newest `count` commits that touch a file, across its renames, or a folder.
    pub fn log(&self, path: &str, count: usize) -> Result<Vec<Commit>> {
        self.log_range(path, 0..count)
    }

    /// Some of the commits of [`Self::log`], counted from the newest.
    pub fn log_range(&self, path: &str, range: Range<usize>) -> Result<Vec<Commit>> {
        let view = self.view_of(path)?;
        let own_path = view.repository_path(path)?;
        view.explain(if is_folder(path) {
            view.folder_log(&own_path, range)
        } else {
            let log = view.file_log(&own_path, range.end, None);
            log.map(|log| log.commits.into_iter().skip(range.start).collect())
        })
    }

    /// How many commits [`Self::log`] can give.
    pub fn log_length(&self, path: &str) -> Result<usize> {
        if !is_folder(path) {
            return Ok(self.log(path, usize::MAX)?.len());
        }
        let view = self.view_of(path)?;
        view.explain(view.folder_log_length(&view.repository_path(path)?))
    }

    /// Whether the repository of `path` lacks its oldest commits.
    pub fn is_shallow(&self, path: &str) -> Result<bool> {
        Ok(self.view_of(path)?.git.text(&["rev-parse", "--is-shallow-repository"], "")? == "true\n")
    }

    /// A commit, with what it changed against its first parent.
    pub fn commit(&self, revision: &Revision) -> Result<Commit> {
        let (view, id) = self.holder_of(revision)?;
        view.explain(view.commit(&id))
    }

    /// The commit that holds `path` as of `revision`, without its changes. It has only its hash and
    /// its date if it changed nothing in the tree.
    pub fn heading(&self, revision: &Revision, path: &str) -> Result<Commit> {
        let (view, commit) = self.locate(revision, path)?;
        view.explain(view.heading(&commit))
    }

    /// The commits of the tree's log that `revision` comes right after. A merge has several.
    pub fn parents(&self, revision: &Revision) -> Result<Vec<String>> {
        let (view, id) = self.holder_of(revision)?;
        view.explain(view.parents(&id))
    }

    /// Whether `earlier` is `later`, or led to it.
    pub fn led_to(&self, earlier: &Revision, later: &Revision) -> Result<bool> {
        for view in &self.views {
            if let Some((earlier, later)) = view.resolve(earlier)?.zip(view.resolve(later)?) {
                return view.git.is_reached(&earlier, &[later]);
            }
        }
        Ok(false)
    }

    /// What the tags say of each of `commits`, which are of one log.
    pub fn taggings(&self, commits: &[Commit]) -> Result<Vec<Tagging>> {
        let ids = commits.iter().map(|commit| &commit.id[..]);
        let ids = ids.filter(|id| id.parse::<Revision>().is_ok()).collect_vec();
        let mut found = match ids.first() {
            Some(&id) => self.holder_of(&Revision(id.into()))?.0.taggings(&ids)?,
            None => Default::default(),
        };
        Ok(commits.iter().map(|commit| found.remove(&commit.id).unwrap_or_default()).collect())
    }

    /// The path that `file` has now, after any renames. `has` tells which paths the tree has.
    pub fn present_path(
        &self,
        file: &FileAt,
        has: impl Fn(&str) -> bool,
    ) -> Result<Option<String>> {
        let (view, commit) = self.locate(&Revision(file.commit.clone()), &file.path)?;
        let path = view.repository_path(&file.path)?;
        let file = FileAt { commit, path };
        if let Some(path) = view.explain(view.present_paths(vec![file.clone()], &has))?.pop_first()
        {
            return Ok(Some(path));
        }
        // The commit may be that of a later tree, and the rename between this one and it.
        let log = view.explain(view.file_log_from(file, usize::MAX, Some(&view.commit)))?;
        Ok(log.former_paths.iter().filter_map(|path| view.tree_path(path)).rfind(|path| has(path)))
    }

    /// As [`Self::files_of_messages`], by the paths that they have now, which `has` knows.
    pub fn present_files_of_messages(
        &self,
        literal: &str,
        wanted: impl Fn(&str) -> bool,
        has: impl Fn(&str) -> bool,
    ) -> Result<BTreeSet<String>> {
        let paths = |view: &View| {
            let files = view.files_of_messages(literal, &wanted);
            view.explain(files.and_then(|files| view.present_paths(files, &has)))
        };
        self.views.iter().map(paths).flatten_ok().collect()
    }

    /// The files of the commits whose messages are `wanted`. All of these hold `literal`.
    pub fn files_of_messages(
        &self,
        literal: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let files = |view: &View| {
            let files = view.explain(view.files_of_messages(literal, &wanted))?;
            Ok(files.iter().filter_map(|file| view.tree_path(&file.path)).collect_vec())
        };
        self.views.iter().map(files).flatten_ok().collect()
    }

    /// What was directly in `folder`, which is empty or ends with a slash. `None` if `revision`
    /// has no such folder.
    pub fn list(&self, revision: &Revision, folder: &str) -> Result<Option<Vec<ListedEntry>>> {
        let (view, commit) = self.locate(revision, folder)?;
        let entries = view.git.entries("--long", &commit, &view.repository_path(folder)?);
        let listed = |entry: TreeEntry| {
            let name = view.tree_path(&entry.path)?.strip_prefix(folder)?.into();
            Some(ListedEntry { name, is_folder: !entry.is_blob(), size: entry.size })
        };
        let entries = view.explain(entries)?.into_iter().filter_map(listed).collect_vec();
        Ok((folder.is_empty() || !entries.is_empty()).then_some(entries))
    }

    /// The content of the file at `path` in `revision`, whatever it was called then.
    pub fn bytes(&self, revision: &Revision, path: &str) -> Result<Vec<u8>> {
        let (view, commit) = self.locate(revision, path)?;
        // Bytes are passed on as they are, so they may be as many as a file that is indexed.
        let git = Git { allowance: None, ..view.git.clone() };
        view.explain(file(view, &commit, path).and_then(|entry| content(&git, &entry)))
    }

    /// As [`Self::bytes`], decoded as the index was. `None` if the file is binary.
    pub fn text(&self, revision: &Revision, path: &str) -> Result<Option<String>> {
        Ok(self.file(revision, path)?.text)
    }

    /// The file at `path` in `revision`, whatever it was called then.
    pub fn file(&self, revision: &Revision, path: &str) -> Result<OldFile> {
        let (view, commit) = self.locate(revision, path)?;
        let entry = view.explain(file(view, &commit, path))?;
        let bytes = view.explain(content(&view.git, &entry))?;
        Ok(OldFile {
            at: FileAt { commit, path: view.tree_path(&entry.path).unwrap_or(path.into()) },
            text: text::decode(&bytes, view.encoding).map(|decoded| decoded.text.into()),
            bytes,
        })
    }

    /// Each line of a file, with the commit that last changed it, across renames.
    pub fn blame(&self, revision: &Revision, path: &str) -> Result<Vec<BlameLine>> {
        Ok(self
            .trace(revision, path, 1..usize::MAX)?
            .into_iter()
            .map(|traced| traced.line)
            .collect())
    }

    /// As [`Self::blame`], for only the `lines` with some numbers, and with the way back from each.
    pub fn trace(
        &self,
        revision: &Revision,
        path: &str,
        lines: Range<usize>,
    ) -> Result<Vec<TracedLine>> {
        let (view, commit) = self.locate(revision, path)?;
        let blame = |entry: TreeEntry| {
            view.blame(&commit, &entry.path, &content(&view.git, &entry)?, lines)
        };
        view.explain(file(view, &commit, path).and_then(blame))
    }
}

/// The file at `path` in `commit`, or else the one that has since been renamed to `path`.
fn file(view: &View, commit: &str, path: &str) -> Result<TreeEntry> {
    let own_path = view.repository_path(path)?;
    let mut entry = view.entry(commit, &own_path)?;
    if entry.is_none() && !is_folder(path) {
        let former_paths = view.file_log(&own_path, usize::MAX, Some(commit))?.former_paths;
        for former in former_paths.iter().rev().filter(|path| view.tree_path(path).is_some()) {
            if entry.is_none() {
                entry = view.entry(commit, former)?;
            }
        }
    }
    if entry.as_ref().is_some_and(|entry| entry.pointer == Some(Language::Submodule)) {
        return Err(Error::NotInHistory(format!("{path:?} is a submodule, and has no text")));
    }
    let missing = || Error::NotInHistory(format!("the commit {commit} has no file {path:?}"));
    entry.filter(TreeEntry::is_blob).ok_or_else(missing)
}

fn content(git: &Git, entry: &TreeEntry) -> Result<Vec<u8>> {
    match entry.size.unwrap_or(0) {
        size if size > limits::FILE_BYTES => Err(Error::NotInHistory(limits::too_large())),
        size if size > git.room() => Err(git.too_much()),
        _ => git.read(&["cat-file", "blob", &entry.object], None, ""),
    }
}
