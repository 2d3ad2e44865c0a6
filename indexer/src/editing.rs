//! Internal to Concord: what it takes to keep up with a checkout that is being edited.

use std::path::{Path, PathBuf};

use concord_languages::Language;
use concord_model::{Analysis, AtPath, Result};
use concord_store::{BlobKey, Draft, Marks};
use encoding_rs::UTF_8;

use crate::git::Checkout;
use crate::link::merged;
use crate::{contents, limits, text};

/// The files that git rewrites whenever it changes `folder`. None if it is in no checkout.
pub fn git_state_files(folder: &Path) -> Result<Vec<PathBuf>> {
    Checkout::around(folder).map_or(Ok(Vec::new()), |checkout| checkout.state_files())
}

/// The text of a file as the index would have it. Empty if the file is binary.
pub fn text_of(bytes: &[u8]) -> String {
    text::decode(bytes, UTF_8).map(|decoded| decoded.text.into()).unwrap_or_default()
}

/// `text`, with its own symbols and those that are `linked` to it.
pub fn draft(text: &str, language: Language, linked: Option<Analysis>) -> Result<Draft> {
    let mut content = contents::analysed(text.as_bytes(), text, language, Marks::empty());
    if let Some(linked) = linked {
        content.analysis = merged(content.analysis, [linked].into_iter(), limits::LINKED_SYMBOLS);
    }
    let key = BlobKey::new(text.as_bytes(), language.id(), UTF_8.name());
    Draft::new(key, content).at("the unsaved text".as_ref())
}
