//! The addresses of pages. Every path goes through here to be encoded.

use concord_engine::{Change, Engine, Entity, File, FileChange, Location, Version};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::params::Params;

/// The characters that are percent-encoded in a path.
pub const PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'@').remove(b'~');

/// The start of a file's digest. In a link, it ties a place to the content that the page showed.
pub fn version(file: File) -> String {
    file.digest()[..8].into()
}

/// `/TREE/PATH@COMMIT` for a reader, with only the start of a whole hash.
pub fn short_version(version: &str) -> &str {
    let hash = version.rsplit_once('@').map_or("", |(_, commit)| commit);
    let is_whole = hash.len() >= 40 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_whole { &version[..version.len() - hash.len() + 10] } else { version }
}

/// Makes the addresses for one request.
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

    /// The source view of a file, or the listing of a folder.
    pub fn xref(&self, tree: &str, path: &str) -> String {
        self.to("xref", tree, path)
    }

    /// As [`Self::to`], at a commit or a tag.
    pub fn revision(&self, page: &str, tree: &str, path: &str, commit: &str) -> String {
        format!("{}?r={}", self.to(page, tree, path), utf8_percent_encode(commit, PATH))
    }

    /// The `page` about the name at `location`, for as long as its file has today's content.
    pub fn at(&self, page: &str, engine: &Engine, location: &Location) -> String {
        let Location { tree, path, place } = location;
        let version = engine.file(tree, path).map(version).unwrap_or_default();
        format!("{}?at={place}&v={version}", self.to(page, tree, path))
    }

    /// The page of a symbol.
    pub fn symbol(&self, entity: &Entity) -> String {
        self.symbol_in(&entity.location.tree, &entity.id)
    }

    /// The page of the symbol `id` in `tree`.
    pub fn symbol_in(&self, tree: &str, id: &str) -> String {
        let params = Params::default().with("tree", tree).with("id", id);
        format!("{}/symbol?{}", self.base, params.encode())
    }

    /// What changed between two trees in an `id` or at a `path`, as `key` says.
    pub fn changes(&self, [old, new]: [&str; 2], key: &str, value: &str) -> String {
        let params = Params::default().with("from", old).with("to", new).with(key, value);
        format!("{}/changes?{}", self.base, params.encode())
    }

    /// What changed in a version of a symbol, if its definition did.
    pub fn version_change(&self, version: &Version) -> Option<String> {
        let (earlier, entity) = (version.earlier?, version.entity.as_ref()?);
        let trees = [&earlier.name[..], &version.tree.name];
        (version.change == Change::Changed).then(|| self.changes(trees, "id", &entity.id))
    }

    /// The diff of a file between two trees, or the file itself if only one has it.
    pub fn file_change(&self, [old, new]: [&str; 2], change: &FileChange) -> String {
        match change.paths() {
            [Some(from), Some(to)] => {
                let (r1, r2) = (format!("/{old}/{from}"), format!("/{new}/{to}"));
                let params = Params::default().with("r1", r1).with("r2", r2);
                format!("{}?{}", self.to("diff", new, to), params.encode())
            }
            [Some(from), None] => self.xref(old, from),
            [None, to] => self.xref(new, to.unwrap_or_default()),
        }
    }

    /// The tree of a symbol's `callers` or `callees`.
    pub fn calls(&self, entity: &Entity, show: &str) -> String {
        let params = Params::default().with("tree", &entity.location.tree).with("id", &entity.id);
        format!("{}/calls?{}", self.base, params.with("show", show).encode())
    }

    /// The page of whatever `name` means in `tree`.
    pub fn symbol_named(&self, tree: &str, name: &str) -> String {
        format!(
            "{}/symbol?{}",
            self.base,
            Params::default().with("tree", tree).with("name", name).encode()
        )
    }

    /// The line of `location`, in the source view.
    pub fn line(&self, location: &Location) -> String {
        format!("{}#{}", self.xref(&location.tree, &location.path), location.place.line)
    }

    /// A page of results.
    pub fn search(&self, params: &Params) -> String {
        format!("{}/search?{}", self.base, params.encode())
    }
}
