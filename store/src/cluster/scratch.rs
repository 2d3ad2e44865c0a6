//! The local folder in which a writer makes its parts.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use concord_model::{AtPath, Result};

const PREFIX: &str = "scratch-";

/// It is made when it is first needed, and deleted when it is dropped.
pub struct Scratch {
    pub folder: PathBuf,
    /// Shows other processes that the folder is in use.
    lock: Mutex<Option<File>>,
}

impl Scratch {
    /// Names a new one in `parent`.
    pub fn new(parent: &Path) -> Self {
        Self {
            folder: parent.join(format!("{PREFIX}{:016x}", fastrand::u64(..))),
            lock: Mutex::default(),
        }
    }

    /// Makes the folder, and deletes those that killed writers left beside it.
    pub fn prepare(&self) -> Result<()> {
        let (mut lock, folder) = (self.lock.lock().expect("no holder panics"), &self.folder);
        let Some(parent) = folder.parent().filter(|_| lock.is_none()) else { return Ok(()) };
        fs::create_dir_all(parent).at(parent)?;
        // With this held, no other folder is between being made and being locked.
        let _turn = locked(parent).at(parent)?;
        for other in fs::read_dir(parent).at(parent)?.flatten() {
            let is_scratch = other.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
            if is_scratch
                && File::open(other.path().join("lock")).is_ok_and(|it| it.try_lock().is_ok())
            {
                _ = fs::remove_dir_all(other.path());
            }
        }
        *lock = Some(fs::create_dir(folder).and_then(|()| locked(folder)).at(folder)?);
        Ok(())
    }
}

fn locked(folder: &Path) -> std::io::Result<File> {
    let file = File::create(folder.join("lock"))?;
    file.lock().map(|()| file)
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
