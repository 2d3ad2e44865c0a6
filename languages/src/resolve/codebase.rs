//! All that a resolver may ask of an index.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use concord_model::{Categories, FileId, FileRange, Kind, Name, Result, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::decl::Symbols;
use crate::profile::Profile;

/// A narrow source of symbols and text. Its answers are cached, so a resolver may ask freely.
pub trait Codebase {
    /// What is known of a file without opening it.
    fn file(&self, id: FileId) -> SourceFile<'_>;

    /// What `tree` is called.
    fn tree_name(&self, tree: FileRange) -> &str;

    /// The files of `tree` whose paths start with `prefix`, in the order of those.
    fn files_under(&self, tree: FileRange, prefix: &str) -> FileRange;

    /// Whether there are any.
    fn has_path(&self, tree: FileRange, prefix: &str) -> bool {
        !self.files_under(tree, prefix).is_empty()
    }

    /// The files of `tree` with the last name of `path`, and maybe a few others.
    fn files_named_like(&self, tree: FileRange, path: &str) -> Vec<FileId>;

    /// What its language's `parse` gives for a file.
    fn parsed(&self, file: FileId) -> Result<Option<ParsedFile>>;

    /// Some `lines` of a file and maybe more around them, with the number of the first. The text
    /// starts outside comments and strings.
    fn text(&self, file: FileId, lines: RangeInclusive<u32>) -> Result<(u32, String)>;

    /// A file's symbols, with those that linking gave it.
    fn symbols(&self, file: FileId) -> Result<Symbols>;

    /// The files of `tree` that declare `name` in a scope called `owner`, in order.
    fn holders(&self, tree: FileRange, owner: &str, name: &str) -> Result<Vec<Holder>>;

    /// The files of all trees that declare `name`, each with the scope that it is in.
    fn namesakes(&self, name: &str) -> Result<Arc<[(Name, Holder)]>>;

    /// The names of the scopes, in all trees, in which a lookup may find `name`. Some may repeat.
    fn owners(&self, name: &str) -> Result<Vec<Name>>;

    /// A file and all that it includes, at any depth.
    fn closure(&self, file: FileId) -> Result<Arc<Closure>>;

    /// What includes what, among the files that share a tree and a language with `file`.
    fn includers(&self, file: FileId) -> Result<Arc<Includers>>;
}

/// What a language has made of a file's text for its own resolver.
#[derive(Clone)]
pub struct ParsedFile {
    pub content: Arc<dyn Any + Send + Sync>,
    /// About how much memory it takes.
    pub bytes: usize,
}

/// A file, as a resolver sees it.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    /// All the files of its tree.
    pub tree: FileRange,
    pub categories: Categories,
    /// Of its language.
    pub profile: &'static Profile,
}

impl<'a> SourceFile<'a> {
    /// The path up to and including its last slash.
    pub fn folder(self) -> &'a str {
        &self.path[..self.path.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// The names of the folders above it, outermost first.
    pub fn folders(self) -> impl Iterator<Item = &'a str> {
        self.folder().split_terminator('/')
    }

    /// Whether it is compiled by itself, so that no other file sees what it declares.
    pub fn is_translation_unit(self) -> bool {
        let extension = self.path.rsplit(['.', '/']).next().unwrap_or_default();
        self.profile.translation_units.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }
}

/// A file that declares some name.
#[derive(Clone, Copy)]
pub struct Holder {
    pub file: FileId,
    pub role: Role,
    pub kind: Kind,
}

/// A file and all that it includes, at any depth.
#[derive(Default)]
pub struct Closure {
    pub files: FxHashSet<FileId>,
    /// Those that open a namespace for their readers, nearest first.
    pub opening: Vec<FileId>,
}

/// For each file, those that include it.
pub type Includers = FxHashMap<FileId, Vec<FileId>>;
