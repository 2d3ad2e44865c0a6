//! Reads the members of a zip file. Each is packed apart, so an odd one costs only itself.

use std::fs::File;
use std::io::{self, BufReader};

use concord_model::NoteKind;
use encoding_rs::Encoding;
use zip::read::ZipFileEntry;
use zip::{SUPPORTED_COMPRESSION_METHODS, System, ZipArchive};

use super::member::{Content, Members};
use crate::limits;
use crate::paths::bytes_text;

/// Gives each member of `file` to `members`.
pub fn read(
    file: BufReader<File>,
    encoding: &'static Encoding,
    members: &mut Members,
) -> io::Result<()> {
    let mut archive = ZipArchive::new(file)?;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let (path, size, modified) = (path_of(&entry, encoding)?, entry.size(), date_of(&entry));
        let wrap = if entry.is_symlink() { Content::Link } else { Content::File };
        let obstacle = obstacle(&entry);
        members.count(if size > limits::FILE_BYTES { 0 } else { size })?;
        if path.ends_with('/') {
            continue;
        }
        let content = match obstacle {
            Some(cause) => Ok(Content::skipped(cause)),
            None => {
                let member = archive.by_index(index).map_err(io::Error::from);
                member.and_then(|member| Content::read(member, size, wrap))
            }
        };
        let damaged = |cause: io::Error| Content::Lacking(NoteKind::Unreadable, cause.to_string());
        if !members.give(path, modified, content.unwrap_or_else(damaged)) {
            break;
        }
    }
    Ok(())
}

/// Why a sound member cannot be read, if it cannot.
fn obstacle(entry: &ZipFileEntry) -> Option<String> {
    let method = entry.compression();
    if entry.encrypted() {
        Some("it is encrypted".into())
    } else if !SUPPORTED_COMPRESSION_METHODS.contains(&method) {
        Some(format!("its method of compression, {method}, is not built in"))
    } else {
        None
    }
}

/// Windows writes a name in its code page, and some of its programs part folders by backslashes.
fn path_of(entry: &ZipFileEntry, encoding: &'static Encoding) -> io::Result<String> {
    let bytes = entry.name_raw();
    if entry.system() == System::Unix {
        return Ok(bytes_text(bytes));
    }
    // Only in East Asia is that page also the encoding of text. The format's own default is CP437.
    let is_east_asian =
        !encoding.is_single_byte() && encoding.output_encoding() != encoding_rs::UTF_8;
    let name = if is_east_asian && str::from_utf8(bytes).is_err() {
        encoding.decode_without_bom_handling(bytes).0
    } else {
        entry.name()?
    };
    Ok(name.replace('\\', "/"))
}

/// In seconds since 1970. A zip has no time zone, so only the day is kept.
fn date_of(entry: &ZipFileEntry) -> i64 {
    let date = entry.last_modified().and_then(|time| {
        jiff::civil::Date::new(time.year() as i16, time.month() as i8, time.day() as i8).ok()
    });
    date.and_then(|date| date.to_zoned(jiff::tz::TimeZone::UTC).ok())
        .map_or(0, |date| date.timestamp().as_second())
}
