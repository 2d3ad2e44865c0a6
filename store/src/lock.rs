//! The right to change an index. One process at a time has it for a folder, and any number for a bucket.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use concord_model::{Error, Origin, Result};

use crate::cluster::Run;
use crate::layout::{MANIFEST, MIRRORS, SPARE_MANIFEST};
use crate::manifest::Manifest;
use crate::objects::Folder;
use crate::storage::Storage;

/// How often work on a shared index is done before its conflicts with others are given up on.
const ATTEMPTS: usize = 5;

/// It is held until it is dropped, or until the process ends.
pub struct Lock {
    pub(super) storage: Storage,
    /// The version of the analysers that the holder runs.
    pub(super) analyser: u16,
    /// A folder has the first, and a shared index the second.
    file: Option<File>,
    pub(super) run: Option<Arc<Run>>,
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not do: a child that another thread is starting holds the file too.
        _ = self.file.as_ref().map(File::unlock);
    }
}

impl Lock {
    /// Makes an empty index in `folder` if there is none.
    pub fn take(folder: &Path, analyser: u16) -> Result<Self> {
        let storage = Storage::at(folder, true)?;
        match Manifest::read(&storage) {
            Err(Error::NoIndex(_)) if !storage.is_shared() && holds_other_files(&storage)? => {
                return Err(Error::NotAnIndex(folder.into()));
            }
            Err(Error::NoIndex(_)) => {}
            Err(Error::Damaged { .. }) if storage.objects.changed(SPARE_MANIFEST)?.is_some() => {}
            Err(Error::Damaged { .. }) => return Err(Error::NotAnIndex(folder.into())),
            read => drop(read?),
        }
        let run = storage.cluster.as_ref().map(|cluster| cluster.start_run()).transpose()?;
        let file = run.is_none().then(|| Folder(folder.into()).lock()).transpose()?;
        if matches!(Manifest::read(&storage), Err(Error::NoIndex(_))) {
            match Manifest::empty(analyser).publish(&storage) {
                Err(Error::Locked(_)) if storage.is_shared() => {}
                published => published?,
            }
        }
        Ok(Self { storage, analyser, file, run: run.map(Arc::new) })
    }

    /// As [`Self::take`], where there must be an index already.
    pub fn take_existing(folder: &Path, analyser: u16) -> Result<Self> {
        match Storage::open(folder).and_then(|storage| Manifest::read(&storage)) {
            Err(error @ Error::NoIndex(_)) => Err(error),
            _ => Self::take(folder, analyser),
        }
    }

    /// Does `work`, and does it again if another writer's commit has made it useless.
    pub fn retrying<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        for _ in (1..ATTEMPTS).filter(|_| self.storage.is_shared()) {
            match work() {
                Err(Error::Locked(_)) => {}
                outcome => return outcome,
            }
        }
        work()
    }

    /// The folder that this machine has for the index.
    pub fn local_folder(&self) -> &Path {
        self.storage.local_folder()
    }

    /// The folder that holds the git mirrors of its trees.
    pub fn mirrors(&self) -> PathBuf {
        self.local_folder().join(MIRRORS)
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
        let origins = self.trees()?.into_iter().map(|(_, origin)| origin);
        self.storage.free_mirrors(origins, awaited)
    }
}

fn holds_other_files(storage: &Storage) -> Result<bool> {
    let is_harmless =
        |name: &str| name.starts_with('.') || name == "lost+found" || name == MANIFEST;
    Ok(!storage.objects.list("")?.iter().all(|name| is_harmless(name)))
}
