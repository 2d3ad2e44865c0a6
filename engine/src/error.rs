//! Why a question got no answer.

use concord_languages::resolve;

/// The outcome of a question.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is one line that names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The asker can mend it. The message says how.
    #[error("{0}")]
    BadQuery(String),
    /// The question names a tree, a file, a symbol or a commit that is not there.
    #[error("{0}")]
    NotFound(String),
    /// The budget was spent.
    #[error("the search ran out of time; narrow the query, or raise --search-time")]
    OutOfTime,
    /// The index could not be read.
    #[error(transparent)]
    Index(concord_model::Error),
}

impl From<concord_model::Error> for Error {
    fn from(error: concord_model::Error) -> Self {
        match error {
            concord_model::Error::GitTimedOut => Self::OutOfTime,
            concord_model::Error::NotInHistory(cause) => Self::NotFound(cause),
            error => Self::Index(error),
        }
    }
}

impl From<concord_model::OutOfTime> for Error {
    fn from(_: concord_model::OutOfTime) -> Self {
        Self::OutOfTime
    }
}

impl From<resolve::Error> for Error {
    fn from(error: resolve::Error) -> Self {
        match error {
            resolve::Error::OutOfTime => Self::OutOfTime,
            resolve::Error::Index(error) => error.into(),
        }
    }
}
