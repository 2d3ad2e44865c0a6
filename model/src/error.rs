//! What can go wrong in making or reading an index.

use std::io;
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
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

/// Attaches the file's path to a failure.
pub trait AtPath<T> {
    /// The file could not be read or written.
    fn at(self, path: &Path) -> Result<T>;
    /// The file's content is not what was written.
    fn damaged(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> AtPath<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.into(), cause: io::Error::other(cause) })
    }

    fn damaged(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Damaged { path: path.into(), cause: cause.into().to_string() })
    }
}
