//! The addresses of pages. Every path goes through here to be encoded.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::params::Params;

const PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@').remove(b'~');

#[derive(Clone, Default)]
pub struct Links {
    /// The prefix that the request came under, with no final slash.
    pub base: String,
}

impl Links {
    /// A page about one file or folder, such as `xref` or `raw`.
    pub fn to(&self, page: &str, tree: &str, path: &str) -> String {
        format!(
            "{}/{page}/{}/{}",
            self.base,
            utf8_percent_encode(tree, PATH),
            utf8_percent_encode(path, PATH)
        )
    }

    pub fn xref(&self, tree: &str, path: &str) -> String {
        self.to("xref", tree, path)
    }

    pub fn search(&self, params: &Params) -> String {
        format!("{}/search?{}", self.base, params.encode())
    }
}
