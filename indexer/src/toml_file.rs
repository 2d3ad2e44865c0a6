//! Reads a configuration file, and tells a mistake in it by its line.

use std::ops::Range;
use std::path::Path;

use concord_model::{AtPath, Error, Result};
use serde::de::DeserializeOwned;

use crate::git::without_credentials;
use crate::text;

/// The bytes that are wrong, and why.
pub type Mistake = (Range<usize>, String);

/// Parses the TOML at `path`, and lets `interpret` check what it says.
pub fn read<Document: DeserializeOwned, T>(
    path: &Path,
    interpret: impl FnOnce(Document) -> Result<T, Mistake>,
) -> Result<T> {
    let bytes = std::fs::read(path).at(path)?;
    let text = text::decode(&bytes, encoding_rs::UTF_8).ok_or("it is no text file").at(path)?.text;
    let document = toml::from_str(&text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().into()));
    document.and_then(interpret).map_err(|(span, cause)| Error::BadConfig {
        path: path.into(),
        line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
        cause: without_credentials(&cause),
    })
}
