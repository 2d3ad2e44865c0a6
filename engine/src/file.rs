//! What the store cannot tell of a file: its language, and whether a request has room to read it.

use concord_languages::{Language, included};
use concord_model::{Budget, FileId, FileRange, Include};
use concord_store::{Block, File, Tree};

use crate::error::Result;

/// Adds to a stored file what takes the table of languages, or a budget.
pub trait FileExt {
    /// The language that it was indexed as.
    fn language(&self) -> Language;
    /// The file that one of its includes means, if the tree has it.
    fn included(&self, include: &Include) -> Option<FileId>;
    /// Where it points, if it is a symbolic link or a submodule.
    fn link_target(&self) -> Result<Option<String>>;
    /// Its whole text, with LF for line ends.
    fn text(&self, budget: &Budget) -> Result<String>;
    /// The file as it was read.
    fn bytes(&self, budget: &Budget) -> Result<Vec<u8>>;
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

    fn text(&self, budget: &Budget) -> Result<String> {
        drop(budget.reserve(self.size() as usize)?);
        let mut text = String::with_capacity(self.size() as usize);
        for block in self.open()?.blocks() {
            text += &block_text(block, budget)?;
        }
        Ok(text)
    }

    fn bytes(&self, budget: &Budget) -> Result<Vec<u8>> {
        let _room = budget.reserve(self.size() as usize)?;
        Ok(self.open()?.bytes()?)
    }
}

/// The lines of `block`, unless the budget is spent or has no room for them.
pub fn block_text(block: &Block, budget: &Budget) -> Result<String> {
    let packed = block.fetch()?;
    let _room = budget.reserve(packed.text_bytes())?;
    Ok(packed.text()?)
}

/// `path` within `tree`. It may start with the tree's name, as pages show it, unless a folder has that.
pub fn within<'a>(tree: &Tree, path: &'a str) -> &'a str {
    let inside = path.strip_prefix(&tree.name).and_then(|rest| rest.strip_prefix('/'));
    inside.filter(|_| tree.files_starting_with(path).is_empty()).unwrap_or(path)
}

/// The files of `tree` whose paths start with `prefix`, which is taken [`within`] it.
pub fn under(tree: &Tree, prefix: &str) -> FileRange {
    tree.files_starting_with(within(tree, prefix))
}
