//! The right to change an index, which one process has at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use concord_model::{AtPath, Error, History, Origin, Result};

use crate::layout::Layout;
use crate::manifest::Manifest;

pub struct Lock {
    pub(super) layout: Layout,
    /// The version of the analysers that the holder runs.
    pub(super) analyser: u16,
    _file: File,
}

impl Lock {
    /// Makes an empty index in `folder` if there is none.
    pub fn take(folder: &Path, analyser: u16) -> Result<Self> {
        fs::create_dir_all(folder).at(folder)?;
        let layout = Layout { root: folder.into() };
        match Manifest::read(&layout) {
            Err(Error::NoIndex(_)) if holds_other_files(&layout)? => {
                return Err(Error::NotAnIndex(folder.into()));
            }
            Err(Error::NoIndex(_)) => {}
            Err(Error::Damaged { .. }) if layout.spare_manifest().exists() => {}
            Err(Error::Damaged { .. }) => return Err(Error::NotAnIndex(folder.into())),
            read => drop(read?),
        }
        let file = File::create(layout.lock()).at(&layout.lock())?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(folder.into())),
            locked => locked.at(&layout.lock())?,
        }
        if matches!(Manifest::read(&layout), Err(Error::NoIndex(_))) {
            Manifest::empty(analyser).publish(&layout)?;
        }
        Ok(Self { layout, analyser, _file: file })
    }

    /// As [`Self::take`], where there must be an index already.
    pub fn take_existing(folder: &Path, analyser: u16) -> Result<Self> {
        match Manifest::read(&Layout { root: folder.into() }) {
            Err(error @ Error::NoIndex(_)) => Err(error),
            _ => Self::take(folder, analyser),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.layout.root
    }

    pub fn mirrors(&self) -> PathBuf {
        self.layout.mirrors()
    }

    /// Each tree's name and origin, without opening the index.
    pub fn trees(&self) -> Result<Vec<(String, Origin)>> {
        Ok(Manifest::read(&self.layout)?
            .trees
            .into_iter()
            .map(|tree| (tree.name, tree.origin))
            .collect())
    }

    /// Deletes the mirrors that no tree uses, but for those that are `awaited`.
    pub fn free_mirrors(&self, awaited: &[String]) -> Result<()> {
        let used: Vec<_> =
            self.trees()?.into_iter().filter_map(|(_, origin)| origin.history).collect();
        for mirror in fs::read_dir(self.mirrors()).into_iter().flatten().flatten() {
            let name = mirror.file_name().to_string_lossy().into_owned();
            if !awaited.contains(&name) && !used.contains(&History::Mirror(name)) {
                crate::objects::disk::delete(&mirror.path())?;
            }
        }
        Ok(())
    }
}

fn holds_other_files(layout: &Layout) -> Result<bool> {
    let mut entries = fs::read_dir(&layout.root).at(&layout.root)?.flatten();
    Ok(entries.any(|entry| {
        let name = entry.file_name();
        let is_harmless = name.as_encoded_bytes().starts_with(b".") || name == "lost+found";
        !is_harmless
            && ![layout.lock(), layout.next_manifest(), layout.manifest()].contains(&entry.path())
    }))
}
