//! What a stored file is to its language, which the store cannot tell.

use concord_languages::{Language, included};
use concord_model::{FileId, Include, Result};
use concord_store::File;

/// Adds to a stored file what takes the table of languages to know.
pub trait FileExt {
    /// The language that it was indexed as.
    fn language(&self) -> Language;
    /// The file that one of its includes means, if the tree has it.
    fn included(&self, include: &Include) -> Option<FileId>;
    /// Where it points, if it is a symbolic link or a submodule.
    fn link_target(&self) -> Result<Option<String>>;
}

impl FileExt for File<'_> {
    fn language(&self) -> Language {
        Language::from_id(self.language_id())
    }

    fn included(&self, include: &Include) -> Option<FileId> {
        let ids = self.tree.file_ids();
        let index = included(self.tree.listing(), ids.position(self.id), include)?;
        Some(ids.nth(index))
    }

    fn link_target(&self) -> Result<Option<String>> {
        if !self.language().is_pointer() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&self.open()?.bytes()?).into()))
    }
}
