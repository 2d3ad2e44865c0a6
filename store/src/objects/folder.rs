//! Objects as the files of a local folder.
//!
//! They are read and not mapped: a file that is cut short under a server then gives an error and no
//! signal, and what was read once does not stay in the process's memory.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::SystemTime;

use concord_model::{AtPath, Error, Result};
use itertools::Itertools;
use jiff::Timestamp;
use positioned_io::ReadAt;

use super::disk::{self, NewFile};
use super::interface::{NewObject, Object, Objects};

/// The files that a folder has for its own use. They are no objects.
const LOCK: &str = "lock";
const NEXT: &str = "manifest.next";

/// The folder at this path. Whoever changes it must hold its [lock](Self::lock).
pub struct Folder(pub PathBuf);

impl Folder {
    /// Keeps other writers out while the file is open. Makes the folder if there is none.
    pub fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.0).at(&self.0)?;
        let path = self.0.join(LOCK);
        let file = File::create(&path).at(&path)?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(Error::Locked(self.0.clone())),
            Err(TryLockError::Error(cause)) => Err(cause).at(&path),
        }
    }
}

impl Objects for Folder {
    fn create(&self, key: &str) -> Result<Box<dyn NewObject>> {
        let path = self.0.join(key);
        disk::create_folder(path.parent().unwrap_or(&self.0))?;
        Ok(Box::new(NewFile::create(&path)?))
    }

    fn open(&self, key: &str) -> Result<Option<Box<dyn Object>>> {
        let path = self.0.join(key);
        let Some(file) = if_present(File::open(&path)).at(&path)? else { return Ok(None) };
        let status = file.metadata().at(&path)?;
        Ok(if status.is_dir() {
            None
        } else {
            Some(Box::new(OpenFile { file, size: status.len() }))
        })
    }

    fn list(&self, key: &str) -> Result<Vec<String>> {
        let path = self.0.join(key);
        let entries = if_present(fs::read_dir(&path)).at(&path)?.into_iter().flatten();
        let names = entries.map_ok(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.collect::<io::Result<_>>().at(&path)?;
        names.retain(|name| !key.is_empty() || (name != LOCK && name != NEXT));
        names.sort();
        Ok(names)
    }

    fn delete(&self, key: &str) -> Result<()> {
        let path = self.0.join(key);
        if_present(path.symlink_metadata()).at(&path)?.map_or(Ok(()), |_| disk::delete(&path))
    }

    fn replace(&self, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool> {
        let (path, next) = (self.0.join(key), self.0.join(NEXT));
        if if_present(fs::read(&path)).at(&path)?.as_deref() != expected {
            return Ok(false);
        }
        // This is for new subfolders, and for a run that was killed between its rename and its sync.
        disk::sync_folder(&self.0)?;
        disk::write_synced(&next, bytes)?;
        disk::rename(&next, &path)?;
        disk::sync_folder(&self.0)?;
        Ok(true)
    }

    fn changed(&self, key: &str) -> Result<Option<Timestamp>> {
        let path = self.0.join(key);
        let Some(status) = if_present(path.metadata()).at(&path)? else { return Ok(None) };
        let mut latest = Some(change_time(&status));
        if status.is_dir() {
            for name in self.list(key)? {
                latest = latest.max(self.changed(&format!("{key}/{name}"))?);
            }
        }
        Ok(latest)
    }

    fn touch(&self, key: &str) -> Result<()> {
        let path = self.0.join(key);
        File::open(&path).and_then(|file| file.set_modified(SystemTime::now())).at(&path)
    }
}

fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Unlike the time of modification, this one cannot be set back.
#[cfg(unix)]
fn change_time(status: &Metadata) -> Timestamp {
    use std::os::unix::fs::MetadataExt;
    Timestamp::new(status.ctime(), status.ctime_nsec() as i32).unwrap_or_default()
}

#[cfg(not(unix))]
fn change_time(status: &Metadata) -> Timestamp {
    status.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default()
}

impl NewObject for NewFile {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        NewFile::write(self, bytes)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let mut folder = self.path.clone();
        folder.pop();
        NewFile::finish(*self)?;
        disk::sync_folder(&folder)
    }
}

struct OpenFile {
    file: File,
    size: u64,
}

impl Object for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.file.read_exact_at(offset, bytes)
    }
}
