//! What can go wrong in making or reading an index.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The outcome of work on an index.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message is one line that names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no index in {0}; build one with `concord index --index {0} FOLDER`")]
    NoIndex(PathBuf),
    #[error("{0} holds other files and no index; name a new or empty folder with --index")]
    NotAnIndex(PathBuf),
    #[error(
        "the index in {path} has format {found}, which this Concord cannot read; upgrade Concord"
    )]
    UnknownFormat { path: PathBuf, found: u32 },
    #[error(
        "another indexer is writing to {0}; wait for it to end, or name another index with --index"
    )]
    Locked(PathBuf),
    #[error("{path} is damaged ({cause}); run `concord check --repair`")]
    Damaged { path: PathBuf, cause: String },
    #[error(
        "both manifests in {0} are damaged; restore a backup, or delete the folder and index again"
    )]
    PastRepair(PathBuf),
    #[error("cannot read the folder {path}: {cause}; check the path and its permissions")]
    BadFolder { path: PathBuf, cause: io::Error },
    #[error("no tree is named {name:?}; the index has: {}", known.join(", "))]
    NoTree { name: String, known: Vec<String> },
    #[error("{0}")]
    BadOption(String),
    #[error("{path}:{line}: {cause}")]
    BadConfig { path: PathBuf, line: usize, cause: String },
    #[error("{0}")]
    Git(String),
    #[error("git gave no answer in time")]
    GitTimedOut,
    #[error("{0}")]
    NotInHistory(String),
    #[error("cannot read the archive {path}: {cause}")]
    BadArchive { path: PathBuf, cause: io::Error },
    #[error("{path}: {cause}{}", remedy(cause))]
    Io { path: PathBuf, cause: io::Error },
}

impl Error {
    /// Whether a server that holds the index failed, so that a later try may do better.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == ErrorKind::NotConnected)
    }

    /// Whether a write found no room on the disk, or within a quota.
    pub fn is_disk_full(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if is_disk_full(cause))
    }
}

fn is_disk_full(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

fn remedy(cause: &io::Error) -> &'static str {
    /// `EMFILE`, which has no `ErrorKind`.
    const TOO_MANY_OPEN_FILES: i32 = 24;
    if is_disk_full(cause) {
        "; free some space and try again"
    } else if cfg!(unix) && cause.raw_os_error() == Some(TOO_MANY_OPEN_FILES) {
        "; raise the limit with `ulimit -n`"
    } else {
        ""
    }
}

/// Attaches the file's path to a failure.
pub trait AtPath<T> {
    /// The file could not be read or written.
    fn at(self, path: &Path) -> Result<T>;
    /// The file's content is not what was written. Data may be given up for this, so an error that
    /// the system gave is never taken for it: that stays as [`Self::at`] gives it.
    fn damaged(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.into(), cause: as_io(cause.into()) })
    }

    fn damaged(self, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let (path, cause) = (path.into(), as_io(cause.into()));
            let is_outside =
                matches!(cause.kind(), ErrorKind::OutOfMemory | ErrorKind::NotConnected);
            if cause.raw_os_error().is_some() || is_outside {
                Error::Io { path, cause }
            } else {
                Error::Damaged { path, cause: cause.to_string() }
            }
        })
    }
}

fn as_io(cause: Box<dyn std::error::Error + Send + Sync>) -> io::Error {
    cause.downcast().map_or_else(io::Error::other, |cause| *cause)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_wrong_content_is_damage() {
        let message =
            |cause| Err::<(), io::Error>(cause).damaged("f".as_ref()).unwrap_err().to_string();
        assert!(message(ErrorKind::UnexpectedEof.into()).starts_with("f is damaged"));
        assert_eq!(
            [12, 13, 24, 28].map(io::Error::from_raw_os_error).map(message),
            [
                "f: Cannot allocate memory (os error 12)",
                "f: Permission denied (os error 13)",
                "f: Too many open files (os error 24); raise the limit with `ulimit -n`",
                "f: No space left on device (os error 28); free some space and try again",
            ]
        );
    }
}
