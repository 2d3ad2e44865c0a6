//! Lists a commit's files, and reads them from git's objects.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::ChildStdout;
use std::thread::{self, JoinHandle};

use concord_languages::Language;
use concord_model::{Error, Result};

use super::command::Git;
use super::dates::FileDates;
use super::process::{Errors, Process};
use crate::limits;
use crate::paths::bytes_text;

/// One entry of a commit.
pub struct TreeEntry {
    /// From the repository's root.
    pub path: String,
    pub object: String,
    /// Set for a symbolic link or a submodule.
    pub pointer: Option<Language>,
    pub is_folder: bool,
    /// Set for a file, if it was asked for and the repository has the content.
    pub size: Option<u64>,
}

impl TreeEntry {
    /// Reads a row of `git ls-tree`.
    fn parse(row: &[u8]) -> Option<Self> {
        let tab = memchr::memchr(b'\t', row)?;
        let mut fields = str::from_utf8(&row[..tab]).ok()?.split_whitespace();
        let (mode, kind, object) = (fields.next()?, fields.next()?, fields.next()?);
        Some(Self {
            path: bytes_text(&row[tab + 1..]),
            object: object.into(),
            pointer: match mode {
                "120000" => Some(Language::Link),
                "160000" => Some(Language::Submodule),
                _ => None,
            },
            is_folder: kind == "tree",
            size: fields.next().and_then(|size| size.parse().ok()),
        })
    }

    /// Whether it has content of its own.
    pub fn is_blob(&self) -> bool {
        !self.is_folder && self.pointer != Some(Language::Submodule)
    }
}

impl Git {
    /// The entry at `path` in `commit`, or those in the folder if it is empty or ends with a slash.
    pub(super) fn entries(&self, option: &str, commit: &str, path: &str) -> Result<Vec<TreeEntry>> {
        let listing = self.read(&["ls-tree", "-z", option, commit], Some(path), "")?;
        Ok(listing.split(|&byte| byte == 0).filter_map(TreeEntry::parse).collect())
    }
}

/// A commit to be indexed straight from a mirror.
pub struct MirroredCommit {
    pub git: Git,
    pub id: String,
    /// They lack the files that are the same as when the tree was last indexed.
    pub dates: FileDates,
}

impl MirroredCommit {
    /// All its files, at any depth.
    pub fn files(&self) -> Result<Vec<TreeEntry>> {
        self.git.entries("-r", &self.id, "")
    }
}

/// One running `git cat-file`.
pub struct Objects {
    process: Process,
    output: BufReader<ChildStdout>,
    errors: Option<JoinHandle<Errors>>,
}

impl Objects {
    /// Starts it.
    pub fn open(git: &Git) -> Result<Self> {
        let mut process = Process::start(git.reader(&["cat-file", "--batch"]))?;
        let output = process.child.stdout.take().expect("it is piped");
        let mut stderr = process.child.stderr.take().expect("it is piped");
        let errors = thread::spawn(move || {
            let mut errors = Errors::default();
            _ = io::copy(&mut stderr, &mut errors);
            errors
        });
        let output = BufReader::with_capacity(1 << 16, output);
        Ok(Self { process, output, errors: Some(errors) })
    }

    /// `None` if it is larger than a file may be. After a failure, nothing more can be read.
    pub fn read(&mut self, object: &str) -> Result<Option<Vec<u8>>> {
        self.ask(object).map_err(|error| {
            self.stop();
            let said = self.errors.take().and_then(|errors| errors.join().ok()?.cause());
            let cause = said.unwrap_or_else(|| error.to_string());
            Error::Git(format!("git cannot read the object {object}: {cause}"))
        })
    }

    fn ask(&mut self, object: &str) -> io::Result<Option<Vec<u8>>> {
        let input = self.process.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all(format!("{object}\n").as_bytes())?;
        let mut head = String::new();
        self.output.read_line(&mut head)?;
        let size = head.trim_end().rsplit(' ').next().and_then(|size| size.parse().ok());
        let size: u64 = size.ok_or_else(|| io::Error::other("the mirror lacks it"))?;
        let mut bytes = vec![0; if size > limits::FILE_BYTES { 0 } else { size as usize }];
        self.output.read_exact(&mut bytes)?;
        // A line end follows each object.
        io::copy(&mut (&mut self.output).take(size + 1 - bytes.len() as u64), &mut io::sink())?;
        Ok((size <= limits::FILE_BYTES).then_some(bytes))
    }

    /// It holds no lock and has no helpers, so it needs no warning.
    fn stop(&mut self) {
        _ = self.process.child.kill();
        _ = self.process.child.wait();
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.stop();
    }
}
