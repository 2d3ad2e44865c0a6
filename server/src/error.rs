//! Why a request failed.

use axum::http::StatusCode;

/// The outcome of a handler.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal or a failure, with its cause and remedy.
#[derive(Debug)]
pub struct Error {
    pub status: StatusCode,
    pub message: String,
}

impl Error {
    /// An error with any status.
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    /// The client can mend the request.
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    /// The request names something that is not there.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    /// The fault is the server's.
    pub fn internal(cause: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }
}

/// The refusal of an answer that would pass the limit, and has no way to say that it is cut.
pub fn too_large(remedy: &str) -> Error {
    Error::bad_request(format!("the answer would be too large; {remedy}"))
}

impl From<concord_engine::Error> for Error {
    fn from(error: concord_engine::Error) -> Self {
        match error {
            concord_engine::Error::BadQuery(message) => Self::bad_request(message),
            concord_engine::Error::NotFound(message) => Self::not_found(message),
            concord_engine::Error::OutOfTime => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
            }
            concord_engine::Error::Index(error) if error.is_unavailable() => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
            }
            concord_engine::Error::Index(error) => Self::internal(error),
        }
    }
}

impl From<concord_engine::IndexError> for Error {
    fn from(error: concord_engine::IndexError) -> Self {
        concord_engine::Error::from(error).into()
    }
}

impl From<concord_engine::OutOfTime> for Error {
    fn from(error: concord_engine::OutOfTime) -> Self {
        concord_engine::Error::from(error).into()
    }
}

impl From<askama::Error> for Error {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}
