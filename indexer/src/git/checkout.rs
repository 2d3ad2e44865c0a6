//! Finds the working tree that a folder is in, and asks git about it.

use std::path::{Path, PathBuf};

use concord_model::{Error, Result};
use itertools::Itertools;

use super::command::Git;
use crate::paths::{bytes_text, path_text, text_path};

/// Whether `folder` is the root of a working tree: a clone's, a submodule's or a linked one.
pub fn is_checkout_root(folder: &Path) -> bool {
    let repository = folder.join(".git");
    // One that may not be entered counts, so that git gets to say what is wrong.
    repository.is_file()
        || (repository.is_dir() && repository.join("HEAD").try_exists().unwrap_or(true))
}

/// A folder in a working tree.
pub struct Checkout {
    pub git: Git,
    /// The folder's path from the root. It is empty, or ends with a slash.
    pub prefix: String,
}

impl Checkout {
    /// `None` if `folder`, which is absolute, is in no working tree.
    pub fn around(folder: &Path) -> Option<Self> {
        let root = folder.ancestors().find(|above| is_checkout_root(above))?;
        let steps = folder.strip_prefix(root).ok()?.iter();
        let prefix = steps.map(|step| format!("{}/", path_text(step))).join("");
        Some(Self { git: Git::in_checkout(root), prefix })
    }

    fn root(&self) -> &Path {
        &self.git.folder
    }

    /// The commit that is checked out in `folder`, and its time. `None` if git tracks nothing there.
    pub fn head_of(folder: &Path) -> Result<Option<(String, i64)>> {
        let Some(Self { git, prefix }) = Self::around(folder) else { return Ok(None) };
        if folder.to_str().is_none() {
            return Err(Error::Git("the folder's path is not UTF-8".into()));
        }
        let asked = format!("HEAD:{}\n", prefix.trim_end_matches('/'));
        let kind = git.text(&["cat-file", "--batch-check=%(objecttype)"], &asked)?;
        (kind == "tree\n").then(|| git.commit_and_time("HEAD")).transpose()
    }

    /// The files that git tracks although a pattern names them, as after `git add --force`.
    pub fn tracked_despite_patterns(&self) -> Result<Vec<PathBuf>> {
        let arguments = ["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
        let listing = self.git.read(&arguments, Some(&self.prefix), "")?;
        let paths = listing.split(|&byte| byte == 0).filter(|path| !path.is_empty());
        Ok(paths.map(|path| self.root().join(text_path(&bytes_text(path)))).collect())
    }

    /// The repository's own file of patterns to ignore, which is not committed.
    pub fn exclude_file(&self) -> Result<PathBuf> {
        let path = self.git.text(&["rev-parse", "--git-path", "info/exclude"], "")?;
        Ok(self.root().join(path.trim_end_matches('\n')))
    }

    /// The files that git rewrites whenever it changes the working tree, as for another branch.
    pub fn state_files(&self) -> Result<Vec<PathBuf>> {
        let paths =
            self.git.text(&["rev-parse", "--git-path", "HEAD", "--git-path", "index"], "")?;
        Ok(paths.lines().map(|path| self.root().join(path)).collect())
    }

    /// Whether patterns match in any case, as on the file systems of macOS and Windows.
    pub fn ignores_case(&self) -> Result<bool> {
        let value = self.git.answer(&["config", "--type=bool", "core.ignoreCase"])?;
        Ok(value.is_some_and(|value| value == "true\n"))
    }
}
