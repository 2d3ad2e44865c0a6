//! All that the store asks of the place that keeps its bytes.

use std::io;

use concord_model::Result;
use jiff::Timestamp;

/// Named runs of bytes, as a folder or a bucket has them. A key is a path, such as `packs/7`.
///
/// An object is written once and never changed, unless it is written by [`Self::replace`].
pub trait Objects: Send + Sync {
    /// Starts an object. One that is never finished may leave something to list and delete.
    fn create(&self, key: &str) -> Result<Box<dyn NewObject>>;

    /// `None` if there is no such object.
    fn open(&self, key: &str) -> Result<Option<Box<dyn Object>>>;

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
}
