//! File names as text, whatever bytes they hold.

use std::ffi::OsStr;
use std::fmt::Write;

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
