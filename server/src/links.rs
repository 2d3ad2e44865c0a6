//! The addresses of pages. Every path goes through here to be encoded.

use concord_indexer::File;
use concord_search::xref::{Decl, Entity, Site};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::params::Params;

pub const PATH: &AsciiSet =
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

    /// What a click on the name of `decl`, which is in `file`, leads to.
    pub fn page_of(&self, file: File, decl: &Decl) -> String {
        format!("{}?at={}.{}", self.xref(&file.tree.name, file.path), decl.line, decl.column)
    }

    pub fn callers(&self, file: File, function: &Decl) -> String {
        format!(
            "{}?at={}.{}",
            self.to("callers", &file.tree.name, file.path),
            function.line,
            function.column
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

    pub fn search(&self, params: &Params) -> String {
        format!("{}/search?{}", self.base, params.encode())
    }
}
