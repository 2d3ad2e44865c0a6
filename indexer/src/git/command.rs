//! The one way to run git in a repository.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use concord_model::{Error, Result};

use super::environment;
use super::process::{Ending, Process, Timeout};
use crate::limits;
use crate::paths::text_path;

/// A repository to run git in.
#[derive(Clone)]
pub struct Git {
    pub(super) folder: PathBuf,
    pub(super) is_bare: bool,
    pub(super) timeout: Timeout,
    /// The commit whose `.mailmap` names the authors.
    pub(super) mailmap: Option<String>,
    /// How many more bytes it and its clones may read, if they answer a request.
    pub(super) allowance: Option<Arc<AtomicU64>>,
}

impl Git {
    /// The bare repository in `folder`.
    pub fn bare(folder: &Path) -> Self {
        let timeout = Timeout::Endless;
        Self { folder: folder.into(), is_bare: true, timeout, mailmap: None, allowance: None }
    }

    /// The repository whose working tree holds `folder`.
    pub fn in_checkout(folder: &Path) -> Self {
        Self { is_bare: false, ..Self::bare(folder) }
    }

    /// Whether the repository is there, as far as can be told without running git.
    pub fn exists(&self) -> bool {
        if self.is_bare {
            self.folder.join("HEAD").exists()
        } else {
            self.folder.ancestors().any(|above| above.join(".git").exists()) && self.folder.exists()
        }
    }

    /// What git prints when it is given `input`. If it fails, the error has its own words.
    ///
    /// It runs with the user's configuration, so it may reach a remote and change the repository.
    pub fn output(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let mut command = environment::configured();
        command.arg(if self.is_bare { "--git-dir" } else { "-C" }).arg(&self.folder);
        command.args(arguments);
        let process = Process::start_detached(command)?;
        self.outcome(arguments, process.finish(input, &self.timeout, self.room())?)
    }

    /// A command that only reads. In a checkout, the folder must be the root of the working tree.
    pub(super) fn reader(&self, arguments: &[&str]) -> Command {
        let mut command = environment::isolated();
        // Git checks who owns a repository only when it has to search for one. That check keeps a
        // stranger's configuration from running programs, as the isolation does too.
        if self.is_bare {
            command.arg("--git-dir").arg(&self.folder);
        } else {
            command.arg("-C").arg(&self.folder).args(["--git-dir=.git", "--work-tree=."]);
        }
        if let Some(commit) = &self.mailmap {
            command.arg("-c").arg(format!("mailmap.blob={commit}:.mailmap"));
        }
        command.args(arguments);
        command
    }

    /// What a command that only reads prints. `path` starts from the repository's root.
    pub(super) fn read(
        &self,
        arguments: &[&str],
        path: Option<&str>,
        input: &str,
    ) -> Result<Vec<u8>> {
        self.outcome(arguments, self.run_reader(arguments, path, input)?)
    }

    /// As [`Self::read`], for text that is about no path.
    pub(super) fn text(&self, arguments: &[&str], input: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(arguments, None, input)?).into())
    }

    /// As [`Self::text`], for a command that says no by failing in silence.
    pub(super) fn answer(&self, arguments: &[&str]) -> Result<Option<String>> {
        match self.run_reader(arguments, None, "")? {
            Ending::Failed(None) => Ok(None),
            ending => Ok(Some(String::from_utf8_lossy(&self.outcome(arguments, ending)?).into())),
        }
    }

    /// Hands `take` each record that a command prints, until it wants no more. The byte `end` ends
    /// a record. Nothing is kept, so the command may print any amount.
    pub(super) fn stream(
        &self,
        arguments: &[&str],
        input: &str,
        end: u8,
        mut take: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut record = Vec::new();
        let process = Process::start(self.reader(arguments))?;
        let ending = process.stream(input.as_bytes(), &self.timeout, |bytes| {
            for piece in bytes.split_inclusive(|&byte| byte == end) {
                record.extend(piece);
                if let Some(whole) = record.strip_suffix(&[end]) {
                    take(whole)?;
                    record.clear();
                }
            }
            ControlFlow::Continue(())
        })?;
        match ending {
            Ending::PrintedTooMuch => Ok(()),
            ending => self.outcome(arguments, ending).map(drop),
        }
    }

    fn run_reader(&self, arguments: &[&str], path: Option<&str>, input: &str) -> Result<Ending> {
        let mut command = self.reader(arguments);
        if let Some(path) = path {
            command.arg("--").arg(text_path(if path.is_empty() { "." } else { path }));
        }
        Process::start(command)?.finish(input.as_bytes(), &self.timeout, self.room())
    }

    /// How many bytes the next command may print.
    pub(super) fn room(&self) -> u64 {
        self.allowance.as_ref().map_or(limits::GIT_OUTPUT_BYTES, |left| left.load(Relaxed))
    }

    /// The failure of a command that would print more than there is room for.
    pub(super) fn too_much(&self) -> Error {
        match self.allowance {
            Some(_) => Error::NotInHistory(format!(
                "that takes more than the {} MiB which one request may read from git",
                limits::HISTORY_BYTES >> 20
            )),
            None => {
                Error::Git(format!("git printed more than {} MiB", limits::GIT_OUTPUT_BYTES >> 20))
            }
        }
    }

    fn outcome(&self, arguments: &[&str], ending: Ending) -> Result<Vec<u8>> {
        match ending {
            Ending::Done(output) => {
                if let Some(left) = &self.allowance {
                    left.store(self.room().saturating_sub(output.len() as u64), Relaxed);
                }
                Ok(output)
            }
            Ending::Failed(cause) => Err(Error::Git(format!(
                "git {}: {}",
                arguments.first().unwrap_or(&""),
                cause.as_deref().unwrap_or("it failed")
            ))),
            Ending::PrintedTooMuch => Err(self.too_much()),
        }
    }

    /// The commit that `name` leads to, and when it was made.
    pub(crate) fn commit_and_time(&self, name: &str) -> Result<(String, i64)> {
        let text = self.text(&["log", "-1", "--format=%H %ct", name, "--"], "")?;
        let found = text
            .trim()
            .split_once(' ')
            .and_then(|(commit, time)| Some((commit.into(), time.parse().ok()?)));
        found.ok_or_else(|| Error::Git(format!("{name} is no commit")))
    }

    /// Those of `objects` that are commits of the repository.
    pub(super) fn commits_among<'a>(
        &self,
        objects: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<String>> {
        let asked: String = objects.into_iter().map(|object| format!("{object}\n")).collect();
        if asked.is_empty() {
            return Ok(Vec::new());
        }
        let rows = self.text(&["cat-file", "--batch-check=%(objecttype) %(objectname)"], &asked)?;
        Ok(rows.lines().filter_map(|row| row.strip_prefix("commit ")).map(String::from).collect())
    }

    /// Whether `commit` is one of `tips`, or led to one.
    pub(crate) fn is_reached(&self, commit: &str, tips: &[impl AsRef<str>]) -> Result<bool> {
        let mut arguments = vec!["merge-base", commit];
        arguments.extend(tips.iter().map(AsRef::as_ref));
        Ok(!tips.is_empty() && self.answer(&arguments)?.is_some_and(|base| base.trim() == commit))
    }
}
