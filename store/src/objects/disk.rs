//! Every change that the store makes to the disk, each as a step that a test can fail.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use concord_model::{AtPath, Result};

/// One kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create,
    Write,
    Sync,
    RenameTo,
    Delete,
}

#[cfg(test)]
use crate::faults::before;

#[cfg(not(test))]
fn before(_: Step, _: &Path) -> Result<()> {
    Ok(())
}

/// A file that is being written.
pub struct NewFile {
    pub path: PathBuf,
    file: BufWriter<File>,
}

impl NewFile {
    /// Starts it, in place of any file at `path`.
    pub fn create(path: &Path) -> Result<Self> {
        before(Step::Create, path)?;
        let file = BufWriter::with_capacity(1 << 18, File::create(path).at(path)?);
        Ok(Self { path: path.into(), file })
    }

    /// Adds `bytes` at its end.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).at(&self.path)
    }

    /// Its content then lasts through a power cut. Its name does once its folder is synced.
    pub fn finish(mut self) -> Result<()> {
        before(Step::Write, &self.path)?;
        self.file.flush().at(&self.path)?;
        before(Step::Sync, &self.path)?;
        self.file.get_ref().sync_all().at(&self.path)
    }
}

/// Writes and finishes a whole file.
pub fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = NewFile::create(path)?;
    file.write(bytes)?;
    file.finish()
}

/// Makes the folder and those above it, if they are missing.
pub fn create_folder(path: &Path) -> Result<()> {
    before(Step::Create, path)?;
    fs::create_dir_all(path).at(path)
}

/// Makes the names in `folder` last through a power cut.
pub fn sync_folder(folder: &Path) -> Result<()> {
    before(Step::Sync, folder)?;
    if cfg!(unix) {
        File::open(folder).and_then(|folder| folder.sync_all()).at(folder)
    } else {
        Ok(())
    }
}

/// Puts one file in the place of another, in one step.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    before(Step::RenameTo, to)?;
    fs::rename(from, to).at(from)
}

/// Deletes a file, or a folder with all in it.
pub fn delete(path: &Path) -> Result<()> {
    before(Step::Delete, path)?;
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.at(path)
}
