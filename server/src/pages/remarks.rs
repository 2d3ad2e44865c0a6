//! Says what changed in a file that its lines do not show.

use bytesize::ByteSize;
use concord_engine::git::OldFile;

/// One version of a file.
pub struct Version {
    pub path: String,
    pub bytes: Vec<u8>,
    /// Each of its lines ends in LF. `None` if it is binary.
    pub text: Option<String>,
}

impl From<OldFile> for Version {
    fn from(file: OldFile) -> Self {
        Self { path: file.at.path, bytes: file.bytes, text: file.text }
    }
}

impl Version {
    fn size(&self) -> String {
        ByteSize(self.bytes.len() as u64).display().si().to_string()
    }

    /// `None` if it has no line that ends.
    fn line_ends(&self) -> Option<&'static str> {
        let (mut has_lf, mut has_crlf, mut last) = (false, false, 0);
        // In UTF-16, a zero stands between the two.
        for &byte in self.bytes.iter().filter(|&&byte| byte != 0) {
            if byte == b'\n' {
                *(if last == b'\r' { &mut has_crlf } else { &mut has_lf }) = true;
            }
            last = byte;
        }
        match (has_lf, has_crlf) {
            (true, true) => Some("a mix of LF and CRLF"),
            (true, false) => Some("LF"),
            (false, true) => Some("CRLF"),
            (false, false) => self.bytes.contains(&b'\r').then_some("CR"),
        }
    }
}

/// That the file `old` is now called `new`, if the two differ.
pub fn on_rename(old: &Version, new: &Version) -> Option<String> {
    (old.path != new.path).then(|| format!("Renamed from {} to {}.", old.path, new.path))
}

/// What else differs between two contents, other than their lines. An added file has no `old`.
pub fn on_content(old: Option<&Version>, new: Option<&Version>) -> Option<String> {
    let (old, new) = match (old, new) {
        (Some(old), Some(new)) => (old, new),
        (None, Some(only)) | (Some(only), None) if only.text.is_none() => {
            let change = if old.is_none() { "added" } else { "deleted" };
            return Some(format!("A binary file of {} was {change}.", only.size()));
        }
        _ => return None,
    };
    let (is_same, sizes) = (old.bytes == new.bytes, format!("{} to {}", old.size(), new.size()));
    Some(match (&old.text, &new.text) {
        (None, None) if is_same => "The file is binary, and its bytes are the same.".into(),
        (None, None) => format!("The file is binary, and it changed, from {sizes}."),
        (None, _) => format!("The file changed from binary to text, and from {sizes}."),
        (_, None) => format!("The file changed from text to binary, and from {sizes}."),
        _ => match (old.line_ends(), new.line_ends()) {
            (Some(old), Some(new)) if old != new => {
                format!("The line ends changed from {old} to {new}.")
            }
            _ if is_same || old.text != new.text => return None,
            _ => "The encoding changed, or the ends of some lines.".into(),
        },
    })
}
