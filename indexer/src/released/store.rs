//! An index as it is read, in the released shape: ids are plain numbers, and sets plain bitmaps.

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::Arc;

use concord_languages::{Language, included};
use concord_model as model;
use concord_model::{Categories, Include, Note, Result};
use concord_store::{self as store, Block, Fragment, Postings, SymbolTerm, Word};
use fixedbitset::FixedBitSet;
use jiff::Timestamp;

use super::analysis::{Analysis, Needs};
use super::origin::Origin;
use crate::git::Repository;
use crate::source::repository_of;

/// Numbers a distinct content. Numbers are dense and never reused.
pub type BlobId = u32;
/// Numbers a path within one [`Snapshot`], in order of tree and then of path.
pub type FileId = u32;
/// A bit for each [`BlobId`].
pub type BlobSet = FixedBitSet;
/// A bit for each [`FileId`].
pub type FileSet = FixedBitSet;

/// Gives methods that pass their arguments on, unchanged, to the same method of `$inner`.
macro_rules! forward {
    ($this:ident => $inner:expr; $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(pub fn $name(&$this, $($argument: $type),*) -> $result {
            $inner.$name($($argument),*)
        })*
    };
}

/// An index as one manifest describes it. It stays whole while later ones are written.
pub struct Snapshot {
    inner: Arc<store::Snapshot>,
    trees: Vec<Tree>,
    terms: Terms,
}

impl From<Arc<store::Snapshot>> for Snapshot {
    fn from(inner: Arc<store::Snapshot>) -> Self {
        let trees = inner.trees().iter().map(Tree::new).collect();
        Self { trees, terms: Terms(inner.clone()), inner }
    }
}

impl Snapshot {
    /// Opens the index in `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Arc::new(store::Snapshot::open(folder)?).into())
    }

    /// The index as it would be if it held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        Arc::new(self.inner.restricted(|tree| visible(self.wrapped(tree)))).into()
    }

    forward! { self => self.inner;
        fn is_current() -> Result<bool>;
        fn folder() -> &Path;
        fn generation() -> u64;
        fn file_count() -> usize;
    }

    /// Which blobs hold which words and symbols.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// Its trees, in the order of their names.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The tree called `name`.
    pub fn tree(&self, name: &str) -> Result<&Tree> {
        self.inner.tree(name).map(|tree| self.wrapped(tree))
    }

    /// The wrapper of one of its own trees.
    #[doc(hidden)]
    pub fn wrapped(&self, tree: &store::Tree) -> &Tree {
        &self.trees[self.inner.trees().element_offset(tree).expect("the tree is its own")]
    }

    /// Whether any file has the number `id`.
    pub fn has_file(&self, id: FileId) -> bool {
        (id as usize) < self.file_count()
    }

    /// The file with the number `id`, which must exist.
    pub fn file(&self, id: FileId) -> File<'_> {
        let inner = self.inner.file(model::FileId(id));
        File { id, tree: self.wrapped(inner.tree), path: inner.path, inner }
    }

    /// The content of `file`.
    pub fn blob_of(&self, file: FileId) -> BlobId {
        self.inner.blob_of(model::FileId(file)).0
    }

    /// An empty set, with room for all its files.
    pub fn no_files(&self) -> FileSet {
        self.inner.no_files().into_bits()
    }

    /// An empty set, with room for all its blobs.
    pub fn no_blobs(&self) -> BlobSet {
        self.inner.no_blobs().into_bits()
    }

    /// The files that have any of `categories`.
    pub fn files_with(&self, categories: Categories) -> FileSet {
        self.inner.files_with(categories).into_bits()
    }

    /// The files that hold `blob`, in order.
    pub fn copies(&self, blob: BlobId) -> impl Iterator<Item = FileId> {
        self.inner.copies(model::BlobId(blob)).map(|file| file.0)
    }

    /// The files that hold any of `blobs`.
    pub fn files_of(&self, blobs: &BlobSet) -> FileSet {
        self.inner.files_of(&blobs.clone().into()).into_bits()
    }

    /// The files whose symbols are those of `blob`.
    pub fn holders_of_symbols(&self, blob: BlobId) -> impl Iterator<Item = FileId> {
        self.inner.holders_of_symbols(model::BlobId(blob)).map(|file| file.0)
    }

    /// The files that linking gave the symbols of any of `blobs`.
    pub fn linked_files(&self, blobs: &BlobSet) -> impl Iterator<Item = FileId> {
        Vec::from_iter(self.inner.linked_files(&blobs.clone().into()))
            .into_iter()
            .map(|file| file.0)
    }

    /// The files whose symbols are those of any of `blobs`.
    pub fn files_by_symbols(&self, blobs: &BlobSet) -> FileSet {
        self.inner.files_by_symbols(&blobs.clone().into()).into_bits()
    }

    /// The other files with the same last name as `file`, in any tree.
    pub fn namesakes(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.inner.namesakes(model::FileId(file)).map(|file| file.0)
    }

    /// What is directly in `folder`, which is empty or ends with a slash.
    pub fn list<'a>(&'a self, tree: &'a Tree, folder: &str) -> Vec<ListEntry<'a>> {
        let entries = self.inner.list(&tree.inner, folder).into_iter().map(|entry| match entry {
            store::ListEntry::Folder { name, files } => {
                ListEntry::Folder { name, files: numbers(files) }
            }
            store::ListEntry::File(file) => ListEntry::File(self.file(file.id.0)),
        });
        entries.collect()
    }

    /// `None` if the tree came from no git repository, or that is gone.
    pub fn repository(&self, tree: &Tree) -> Option<Repository> {
        repository_of(&self.inner, &tree.inner)
    }

    /// Everything that was skipped or is incomplete in `tree`, gravest first.
    pub fn notes(&self, tree: &Tree) -> Result<Vec<Note>> {
        self.inner.notes(&tree.inner)
    }
}

fn numbers(files: model::FileRange) -> Range<FileId> {
    files.start.0..files.end.0
}

/// One source tree of an index.
pub struct Tree {
    pub name: String,
    pub indexed_at: Timestamp,
    pub origin: Origin,
    /// The size of all its files.
    pub bytes: u64,
    #[doc(hidden)]
    pub inner: store::Tree,
}

impl Tree {
    fn new(tree: &store::Tree) -> Self {
        let store::Tree { name, indexed_at, origin, bytes, .. } = tree.clone();
        Self { name, indexed_at, origin: origin.into(), bytes, inner: tree.clone() }
    }

    /// All its files.
    pub fn file_ids(&self) -> Range<FileId> {
        numbers(self.inner.file_ids())
    }

    /// The files whose paths start with `prefix`.
    pub fn files_starting_with(&self, prefix: &str) -> Range<FileId> {
        numbers(self.inner.files_starting_with(prefix))
    }

    /// The file at `path`.
    pub fn find(&self, path: &str) -> Option<FileId> {
        self.inner.find(path).map(|file| file.0)
    }
}

/// A path in a tree.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub id: FileId,
    pub tree: &'a Tree,
    pub path: &'a str,
    #[doc(hidden)]
    pub inner: store::File<'a>,
}

impl<'a> File<'a> {
    forward! { self => self.inner;
        fn name() -> &'a str;
        fn folder() -> &'a str;
        fn size() -> u64;
        fn symbol_count() -> u32;
        fn modified() -> Timestamp;
        fn is_binary() -> bool;
        fn digest() -> String;
        fn notes() -> Result<Vec<Note>>;
    }

    /// Whether it is a test, generated or vendored.
    pub fn traits(&self) -> Categories {
        self.inner.categories()
    }

    /// Its content.
    pub fn blob_id(&self) -> BlobId {
        self.inner.blob_id().0
    }

    /// Opens its content.
    pub fn open(&self) -> Result<Blob<'a>> {
        self.inner.open().map(Blob)
    }

    /// The blob that holds its symbols: its own, unless linking added to them.
    pub fn symbols_id(&self) -> BlobId {
        self.inner.symbols_id().0
    }

    /// Its symbols, with those that linking gave it.
    pub fn analysis(&self) -> Result<Analysis> {
        self.inner.analysis().map(Analysis::from)
    }

    /// The file that one of its includes means, if the tree has it.
    pub fn included(&self, include: &Include) -> Option<FileId> {
        let (tree, first) = (&self.tree.inner, self.tree.file_ids().start);
        Some(first + included(tree.listing(), (self.id - first) as usize, include)? as FileId)
    }

    /// The language that it was indexed as.
    pub fn language(&self) -> Language {
        Language::from_id(self.inner.language_id())
    }

    /// Where it points, if it is a symbolic link or a submodule.
    pub fn link_target(&self) -> Result<Option<String>> {
        let target = self.language().is_pointer().then(|| self.open()?.bytes()).transpose()?;
        Ok(target.map(|bytes| String::from_utf8_lossy(&bytes).into()))
    }
}

/// One row of a folder's listing.
pub enum ListEntry<'a> {
    Folder { name: &'a str, files: Range<FileId> },
    File(File<'a>),
}

/// A stored content, opened.
pub struct Blob<'a>(store::Blob<'a>);

impl<'a> Blob<'a> {
    forward! { self => self.0;
        fn blocks() -> &[Block<'a>];
        fn line_count() -> u32;
        fn text() -> Result<String>;
        fn text_around(wanted: RangeInclusive<u32>) -> Result<(u32, String)>;
        fn bytes() -> Result<Vec<u8>>;
    }

    /// What the content alone shows. [`File::analysis`] adds what linking found.
    pub fn analysis(&self) -> Result<Analysis> {
        self.0.analysis().map(Analysis::from)
    }

    /// Its includes and macros.
    pub fn needs(&self) -> Result<Needs> {
        self.0.needs().map(Needs::from)
    }
}

/// Which blobs hold which words and symbols.
pub struct Terms(Arc<store::Snapshot>);

impl Terms {
    /// Words longer than this many bytes are not indexed, and names are cut to it.
    pub const LONGEST_NAME: usize = store::Terms::LONGEST_NAME;

    /// The words that hold `fragment` and whose folded form is `wanted`. `None` if there are more
    /// than `limit`.
    pub fn words(
        &self,
        fragment: &Fragment,
        wanted: impl Fn(&str) -> bool,
        limit: usize,
    ) -> Result<Option<Vec<Word>>> {
        Ok(self
            .0
            .terms()
            .words(&[store::WordQuery { fragment, wanted: &wanted, limit }])?
            .remove(0))
    }

    /// The symbols named `name`. The empty name gives one term for each kind and role.
    pub fn symbols_named(&self, name: &str) -> Result<Vec<SymbolTerm>> {
        Ok(self.0.terms().symbols_named(&[name])?.remove(0))
    }

    forward! { self => self.0.terms();
        fn first_words(prefix: &str, most: usize) -> Result<Vec<Word>>;
        fn symbols_in(owner: &str, name: &str) -> Result<Vec<SymbolTerm>>;
        fn symbols_starting_with(prefix: &str, wanted: impl Fn(&str) -> bool) -> Result<Vec<SymbolTerm>>;
    }

    /// Calls `visit` on the blobs in which something derives from a class called `name`.
    pub fn for_each_deriving(&self, name: &str, mut visit: impl FnMut(BlobId)) -> Result<()> {
        self.0.terms().deriving(&[name])?[0].iter().for_each(|blob| visit(blob.0));
        Ok(())
    }

    /// Adds the blobs that have a word too long to index.
    pub fn add_overlong(&self, blobs: &mut BlobSet) -> Result<()> {
        let mut found = self.0.no_blobs();
        self.0.terms().add_overlong(&mut found)?;
        blobs.union_with(&found.into_bits());
        Ok(())
    }

    /// Adds the blobs of `postings`.
    pub fn add_blobs(&self, postings: &Postings, blobs: &mut BlobSet) -> Result<()> {
        self.for_each_blob(postings, |blob| blobs.insert(blob as usize))
    }

    /// Some of the blobs may no longer be in any tree.
    pub fn for_each_blob(&self, postings: &Postings, mut visit: impl FnMut(BlobId)) -> Result<()> {
        self.0.terms().for_each_blob([postings], |_, blob| visit(blob.0))
    }
}

/// What [`verify`] found.
pub struct Verdict {
    /// `None` if the damage keeps the index from being opened.
    pub snapshot: Option<Snapshot>,
    /// How many distinct contents its files have.
    pub blobs: usize,
    /// One line for each thing that is damaged.
    pub damage: Vec<String>,
    /// Files that a running or killed indexer wrote and no manifest names.
    pub leftovers: usize,
}

/// Reads all of the index in `folder`, to see that it is what was written.
pub fn verify(folder: &Path) -> Result<Verdict> {
    let store::Verdict { snapshot, contents: blobs, damage, leftovers, .. } =
        store::verify(folder)?;
    Ok(Verdict { snapshot: snapshot.map(|inner| Arc::new(inner).into()), blobs, damage, leftovers })
}
