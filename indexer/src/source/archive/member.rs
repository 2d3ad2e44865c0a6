//! An archive's members, whatever its format: their paths, their contents and the limits on them.

use std::io::{self, Read};

use concord_model::NoteKind;

use crate::limits;

/// How an AppleDouble file starts, in which macOS packs another file's attributes.
const APPLE_DOUBLE: &[u8] = b"\x00\x05\x16\x07";

/// One entry of an archive that is no folder.
pub struct Member {
    pub path: String,
    /// Seconds since 1970.
    pub modified: i64,
    pub content: Content,
}

/// What a member holds.
pub enum Content {
    File(Vec<u8>),
    Link(Vec<u8>),
    /// A hard link to an earlier member.
    Same(String),
    /// Why it is left out.
    Lacking(NoteKind, String),
}

impl Content {
    /// That of a member which is sound, but is not indexed.
    pub(super) fn skipped(cause: impl ToString) -> Self {
        Self::Lacking(NoteKind::Skipped, cause.to_string())
    }

    /// Reads a member that says it has `size` bytes.
    pub(super) fn read(
        member: impl Read,
        size: u64,
        wrap: fn(Vec<u8>) -> Self,
    ) -> io::Result<Self> {
        if size > limits::FILE_BYTES {
            return Ok(Self::skipped(limits::too_large()));
        }
        let mut bytes = Vec::new();
        // Reading past the stated size lets a zip check its CRC.
        member.take(size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 == size {
            Ok(wrap(bytes))
        } else {
            Err(io::Error::other("a member is not of its stated size"))
        }
    }
}

/// `path` in its plain form. `None` if it would lead out of the tree.
pub fn inside(path: &str) -> Option<String> {
    let steps: Vec<_> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    (!steps.is_empty() && !steps.contains(&"..") && !path.starts_with('/')).then(|| steps.join("/"))
}

/// Whether macOS put the member there for itself, beside the files that were packed.
fn is_from_macos(path: &str, content: &Content) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_double = matches!(content, Content::File(bytes) if bytes.starts_with(APPLE_DOUBLE));
    name == ".DS_Store" || path.starts_with("__MACOSX/") || (name.starts_with("._") && is_double)
}

/// Passes an archive's members on, as long as it keeps within the limits.
pub struct Members<'a> {
    /// How many more bytes may be unpacked.
    pub room: u64,
    count: usize,
    take: &'a mut dyn FnMut(Member) -> bool,
}

impl<'a> Members<'a> {
    /// For an archive of `size` bytes.
    pub fn new(size: u64, take: &'a mut dyn FnMut(Member) -> bool) -> Self {
        let room = limits::ARCHIVE_LEAST_BYTES.max(size.saturating_mul(limits::ARCHIVE_GROWTH));
        Self { room, count: 0, take }
    }

    /// Counts one member, for which `size` bytes must be unpacked.
    pub fn count(&mut self, size: u64) -> io::Result<()> {
        self.count += 1;
        let room = self.room.checked_sub(size).filter(|_| self.count <= limits::ARCHIVE_MEMBERS);
        self.room = room.ok_or_else(|| {
            io::Error::other(format!(
                "it unpacks to more than {} times its size, or {} files; unpack it, and index the folder",
                limits::ARCHIVE_GROWTH,
                limits::ARCHIVE_MEMBERS
            ))
        })?;
        Ok(())
    }

    /// Returns whether more are wanted.
    pub fn give(&mut self, path: String, modified: i64, content: Content) -> bool {
        let (path, content) = match inside(&path) {
            Some(path) if is_from_macos(&path, &content) => return true,
            Some(path) => (path, content),
            None => (path, Content::skipped("its path leads out of the tree")),
        };
        (self.take)(Member { path, modified, content })
    }
}
