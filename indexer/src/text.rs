//! Turns a file's bytes into text.

use std::borrow::Cow;

use encoding_rs::Encoding;
use memchr::memchr;

/// As in git, a NUL this early marks a file as binary.
const BINARY_PROBE_BYTES: usize = 8000;

/// A file's text, and whether decoding it lost anything.
pub(crate) struct Decoded<'a> {
    /// Every line ends in LF, whatever the file had.
    pub text: Cow<'a, str>,
    pub replaced_bytes: bool,
}

/// The text of a file, or `None` if it is binary.
pub(crate) fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Option<Decoded<'a>> {
    let (mut text, _, replaced_bytes) = encoding.decode(bytes);
    if memchr(0, &text.as_bytes()[..text.len().min(BINARY_PROBE_BYTES)]).is_some() {
        return None;
    }
    if text.contains('\r') {
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        text = text.replace(line_end, "\n").into();
    }
    Some(Decoded { text, replaced_bytes })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(bytes: &[u8]) -> Option<String> {
        decode(bytes, encoding_rs::UTF_8).map(|decoded| decoded.text.into_owned())
    }

    #[test]
    fn line_ends_become_lf() {
        assert_eq!(text_of(b"a\r\nb\r\n").unwrap(), "a\nb\n");
        assert_eq!(text_of(b"a\rb\r").unwrap(), "a\nb\n");
        assert_eq!(text_of(b"a\rb\nc").unwrap(), "a\rb\nc");
    }

    #[test]
    fn a_nul_byte_means_binary_except_in_utf16() {
        assert_eq!(text_of(b"a\0b\0"), None);
        assert_eq!(text_of(b"\xff\xfea\0b\0").unwrap(), "ab");
    }
}
