//! The right to change an index, which one process has at a time.

use std::fs::File;
use std::path::{Path, PathBuf};

use concord_model::{Error, History, Origin, Result};

use crate::layout::{MANIFEST, MIRRORS, SPARE_MANIFEST};
use crate::manifest::Manifest;
use crate::objects::Folder;
use crate::storage::Storage;

/// It is held until it is dropped, or until the process ends.
pub struct Lock {
    pub(super) storage: Storage,
    /// The version of the analysers that the holder runs.
    pub(super) analyser: u16,
    file: File,
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not do: a child that another thread is starting holds the file too.
        _ = self.file.unlock();
    }
}

impl Lock {
    /// Makes an empty index in `folder` if there is none.
    pub fn take(folder: &Path, analyser: u16) -> Result<Self> {
        let storage = Storage::local(folder);
        match Manifest::read(&storage) {
            Err(Error::NoIndex(_)) if holds_other_files(&storage)? => {
                return Err(Error::NotAnIndex(folder.into()));
            }
            Err(Error::NoIndex(_)) => {}
            Err(Error::Damaged { .. }) if storage.objects.changed(SPARE_MANIFEST)?.is_some() => {}
            Err(Error::Damaged { .. }) => return Err(Error::NotAnIndex(folder.into())),
            read => drop(read?),
        }
        let file = Folder(folder.into()).lock()?;
        if matches!(Manifest::read(&storage), Err(Error::NoIndex(_))) {
            Manifest::empty(analyser).publish(&storage)?;
        }
        Ok(Self { storage, analyser, file })
    }

    /// As [`Self::take`], where there must be an index already.
    pub fn take_existing(folder: &Path, analyser: u16) -> Result<Self> {
        match Manifest::read(&Storage::local(folder)) {
            Err(error @ Error::NoIndex(_)) => Err(error),
            _ => Self::take(folder, analyser),
        }
    }

    /// The folder of the index.
    pub fn folder(&self) -> &Path {
        &self.storage.root
    }

    /// The folder that holds the git mirrors of its trees.
    pub fn mirrors(&self) -> PathBuf {
        self.storage.path(MIRRORS)
    }

    /// Each tree's name and origin, without opening the index.
    pub fn trees(&self) -> Result<Vec<(String, Origin)>> {
        Ok(Manifest::read(&self.storage)?
            .trees
            .into_iter()
            .map(|tree| (tree.name, tree.origin))
            .collect())
    }

    /// Deletes the mirrors that no tree uses, but for those that are `awaited`.
    pub fn free_mirrors(&self, awaited: &[String]) -> Result<()> {
        let used: Vec<_> =
            self.trees()?.into_iter().filter_map(|(_, origin)| origin.history).collect();
        for name in self.storage.objects.list(MIRRORS)? {
            if !awaited.contains(&name) && !used.contains(&History::Mirror(name.clone())) {
                self.storage.objects.delete(&format!("{MIRRORS}/{name}"))?;
            }
        }
        Ok(())
    }
}

fn holds_other_files(storage: &Storage) -> Result<bool> {
    let is_harmless =
        |name: &str| name.starts_with('.') || name == "lost+found" || name == MANIFEST;
    Ok(!storage.objects.list("")?.iter().all(|name| is_harmless(name)))
}
