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
    Index(#[from] concord_indexer::Error),
}
