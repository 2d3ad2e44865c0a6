//! The addresses of pages. Every path goes through here to be encoded.

use concord_search::xref::{Entity, Site};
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

    pub fn revision(&self, page: &str, tree: &str, path: &str, commit: &str) -> String {
        format!("{}?r={commit}", self.to(page, tree, path))
    }

    /// A diff of two files, each written as `/TREE/PATH` with an optional `@COMMIT`.
    pub fn diff(&self, tree: &str, path: &str, old: &str, new: &str) -> String {
        format!(
            "{}?{}",
            self.to("diff", tree, path),
            Params::default().with("r1", old).with("r2", new).encode()
        )
    }

    pub fn symbol(&self, tree: &str, entity: &Entity) -> String {
        format!(
            "{}/symbol?{}",
            self.base,
            Params::default().with("tree", tree).with("id", &entity.id).encode()
        )
    }

    pub fn symbol_named(&self, tree: &str, name: &str) -> String {
        format!(
            "{}/symbol?{}",
            self.base,
            Params::default().with("tree", tree).with("name", name).encode()
        )
    }

    pub fn site(&self, site: &Site) -> String {
        format!("{}#{}", self.xref(&site.tree, &site.path), site.line)
    }

    /// What a click on the name at `site` leads to.
    pub fn jump(&self, site: &Site) -> String {
        format!("{}?at={}.{}", self.xref(&site.tree, &site.path), site.line, site.column)
    }

    pub fn search(&self, params: &Params) -> String {
        format!("{}/search?{}", self.base, params.encode())
    }
}
