//! Gives back the system's errors that Tantivy wraps.

use std::io;

use tantivy::TantivyError;
use tantivy::directory::error::{OpenDirectoryError, OpenReadError, OpenWriteError};

/// The failure of the system that lies behind `error`, or else `error` itself.
pub fn unwrapped(error: impl Into<TantivyError>) -> io::Error {
    match error.into() {
        TantivyError::IoError(cause)
        | TantivyError::OpenDirectoryError(OpenDirectoryError::IoError {
            io_error: cause, ..
        })
        | TantivyError::OpenReadError(OpenReadError::IoError { io_error: cause, .. })
        | TantivyError::OpenWriteError(OpenWriteError::IoError { io_error: cause, .. }) => {
            let by_kind = || io::Error::new(cause.kind(), cause.clone());
            cause.raw_os_error().map_or_else(by_kind, io::Error::from_raw_os_error)
        }
        other => io::Error::other(other),
    }
}
