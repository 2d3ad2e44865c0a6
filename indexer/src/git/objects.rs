//! Lists a commit's files, and reads them from git's objects.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use concord_languages::Language;
use concord_model::{Error, Result};

use super::command::Git;
use crate::limits;
use crate::paths::bytes_text;

/// One file of a commit.
pub struct TreeEntry {
    pub path: String,
    pub object: String,
    /// Set for a symbolic link or a submodule.
    pub pointer: Option<Language>,
}

impl Git {
    /// All the files of `commit`, at any depth.
    pub(crate) fn files(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let entry = |row: &[u8]| {
            let tab = memchr::memchr(b'\t', row)?;
            let (mode, rest) = str::from_utf8(&row[..tab]).ok()?.split_once(' ')?;
            let pointer = [("120000", Language::Link), ("160000", Language::Submodule)]
                .into_iter()
                .find(|(known, _)| *known == mode);
            Some(TreeEntry {
                path: bytes_text(&row[tab + 1..]),
                object: rest.split_once(' ')?.1.into(),
                pointer: pointer.map(|(_, language)| language),
            })
        };
        Ok(self
            .output(&["ls-tree", "-r", "-z", commit], b"")?
            .split(|&byte| byte == 0)
            .filter_map(entry)
            .collect())
    }
}

/// One running `git cat-file`.
pub struct Objects {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Objects {
    /// Starts it.
    pub fn open(git: &Git) -> Result<Self> {
        let mut child = git.spawn(&["cat-file", "--batch"])?;
        drop(child.stderr.take());
        Ok(Self {
            output: BufReader::with_capacity(1 << 16, child.stdout.take().expect("it is piped")),
            child,
        })
    }

    /// `None` if it is larger than a file may be.
    pub fn read(&mut self, object: &str) -> Result<Option<Vec<u8>>> {
        let mut read = || -> io::Result<_> {
            self.child
                .stdin
                .as_mut()
                .expect("it is piped")
                .write_all(format!("{object}\n").as_bytes())?;
            let mut head = String::new();
            self.output.read_line(&mut head)?;
            let size: u64 = head
                .trim_end()
                .rsplit(' ')
                .next()
                .and_then(|size| size.parse().ok())
                .ok_or(io::ErrorKind::NotFound)?;
            let mut bytes = vec![0; if size > limits::FILE_BYTES { 0 } else { size as usize }];
            self.output.read_exact(&mut bytes)?;
            // A line end follows each object.
            io::copy(&mut (&mut self.output).take(size + 1 - bytes.len() as u64), &mut io::sink())?;
            Ok((size <= limits::FILE_BYTES).then_some(bytes))
        };
        read().map_err(|cause| Error::Git(format!("git cannot read the object {object}: {cause}")))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
