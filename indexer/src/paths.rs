//! File names as text, whatever bytes they hold.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;

/// A file name as text. Bytes that are not UTF-8 become `\xNN`, so distinct names stay distinct.
pub fn path_text(name: &OsStr) -> String {
    bytes_text(name.as_encoded_bytes())
}

/// As [`path_text`], for a name from git or from an archive.
pub fn bytes_text(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
    }
    text
}

/// The name that [`bytes_text`] gives `text` for.
#[cfg(unix)]
pub fn text_path(text: &str) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;

    let mut pieces = text.split("\\x");
    let mut name = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte @ 0x80..) => name.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            _ => name.extend([b"\\x", piece.as_bytes()].concat()),
        }
    }
    // Bytes that make a character were never escaped, so the backslashes are the name's own.
    if bytes_text(&name) == text { OsStr::from_bytes(&name).into() } else { text.into() }
}

/// The name that [`bytes_text`] gives `text` for, where names are not bytes.
#[cfg(not(unix))]
pub fn text_path(text: &str) -> PathBuf {
    text.into()
}
