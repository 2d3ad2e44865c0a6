//! Reads a file, and tells when there is no need to.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};

use encoding_rs::Encoding;
use jiff::Timestamp;

use super::walk::Found;
use crate::limits;

/// What the file system says of a file.
pub struct Status {
    pub size: u64,
    /// Seconds since 1970.
    pub modified: i64,
    /// Equal stamps mean equal content, read in the same way.
    pub stamp: Option<u128>,
}

impl Found {
    /// Asks the file system. The stamp also depends on `encoding`, since the text does.
    pub fn status(&self, encoding: &'static Encoding) -> io::Result<Status> {
        let metadata = fs::symlink_metadata(&self.location)?;
        let modified = metadata.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        let modified = modified.unwrap_or_default().as_second();
        Ok(Status { size: metadata.len(), modified, stamp: stamp(&metadata, encoding) })
    }

    /// A link's content is its target. One byte past the size limit is read at most.
    pub fn read(&self, status: &Status) -> io::Result<Vec<u8>> {
        if self.is_link {
            return Ok(fs::read_link(&self.location)?.into_os_string().into_encoded_bytes());
        }
        let mut bytes = Vec::with_capacity(status.size as usize + 1);
        File::open(&self.location)?.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The time of the last status change cannot be set back, unlike that of the last modification.
#[cfg(unix)]
fn stamp(metadata: &Metadata, encoding: &'static Encoding) -> Option<u128> {
    use std::os::unix::fs::MetadataExt;

    // A second edit within one tick of a coarse clock would leave the same time.
    const SETTLING_SECONDS: i64 = 2;
    if Timestamp::now().as_second() - metadata.ctime() <= SETTLING_SECONDS {
        return None;
    }
    let mut hasher = blake3::Hasher::new();
    let times = [metadata.ctime(), metadata.ctime_nsec(), metadata.mtime(), metadata.mtime_nsec()];
    for number in times.map(i64::cast_unsigned).into_iter().chain([metadata.ino(), metadata.len()])
    {
        hasher.update(&number.to_le_bytes());
    }
    let digest = hasher.update(encoding.name().as_bytes()).finalize();
    digest.as_bytes().first_chunk().copied().map(u64::from_le_bytes).map(u128::from)
}

#[cfg(not(unix))]
fn stamp(_: &Metadata, _: &'static Encoding) -> Option<u128> {
    None
}
