//! Reads logs: of a folder, of a file across its renames, and of one commit.

use std::ops::Range;

use concord_model::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::commit::{Change, Commit, FileAt, time_of};
use super::graph::one_per_line;
use super::view::View;
use crate::paths::bytes_text;

/// The first byte marks a commit's start. A NUL ends each field, and each of the changes after it.
const FORMAT: &str = "--format=%x01%H%x00%P%x00%aN <%aE>%x00%at%x00%B";

/// A commit as git logs it. Its paths are the repository's.
struct Entry {
    commit: Commit,
    parents: Vec<String>,
    /// For each change, a letter for each parent, such as `A` for added and `D` for deleted.
    statuses: Vec<String>,
}

impl Entry {
    fn status_of(&self, path: &str) -> &str {
        let position = self.commit.changes.iter().position(|change| change.path() == path);
        position.map_or("", |position| &self.statuses[position])
    }
}

/// The file of a parent commit from which a new file was made.
struct Source {
    parent: String,
    path: String,
    is_rename: bool,
}

/// A file's commits, newest first, and the paths in the repository that it had before.
#[derive(Default)]
pub struct FileLog {
    pub commits: Vec<Commit>,
    pub former_paths: Vec<String>,
}

/// Git takes no larger number.
fn count_option(name: &str, count: usize) -> String {
    format!("--{name}={}", count.min(i32::MAX as usize))
}

impl View {
    fn entries(&self, options: &[&str], path: &str, input: &str) -> Result<Vec<Entry>> {
        let usual = [
            "log",
            "-z",
            "--ignore-submodules=none",
            "--no-color",
            "--no-ext-diff",
            "--no-notes",
            "--no-textconv",
            "--root",
            FORMAT,
        ];
        // Given even the root, git would leave out a merge that equals a parent, and its tags.
        let path = Some(path).filter(|path| !path.is_empty());
        let output = self.git.read(&[&usual[..], options].concat(), path, input)?;
        let mut fields = output.split(|&byte| byte == 0);
        let mut entries: Vec<Entry> = Vec::new();
        while let Some(field) = fields.next().map(<[u8]>::trim_ascii) {
            if let Some(id) = field.strip_prefix(b"\x01") {
                let [parents, author, time, message] =
                    [(); 4].map(|()| self.decode(fields.next().unwrap_or_default()));
                let parents = parents.split_whitespace().map(String::from).collect_vec();
                let commit = Commit {
                    id: bytes_text(id),
                    parent: parents.first().cloned(),
                    author,
                    time: time_of(&time),
                    message: message.trim_end().into(),
                    changes: Vec::new(),
                };
                entries.push(Entry { commit, parents, statuses: Vec::new() });
            } else if let Some(entry) = entries.last_mut().filter(|_| !field.is_empty()) {
                let old = fields.next().map(bytes_text);
                // The status of a rename ends with a score, and two paths follow it.
                let has_score = field.last().is_some_and(u8::is_ascii_digit);
                let new = if has_score { fields.next().map(bytes_text) } else { old.clone() };
                let is_all = |letter| field.iter().all(|&byte| byte == letter);
                let (old, new) = (old.filter(|_| !is_all(b'A')), new.filter(|_| !is_all(b'D')));
                entry.commit.changes.push(Change { old, new });
                entry.statuses.push(bytes_text(field));
            }
        }
        Ok(entries)
    }

    /// The commits that `git log` gives with `options`. Their paths are the repository's.
    pub fn commits(&self, options: &[&str], path: &str, input: &str) -> Result<Vec<Commit>> {
        Ok(self.entries(options, path, input)?.into_iter().map(|entry| entry.commit).collect())
    }

    /// Each of the commits `ids`, with what it changed in `folder` against its first parent.
    fn with_changes(&self, ids: &str, folder: &str) -> Result<Vec<Commit>> {
        let options = [
            "--no-walk",
            "--stdin",
            "--name-status",
            "--diff-merges=first-parent",
            "--sparse",
            "--full-history",
        ];
        self.finding_renames(|renames| {
            self.commits(&[&options[..], &[renames]].concat(), folder, ids)
        })
    }

    /// `commit` with the tree's paths, and only the changes that the tree may show.
    fn shown(&self, mut commit: Commit) -> Commit {
        commit.changes.retain_mut(|Change { old, new }| {
            for path in [&mut *old, &mut *new] {
                *path = path.as_deref().and_then(|path| self.tree_path(path));
            }
            old.is_some() || new.is_some()
        });
        commit
    }

    /// Runs `command` with the option that finds renames. To find those that came with an edit
    /// takes old contents, so a partial clone may find only the others.
    pub fn finding_renames<T>(&self, command: impl Fn(&str) -> Result<T>) -> Result<T> {
        match command("-M") {
            Err(Error::Git(_)) if self.is_partial() => command("-M100%"),
            outcome => outcome,
        }
    }

    /// Some of the commits that touch a folder of the repository, counted from the newest.
    pub fn folder_log(&self, folder: &str, range: Range<usize>) -> Result<Vec<Commit>> {
        let skip = count_option("skip", range.start);
        let count = count_option("max-count", range.len());
        let mut entries = self.finding_renames(|renames| {
            self.entries(&["--name-status", renames, &skip, &count, &self.commit], folder, "")
        })?;
        // To ask for the changes of merges at once would also change which commits are logged.
        let merges = entries.iter().filter(|entry| entry.parents.len() > 1);
        let merges = one_per_line(merges.map(|entry| &entry.commit.id));
        if !merges.is_empty() {
            for merge in self.with_changes(&merges, folder)? {
                if let Some(entry) = entries.iter_mut().find(|entry| entry.commit.id == merge.id) {
                    entry.commit = merge;
                }
            }
        }
        Ok(entries.into_iter().map(|entry| self.shown(entry.commit)).collect())
    }

    /// How many commits touch a folder of the repository.
    pub fn folder_log_length(&self, folder: &str) -> Result<usize> {
        let folder = Some(folder).filter(|folder| !folder.is_empty());
        let count = self.git.read(&["rev-list", "--count", &self.commit], folder, "")?;
        Ok(bytes_text(&count).trim().parse().unwrap_or_default())
    }

    /// The newest `count` commits that touch a file of the repository, back to `since` if given.
    ///
    /// `git log --follow` leaves merges out, and loses its way among branches. So each of the
    /// file's names gets a plain log, which starts where the log of the next name ended.
    pub fn file_log(&self, path: &str, count: usize, since: Option<&str>) -> Result<FileLog> {
        self.file_log_from(FileAt { commit: self.commit.clone(), path: path.into() }, count, since)
    }

    /// As [`Self::file_log`], from any commit.
    pub fn file_log_from(
        &self,
        file: FileAt,
        count: usize,
        since: Option<&str>,
    ) -> Result<FileLog> {
        let (mut log, mut seen, mut is_same_file) =
            (FileLog::default(), FxHashSet::default(), true);
        let (mut path, mut starts) = (file.path, vec![file.commit]);
        while log.commits.len() < count {
            starts.extend(since.map(|commit| format!("^{commit}")));
            let most = count_option("max-count", count - log.commits.len());
            let options = ["--name-status", "--no-renames", "-c", &most, "--stdin"];
            let entries = self.entries(&options, &path, &(starts.drain(..).join("\n") + "\n"))?;
            let mut source: Option<Source> = None;
            for mut entry in entries {
                let status = entry.status_of(&path).to_owned();
                if source.is_some() && status == "D" {
                    // What follows is another file, which had the name before.
                    break;
                }
                let lacking = entry.parents.iter().zip(status.chars()).filter(|&(_, is)| is == 'A');
                let lacking = lacking.map(|(parent, _)| parent.clone()).collect_vec();
                if lacking.len() < entry.parents.len() {
                    // A merged branch may have edited the file under its old name.
                    starts.extend(lacking);
                } else if source.is_none() {
                    source = self.source_of(&entry, &path)?;
                    if let Some(source) = &source {
                        let (old, new) = (Some(source.path.clone()), Some(path.clone()));
                        entry.commit.changes = vec![Change { old, new }];
                    }
                }
                if seen.insert(entry.commit.id.clone()) {
                    log.commits.push(self.shown(entry.commit));
                }
            }
            let Some(source) = source else { break };
            is_same_file &= source.is_rename;
            log.former_paths.extend(is_same_file.then(|| source.path.clone()));
            starts.push(source.parent);
            path = source.path;
        }
        Ok(log)
    }

    /// Where the file that `entry` added at `path` came from. A rename is better than a copy.
    fn source_of(&self, entry: &Entry, path: &str) -> Result<Option<Source>> {
        let mut sources = Vec::new();
        for parent in &entry.parents {
            let change = self.finding_renames(|renames| {
                let options = ["diff-tree", "-r", "-z", "--name-status", "--follow", renames];
                self.git.read(&[&options[..], &[parent, &entry.commit.id]].concat(), Some(path), "")
            })?;
            if let [status @ [b'R' | b'C', ..], old, ..] =
                change.split(|&byte| byte == 0).collect_vec()[..]
                // The commits of a file outside the tree may be those of a hidden one.
                && self.tree_path(&bytes_text(old)).is_some()
            {
                let (parent, is_rename) = (parent.clone(), status[0] == b'R');
                sources
                    .push((status.to_vec(), Source { parent, path: bytes_text(old), is_rename }));
            }
        }
        Ok(sources.into_iter().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, source)| source))
    }

    /// The commit `id`, with what it changed against its first parent.
    pub fn commit(&self, id: &str) -> Result<Commit> {
        let commit = self.with_changes(&one_per_line([id]), &self.prefix)?.pop();
        // The message of a commit to other folders is theirs, and they may be hidden trees.
        let commit = commit.filter(|commit| self.prefix.is_empty() || !commit.changes.is_empty());
        let elsewhere =
            || Error::NotInHistory(format!("the commit {id} changed nothing in this tree"));
        let mut commit = self.shown(commit.ok_or_else(elsewhere)?);
        if let Some(parent) = &commit.parent {
            commit.parent = self.last_in_log(parent)?;
        }
        Ok(commit)
    }

    /// The commit `id`, with no changes. If the tree's log lacks it, it has only its date.
    pub fn heading(&self, id: &str) -> Result<Commit> {
        let commit = self.commits(&["--no-walk", id], "", "")?.pop().unwrap_or_default();
        let bare = Commit { id: id.into(), time: commit.time, ..Commit::default() };
        Ok(if self.is_in_log(id)? { Commit { parent: None, ..commit } } else { bare })
    }

    /// The commits of the tree's log that the commit `id` comes right after.
    pub fn parents(&self, id: &str) -> Result<Vec<String>> {
        let parents = self.git.text(&["rev-parse", &format!("{id}^@")], "")?;
        let parents = parents.lines().map(|parent| self.last_in_log(parent)).flatten_ok();
        parents.process_results(|parents| parents.unique().collect())
    }

    /// The files that the commits whose messages are `wanted` left changed, by their paths in the
    /// repository. All of these messages hold `literal`.
    pub fn files_of_messages(
        &self,
        literal: &str,
        wanted: &impl Fn(&str) -> bool,
    ) -> Result<Vec<FileAt>> {
        let options = ["-F", "-i", &format!("--grep={literal}"), "--full-history", &self.commit];
        let commits = self.commits(&options, &self.prefix, "")?.into_iter();
        let ids = one_per_line(commits.filter(|commit| wanted(&commit.message)).map(|it| it.id));
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let options = ["--no-walk", "--stdin", "--name-status", "--no-renames", "-c"];
        let files = self.commits(&options, &self.prefix, &ids)?.into_iter().flat_map(|commit| {
            let paths = commit.changes.into_iter().filter_map(|change| change.new);
            paths.map(move |path| FileAt { commit: commit.id.clone(), path })
        });
        Ok(files.filter(|file| self.tree_path(&file.path).is_some()).collect())
    }
}
