//! Why a resolver gave no answer.

use concord_model::OutOfTime;

/// Source that makes no sense is no error: its names just mean nothing.
#[derive(Debug)]
pub enum Error {
    /// The budget was spent.
    OutOfTime,
    /// The index could not be read.
    Index(concord_model::Error),
}

impl From<OutOfTime> for Error {
    fn from(_: OutOfTime) -> Self {
        Self::OutOfTime
    }
}

impl From<concord_model::Error> for Error {
    fn from(error: concord_model::Error) -> Self {
        Self::Index(error)
    }
}
