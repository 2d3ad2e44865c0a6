//! The errors of a query that cannot be read.

use itertools::Itertools;

use crate::error::Error;

/// A refusal that the asker can mend, as `message` says.
pub fn bad(message: impl Into<String>) -> Error {
    Error::BadQuery(message.into())
}

/// The refusal of a `value` that `field` does not take, with those that it does.
pub fn unknown(
    field: &str,
    value: &str,
    mut known: impl Iterator<Item: std::fmt::Display>,
) -> Error {
    bad(format!(
        "{field}:{value} is not known; use one of {}, or put it in quotes to find that text",
        known.join(", ")
    ))
}
