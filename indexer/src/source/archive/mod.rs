//! Reads a release archive from start to end. Nothing is unpacked to disk.

mod compression;
mod member;
mod tar;
#[cfg(test)]
mod tests;
mod zip;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use encoding_rs::Encoding;

use crate::paths::bytes_text;
use compression::{Compression, Decompressed};
use member::Members;
pub use member::{Content, Member, inside};

/// Where a tar file's first header says `ustar`.
const TAR_MAGIC_OFFSET: usize = 257;

/// What an archive's name says that it is.
#[derive(Clone, Copy)]
pub enum Format {
    Tar,
    Zip,
}

impl Format {
    /// The archive's name without its extension, and its format.
    pub fn of(path: &Path) -> Option<(String, Self)> {
        const TARS: [&str; 10] = [
            ".tar", ".tar.bz2", ".tar.gz", ".tar.xz", ".tar.zst", ".tbz", ".tbz2", ".tgz", ".txz",
            ".tzst",
        ];
        let name = bytes_text(path.file_name()?.as_encoded_bytes());
        let tars = TARS.into_iter().map(|extension| (extension, Self::Tar));
        let (extension, format) = tars
            .chain([(".zip", Self::Zip)])
            .find(|(extension, _)| name.to_ascii_lowercase().ends_with(extension))?;
        Some((name[..name.len() - extension.len()].into(), format))
    }
}

/// Gives each member to `take`, until that returns false. `encoding` is that of the tree's text.
///
/// The first bytes count for more than the name: a browser may undo the compression of a
/// download, and `tar -cf x.zip` writes a tar file.
pub fn read(
    path: &Path,
    format: Format,
    encoding: &'static Encoding,
    take: &mut dyn FnMut(Member) -> bool,
) -> io::Result<()> {
    let file = File::open(path)?;
    let (mut members, mut file) =
        (Members::new(file.metadata()?.len(), take), BufReader::new(file));
    let start = file.fill_buf()?;
    let is_tar = start.get(TAR_MAGIC_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar"));
    match (Compression::of(start), format) {
        _ if start.starts_with(b"PK\x03\x04") => zip::read(file, encoding, &mut members),
        _ if is_tar => tar::read(file, &mut members),
        (Some(compression), _) => tar::read(Decompressed::new(file, compression)?, &mut members),
        (None, Format::Tar) => tar::read(file, &mut members),
        (None, Format::Zip) => zip::read(file, encoding, &mut members),
    }
}
