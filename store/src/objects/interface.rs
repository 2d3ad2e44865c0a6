//! All that the store asks of the place that keeps its bytes.

use std::io;
use std::ops::Range;

use concord_model::{AtPath, Result};
use jiff::Timestamp;

/// How much of an object is read at once, where all of it is wanted.
const CHUNK_BYTES: usize = 1 << 18;

/// Named runs of bytes, as a folder or a bucket has them. A key is a path, such as `packs/7`.
///
/// An object is written once and never changed, unless it is written by [`Self::replace`].
pub trait Objects: Send + Sync {
    /// Starts an object. One that is never finished may leave something to list and delete.
    fn create(&self, key: &str) -> Result<Box<dyn NewObject>>;

    /// `None` if there is no such object.
    fn open(&self, key: &str) -> Result<Option<Box<dyn Object>>>;

    /// Hands all of an object to `take`, as it is stored and past any cache. False if there is none.
    fn read_all(&self, key: &str, take: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<bool> {
        let Some(object) = self.open(key)? else { return Ok(false) };
        let mut buffer = vec![0; CHUNK_BYTES];
        for offset in (0..object.size()).step_by(CHUNK_BYTES) {
            let chunk = &mut buffer[..(object.size() - offset).min(CHUNK_BYTES as u64) as usize];
            object.read_at(offset, chunk).at(key.as_ref())?;
            take(chunk)?;
        }
        Ok(true)
    }

    /// Says that these ranges of open objects will soon be read, so that they can be fetched at once.
    fn prefetch(&self, _ranges: &mut dyn Iterator<Item = (String, Range<u64>)>) -> Result<()> {
        Ok(())
    }

    /// The names directly under `key`, in order. The empty key is the top.
    fn list(&self, key: &str) -> Result<Vec<String>>;

    /// Deletes whatever is at or under `key`.
    fn delete(&self, key: &str) -> Result<()>;

    /// Writes `bytes` in one step, if `key` still holds what is `expected`, and says whether it did.
    /// The change lasts through a power cut, and so does all that was written before it.
    fn replace(&self, key: &str, expected: Option<&[u8]>, bytes: &[u8]) -> Result<bool>;

    /// When anything at or under `key` last changed. `None` if nothing is there.
    fn changed(&self, key: &str) -> Result<Option<Timestamp>>;

    /// Makes it look as if `key` had changed just now.
    fn touch(&self, key: &str) -> Result<()>;
}

/// An object that is being written.
pub trait NewObject: Send {
    /// Adds `bytes` at its end.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Makes it readable.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// An object, opened. It can still be read for a time after it is deleted.
pub trait Object: Send + Sync {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Fills `bytes` from `offset` on. Fails with `UnexpectedEof` if it ends before they are full.
    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()>;

    /// All of it.
    fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size() as usize];
        self.read_at(0, &mut bytes).map(|()| bytes)
    }
}

impl Object for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        io::Read::read_exact(&mut self.get(offset as usize..).unwrap_or_default(), bytes)
    }
}
