//! Reads the members of a tar file.

use std::io::{self, Read};

use tar::{Archive, Entry, EntryType};

use super::member::{Content, Members, inside};
use crate::limits;
use crate::paths::bytes_text;

/// Gives each member of `stream` to `members`.
pub fn read(stream: impl Read, members: &mut Members) -> io::Result<()> {
    let mut archive = Archive::new(stream.take(members.room.saturating_mul(2)));
    for member in archive.entries()? {
        let mut member = member?;
        let (kind, size) = (member.header().entry_type(), member.size());
        // The holes of a file that is skipped are never unpacked.
        let has_idle_holes = kind.is_gnu_sparse() && size > limits::FILE_BYTES;
        members.count(if has_idle_holes { member.header().entry_size()? } else { size })?;
        let path = bytes_text(&member.path_bytes());
        // GNU tar's `D` is a folder of an incremental backup, and its `V` is the archive's label.
        let is_folder = kind.is_dir() || kind.as_byte() == b'D' || path.ends_with('/');
        if is_folder || kind.is_pax_global_extensions() || kind.as_byte() == b'V' {
            continue;
        }
        let modified = member.header().mtime().unwrap_or(0) as i64;
        let target = member.link_name_bytes().unwrap_or_default().into_owned();
        let sparse_path = pax_sparse_path(&mut member)?;
        let content = match kind {
            _ if sparse_path.is_some() => Content::skipped("it is a sparse file"),
            EntryType::Symlink => Content::Link(target),
            EntryType::Link => Content::Same(inside(&bytes_text(&target)).unwrap_or_default()),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                Content::read(&mut member, size, Content::File)?
            }
            EntryType::Block | EntryType::Char | EntryType::Fifo => {
                Content::skipped("it is a pipe, socket or device")
            }
            _ => Content::skipped(format!("its type, {:?}, is unknown", kind.as_byte() as char)),
        };
        if !members.give(sparse_path.unwrap_or(path), modified, content) {
            return Ok(());
        }
    }
    // The stream's own checksum comes after the archive's end.
    io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
}

/// The true path of a file with holes in the pax format, whose header has a made-up one.
fn pax_sparse_path(member: &mut Entry<impl Read>) -> io::Result<Option<String>> {
    let (own_path, mut path) = (bytes_text(&member.path_bytes()), None);
    for record in member.pax_extensions()?.into_iter().flatten().flatten() {
        match record.key_bytes().strip_prefix(b"GNU.sparse.") {
            Some(b"name") => return Ok(Some(bytes_text(record.value_bytes()))),
            Some(_) => path = Some(own_path.clone()),
            None => {}
        }
    }
    Ok(path)
}
