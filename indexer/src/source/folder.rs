//! A folder to index, with its options checked.

use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use globset::{Glob, GlobSet, GlobSetBuilder};

use super::walk::path_text;
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct FolderOptions {
    /// The tree's name, in place of the folder's.
    pub name: Option<String>,
    /// Outside folders, each with its path within the tree.
    pub attach: Vec<(String, PathBuf)>,
    /// Globs on a file's or folder's name, or on its whole path.
    pub exclude: Vec<String>,
    /// Leave out what `.gitignore` files do.
    pub gitignore: bool,
    /// The label of the encoding of files without a byte-order mark. UTF-8 by default.
    pub encoding: Option<String>,
}

pub struct Folder {
    pub name: String,
    /// Folders on disk, each with the prefix of its paths in the tree. The first has none.
    pub(crate) roots: Vec<(String, PathBuf)>,
    pub(crate) exclude: GlobSet,
    pub(crate) gitignore: bool,
    pub(crate) encoding: &'static Encoding,
}

impl Folder {
    pub fn new(path: &Path, options: &FolderOptions) -> Result<Self> {
        let root = readable_folder(path)?;
        let own_name = || path.file_name().or(root.file_name()).map(path_text).unwrap_or_default();
        let name = options.name.clone().unwrap_or_else(own_name);
        if !is_path_part(&name) {
            let cause = format!("{name:?} cannot name a tree; give one without `/` with --name");
            return Err(Error::BadOption(cause));
        }
        let mut roots = vec![(String::new(), root)];
        for (place, folder) in &options.attach {
            let place = place.trim_end_matches('/');
            if !place.split('/').all(is_path_part) {
                let cause = format!(
                    "cannot attach a folder as {place:?}; give a path within the tree, such as `build`"
                );
                return Err(Error::BadOption(cause));
            }
            roots.push((format!("{place}/"), readable_folder(folder)?));
        }
        let label = options.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Error::BadOption(format!(
                "unknown encoding {label:?}; use a label such as latin1, shift_jis or utf-16le"
            ))
        })?;
        let exclude = glob_set(&options.exclude)
            .map_err(|error| Error::BadOption(format!("--exclude: {error}")))?;
        Ok(Self { name, roots, exclude, gitignore: options.gitignore, encoding })
    }

    /// The subfolders of `parent` that are not hidden, in order.
    pub fn subfolders(parent: &Path) -> Result<Vec<PathBuf>> {
        let bad_folder = |cause| Error::BadFolder { path: parent.into(), cause };
        let mut folders = Vec::new();
        for entry in fs::read_dir(parent).map_err(bad_folder)? {
            let entry = entry.map_err(bad_folder)?;
            if entry.path().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                folders.push(entry.path());
            }
        }
        folders.sort();
        Ok(folders)
    }
}

fn readable_folder(path: &Path) -> Result<PathBuf> {
    let folder = fs::read_dir(path).and_then(|_| path.canonicalize());
    folder.map_err(|cause| Error::BadFolder { path: path.into(), cause })
}

fn is_path_part(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(|c: char| c == '/' || c.is_control())
}

fn glob_set(globs: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        let glob = glob.trim_end_matches('/');
        match glob.strip_prefix('/').or(glob.strip_prefix("./")) {
            Some(anchored) => set.add(Glob::new(anchored)?),
            None => set.add(Glob::new(glob)?).add(Glob::new(&format!("**/{glob}"))?),
        };
    }
    set.build()
}
