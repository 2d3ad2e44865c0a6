pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The asker can mend it. The message says how.
    #[error("{0}")]
    BadQuery(String),
    #[error("{0}")]
    NotFound(String),
    #[error("the search ran out of time; narrow the query, or raise --search-time")]
    OutOfTime,
    #[error(transparent)]
    Index(concord_indexer::Error),
}

impl From<concord_indexer::Error> for Error {
    fn from(error: concord_indexer::Error) -> Self {
        match error {
            concord_indexer::Error::GitTimedOut => Self::OutOfTime,
            concord_indexer::Error::NotInHistory(cause) => Self::NotFound(cause),
            error => Self::Index(error),
        }
    }
}

impl From<concord_model::OutOfTime> for Error {
    fn from(_: concord_model::OutOfTime) -> Self {
        Self::OutOfTime
    }
}
