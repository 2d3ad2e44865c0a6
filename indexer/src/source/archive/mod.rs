//! Reads a release archive from start to end. Nothing is unpacked to disk.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use crate::limits;
use crate::paths::bytes_text;

/// How an archive is packed.
#[derive(Clone, Copy)]
pub enum Format {
    Tar,
    Gzip,
    Xz,
    Zstd,
    Zip,
}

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
    Skipped(String),
}

impl Format {
    /// The archive's name without its extension, and its format.
    pub fn of(path: &Path) -> Option<(String, Self)> {
        let name = bytes_text(path.file_name()?.as_encoded_bytes());
        let formats = [
            (".tar", Self::Tar),
            (".tar.gz", Self::Gzip),
            (".tgz", Self::Gzip),
            (".tar.xz", Self::Xz),
            (".tar.zst", Self::Zstd),
            (".zip", Self::Zip),
        ];
        let (extension, format) = formats
            .into_iter()
            .find(|(extension, _)| name.to_ascii_lowercase().ends_with(extension))?;
        Some((name[..name.len() - extension.len()].into(), format))
    }
}

/// Gives each member to `take`, until that returns false.
pub fn read(path: &Path, format: Format, take: &mut dyn FnMut(Member) -> bool) -> io::Result<()> {
    let file = File::open(path)?;
    let room = limits::ARCHIVE_LEAST_BYTES
        .max(file.metadata()?.len().saturating_mul(limits::ARCHIVE_GROWTH));
    let (mut reader, file) = (Reader { room, members: 0, take }, BufReader::new(file));
    match format {
        Format::Tar => reader.tar(file),
        Format::Gzip => reader.tar(flate2::bufread::MultiGzDecoder::new(file)),
        Format::Xz => reader.tar(lzma_rust2::XzReader::new(file, true)),
        Format::Zstd => reader.tar(zstd::Decoder::with_buffer(file)?),
        Format::Zip => reader.zip(file),
    }
}

struct Reader<'a> {
    room: u64,
    members: usize,
    take: &'a mut dyn FnMut(Member) -> bool,
}

/// `None` if it would lead out of the tree.
fn inside(path: &[u8]) -> Option<String> {
    let path = bytes_text(path);
    let steps: Vec<_> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    (!steps.is_empty() && !steps.contains(&"..") && !path.starts_with('/')).then(|| steps.join("/"))
}

impl Reader<'_> {
    fn count(&mut self, size: u64) -> io::Result<()> {
        self.members += 1;
        match self.room.checked_sub(size).filter(|_| self.members <= limits::ARCHIVE_MEMBERS) {
            Some(room) => {
                self.room = room;
                Ok(())
            }
            None => Err(io::Error::other(format!(
                "it unpacks to more than {} times its size, or {} files; unpack it, and index the folder",
                limits::ARCHIVE_GROWTH,
                limits::ARCHIVE_MEMBERS
            ))),
        }
    }

    fn content(member: impl Read, size: u64, wrap: fn(Vec<u8>) -> Content) -> io::Result<Content> {
        if size > limits::FILE_BYTES {
            return Ok(Content::Skipped(limits::too_large()));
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

    fn give(&mut self, path: &[u8], modified: i64, content: Content) -> bool {
        (self.take)(match inside(path) {
            Some(path) => Member { path, modified, content },
            None => Member {
                path: bytes_text(path),
                modified,
                content: Content::Skipped("its path leads out of the tree".into()),
            },
        })
    }

    fn tar(&mut self, stream: impl Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(stream.take(self.room.saturating_mul(2)));
        for member in archive.entries()? {
            let mut member = member?;
            let (kind, size, path) =
                (member.header().entry_type(), member.size(), member.path_bytes().into_owned());
            let (modified, target) = (
                member.header().mtime().unwrap_or(0) as i64,
                member.link_name_bytes().unwrap_or_default().into_owned(),
            );
            self.count(size)?;
            let content = match kind {
                _ if kind.is_dir() || kind.is_pax_global_extensions() => continue,
                tar::EntryType::Symlink => Content::Link(target),
                tar::EntryType::Link => Content::Same(inside(&target).unwrap_or_default()),
                tar::EntryType::Regular
                | tar::EntryType::Continuous
                | tar::EntryType::GNUSparse => Self::content(&mut member, size, Content::File)?,
                _ => Content::Skipped("it is a pipe, socket or device".into()),
            };
            if !self.give(&path, modified, content) {
                return Ok(());
            }
        }
        // The stream's own checksum comes after the archive's end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn zip(&mut self, file: BufReader<File>) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(file)?;
        for index in 0..archive.len() {
            let member = archive.by_index(index)?;
            let (size, path, is_link) =
                (member.size(), member.name_raw().to_vec(), member.is_symlink());
            let date = member.last_modified().and_then(|time| {
                jiff::civil::Date::new(time.year() as i16, time.month() as i8, time.day() as i8)
                    .ok()
            });
            let modified = date
                .and_then(|date| date.to_zoned(jiff::tz::TimeZone::UTC).ok())
                .map_or(0, |date| date.timestamp().as_second());
            self.count(size)?;
            if !member.is_dir()
                && !self.give(
                    &path,
                    modified,
                    Self::content(
                        member,
                        size,
                        if is_link { Content::Link } else { Content::File },
                    )?,
                )
            {
                break;
            }
        }
        Ok(())
    }
}
