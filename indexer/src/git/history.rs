//! Logs, blame and old revisions, read from git when they are asked for.
//!
//! Paths are those of the tree, which in a checkout may be a folder of the repository. Nothing
//! outside that folder, and nothing that the tree excludes, is given.

use std::str::FromStr;

use concord_model::{Error, Result};
use globset::GlobSet;
use jiff::Timestamp;
use rustc_hash::FxHashMap;

use super::command::{Git, Timeout};
use crate::{limits, text};

/// The history of one tree.
pub struct Repository {
    pub(crate) git: Git,
    /// The commit that the tree was indexed at.
    pub commit: String,
    pub(crate) exclude: GlobSet,
    /// Other branches and folders may be trees that the reader may not see, so only commits that
    /// led to this tree are given.
    pub(crate) is_confined: bool,
}

/// A commit's hash, or the start of it.
#[derive(Clone)]
pub struct Revision(String);

impl Revision {
    fn unknown(&self) -> Error {
        Error::NotInHistory(format!("there is no commit {}", self.0))
    }
}

impl FromStr for Revision {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_hash =
            (4..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| Self(text.to_ascii_lowercase())).ok_or(())
    }
}

/// A commit, with those of its changes that were asked for.
#[derive(Clone, Default)]
pub struct Commit {
    pub id: String,
    pub parent: Option<String>,
    pub author: String,
    pub time: Timestamp,
    pub message: String,
    pub changes: Vec<Change>,
}

/// A file's path before and after a commit. It lacks one if it was added or deleted.
#[derive(Clone)]
pub struct Change {
    pub old: Option<String>,
    pub new: Option<String>,
}

/// A line, with the commit that last changed it.
pub struct BlameLine {
    /// Only its subject is in its message. Its one change gives the file's path at the time.
    pub commit: std::sync::Arc<Commit>,
    pub text: String,
}

impl Commit {
    /// The first ten digits of its hash.
    pub fn short_id(&self) -> &str {
        &self.id[..self.id.len().min(10)]
    }

    /// The first line of its message.
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Change {
    /// The file's path after the commit, or before it if it was deleted.
    pub fn path(&self) -> &str {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or_default()
    }
}

/// With `-z`, each of these fields and of the changes after them ends with a NUL.
const FORMAT: &str = "--format=%x00%H%x00%P%x00%an <%ae>%x00%at%x00%B";

impl Repository {
    /// Git is stopped once `is_over`.
    pub fn until(mut self, is_over: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.git.timeout = Timeout::Until(std::sync::Arc::new(is_over));
        self
    }

    fn shows(&self, path: &str) -> bool {
        !path.starts_with('/')
            && !path.split('/').any(|step| matches!(step, "." | ".."))
            && !path.contains(['\n', '\0'])
            && !self.exclude.is_match(path)
    }

    fn check<'a>(&self, path: &'a str) -> Result<&'a str> {
        let shown = self.shows(path).then_some(if path.is_empty() { "." } else { path });
        shown.ok_or_else(|| Error::NotInHistory(format!("there is no file {path:?}")))
    }

    /// The whole hash of a commit.
    pub fn resolve(&self, revision: &Revision) -> Result<String> {
        let commit = self.git.text(
            &["cat-file", "--batch-check=%(objectname)"],
            &format!("{}^{{commit}}\n", revision.0),
        )?;
        let commit = commit.trim();
        let is_elsewhere = || {
            let beyond = ["rev-list", "--max-count=1", commit, "--not", &self.commit, "--"];
            self.git.text(&beyond, "").map(|commits| !commits.is_empty())
        };
        if commit.contains(' ') || (self.is_confined && is_elsewhere()?) {
            Err(revision.unknown())
        } else {
            Ok(commit.into())
        }
    }

    fn commits(&self, options: &[&str], path: &str, input: &str) -> Result<Vec<Commit>> {
        let usual = [
            "log",
            "-z",
            "--no-color",
            "--no-notes",
            "--encoding=UTF-8",
            "--relative",
            "--root",
            FORMAT,
        ];
        let text =
            self.git.text(&[&usual[..], options, &["--", self.check(path)?]].concat(), input)?;
        let mut fields = text.split('\0').peekable();
        let mut commits = Vec::new();
        while let (Some(_), Some(id), Some(parents), Some(author), Some(time), Some(message)) = (
            fields.next(),
            fields.next(),
            fields.next(),
            fields.next(),
            fields.next(),
            fields.next(),
        ) {
            let mut changes = Vec::new();
            while let Some(status) = fields.next_if(|field| !field.trim().is_empty()).map(str::trim)
            {
                let first = fields.next().map(String::from);
                let second = if status.starts_with(['R', 'C']) {
                    fields.next().map(String::from)
                } else {
                    first.clone()
                };
                let shown = |path: Option<String>, absent| {
                    path.filter(|path| status != absent && self.shows(path))
                };
                changes.extend(
                    Some(Change { old: shown(first, "A"), new: shown(second, "D") })
                        .filter(|change| !change.path().is_empty()),
                );
            }
            commits.push(Commit {
                id: id.into(),
                parent: parents.split_whitespace().next().map(String::from),
                author: author.into(),
                time: time
                    .parse()
                    .ok()
                    .and_then(|time| Timestamp::from_second(time).ok())
                    .unwrap_or_default(),
                message: message.trim_end().into(),
                changes,
            });
        }
        Ok(commits)
    }

    /// The newest `count` commits that touch a file, across its renames, or a folder.
    pub fn log(&self, path: &str, count: usize) -> Result<Vec<Commit>> {
        let follow =
            if path.is_empty() || path.ends_with('/') { "--no-follow" } else { "--follow" };
        let count = format!("--max-count={}", count.min(i32::MAX as usize));
        self.commits(&[follow, "--name-status", "-M", &count, &self.commit], path, "")
    }

    /// A commit, with what it changed against its first parent.
    pub fn commit(&self, revision: &Revision) -> Result<Commit> {
        let id = self.resolve(revision)?;
        let options = [
            "--no-walk",
            "--name-status",
            "-M",
            "--diff-merges=first-parent",
            "--sparse",
            "--full-history",
            &id,
        ];
        let commit = self.commits(&options, "", "")?.pop();
        commit
            .filter(|commit| !self.is_confined || !commit.changes.is_empty())
            .ok_or_else(|| revision.unknown())
    }

    /// The files of the commits whose messages are `wanted`. All of these hold `literal`.
    pub fn files_of_messages(
        &self,
        literal: &str,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let commits = self.commits(
            &["-F", "-i", &format!("--grep={literal}"), "--full-history", &self.commit],
            "",
            "",
        )?;
        let ids: String = commits
            .iter()
            .filter(|commit| wanted(&commit.message))
            .map(|commit| format!("{}\n", commit.id))
            .collect();
        let commits = if ids.is_empty() {
            Vec::new()
        } else {
            self.commits(&["--no-walk", "--stdin", "--name-status", "--no-renames"], "", &ids)?
        };
        Ok(commits
            .into_iter()
            .flat_map(|commit| commit.changes)
            .filter_map(|change| change.new)
            .collect())
    }

    /// The content of the file at `path` in `revision`.
    pub fn bytes(&self, revision: &Revision, path: &str) -> Result<Vec<u8>> {
        let name = format!(
            "{}:{}{}\n",
            self.resolve(revision)?,
            if self.git.is_bare { "" } else { "./" },
            self.check(path)?
        );
        let head = self.git.text(
            &["cat-file", "--batch-check=%(objecttype) %(objectsize) %(objectname)"],
            &name,
        )?;
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["blob", size, object]
                if size.parse().is_ok_and(|size: u64| size <= limits::FILE_BYTES) =>
            {
                self.git.output(&["cat-file", "blob", object], b"")
            }
            ["blob", ..] => Err(Error::NotInHistory(limits::too_large())),
            _ => {
                Err(Error::NotInHistory(format!("the commit {} has no file {path:?}", revision.0)))
            }
        }
    }

    /// `None` if the file is binary.
    pub fn text(&self, revision: &Revision, path: &str) -> Result<Option<String>> {
        Ok(text::decode(&self.bytes(revision, path)?, encoding_rs::UTF_8)
            .map(|decoded| decoded.text.into()))
    }

    /// The commit that the tree was indexed at.
    pub fn head(&self) -> Revision {
        Revision(self.commit.clone())
    }

    /// Each line of a file, with the commit that last changed it, across renames.
    pub fn blame(&self, revision: &Revision, path: &str) -> Result<Vec<BlameLine>> {
        self.bytes(revision, path)?;
        let arguments = [
            "blame",
            "--porcelain",
            "--no-textconv",
            "--no-ignore-revs-file",
            "--encoding=UTF-8",
            &self.resolve(revision)?,
            "--",
            self.check(path)?,
        ];
        let (text, prefix) =
            (self.git.text(&arguments, "")?, self.git.text(&["rev-parse", "--show-prefix"], "")?);
        let mut known: FxHashMap<String, std::sync::Arc<Commit>> = FxHashMap::default();
        let (mut lines, mut commit) = (Vec::new(), Commit::default());
        for row in text.split('\n') {
            match (row.strip_prefix('\t'), row.split_once(' ').unwrap_or_default()) {
                (Some(text), _) => {
                    let commit = std::mem::take(&mut commit);
                    let commit =
                        known.entry(commit.id.clone()).or_insert_with(|| commit.into()).clone();
                    lines.push(BlameLine { commit, text: text.trim_end_matches('\r').into() });
                }
                (_, (id, _)) if commit.id.is_empty() => commit.id = id.into(),
                (_, ("author", name)) => commit.author = name.into(),
                (_, ("author-time", time)) => {
                    commit.time = time
                        .parse()
                        .ok()
                        .and_then(|time| Timestamp::from_second(time).ok())
                        .unwrap_or_default()
                }
                (_, ("summary", subject)) => commit.message = subject.into(),
                (_, ("filename", path)) => commit.changes.push(Change {
                    old: None,
                    new: path.strip_prefix(prefix.trim()).map(String::from),
                }),
                _ => {}
            }
        }
        Ok(lines)
    }
}
