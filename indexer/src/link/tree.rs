//! A tree that is being indexed, as the languages' linkers read it.

use concord_languages::link::Contents;
use concord_languages::{Language, Profile};
use concord_model::{Analysis, Listing, Needs, Result};
use concord_store::{Blob, BlobKey, Blobs, Catalog};

/// A catalog, with the blobs that it names.
pub struct StoredTree<'a> {
    pub catalog: &'a Catalog,
    pub blobs: &'a Blobs,
    /// See [`Contents::rules`].
    pub rules: &'a str,
}

impl StoredTree<'_> {
    /// The key of a file's own content.
    pub fn key(&self, file: usize) -> BlobKey {
        self.blobs.facts(self.catalog.entries[file].blob).key
    }

    fn blob(&self, file: usize) -> Result<Blob<'_>> {
        self.blobs.get(self.catalog.entries[file].blob)
    }
}

impl Contents for StoredTree<'_> {
    fn listing(&self) -> &dyn Listing {
        self.catalog
    }

    fn profile(&self, file: usize) -> &'static Profile {
        Language::from_id(self.key(file).language).profile()
    }

    fn digest(&self, file: usize) -> [u8; 20] {
        self.key(file).digest
    }

    fn text(&self, file: usize) -> Result<String> {
        self.blob(file)?.text()
    }

    fn analysis(&self, file: usize) -> Result<Analysis> {
        self.blob(file)?.analysis()
    }

    fn needs(&self, file: usize) -> Result<Needs> {
        self.blob(file)?.needs()
    }

    fn rules(&self) -> &str {
        self.rules
    }
}
