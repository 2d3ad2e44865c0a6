//! All that the store asks of a search engine. Each call to read may cost one round trip.

use std::any::Any;
use std::sync::Arc;

use concord_model::{BlobId, BlobSet, Result};

use super::keys::{Document, Field, name_of};
use crate::layout::PartId;

/// Keeps documents in parts. A part is a set of blobs that never changes.
///
/// Whatever it keeps of a part among the index's objects goes at that part's key, where the store
/// verifies, copies and deletes it.
pub trait TermStore: Send + Sync {
    /// Starts the part `id`. It can be searched only once it has been through [`Self::merge`].
    fn create(&self, id: PartId) -> Result<Box<dyn TermWriter>>;

    /// Makes the part `id` from the blobs of `parts` that are `used`. Those parts stay as they are.
    fn merge(&self, parts: &[PartId], used: &BlobSet, id: PartId) -> Result<()>;

    /// Opens `parts`, to search them as one.
    fn open(&self, parts: &[PartId]) -> Result<Arc<dyn TermReader>>;
}

/// A part that is being written.
pub trait TermWriter: Send {
    /// Adds the document of a blob that no other part has.
    fn add(&mut self, document: &Document) -> Result<()>;

    /// How many bytes it holds until it is finished.
    fn memory(&self) -> usize;

    /// Writes out all that it holds.
    fn finish(self: Box<Self>) -> Result<PartId>;
}

/// Some parts, opened.
///
/// If `visible` is given, no other blob is listed or counted, and a term that only others have is
/// absent. `visit` is first told which of the batch it is called for.
pub trait TermReader: Send + Sync {
    /// Each part, with its blobs.
    fn parts(&self) -> Vec<(PartId, &[BlobId])>;

    /// Visits the key and the postings of each term that a lookup asks for. A key may come once for
    /// each part. Says of each lookup whether it was answered, and not given up.
    fn find(
        &self,
        lookups: &[Lookup],
        visible: Option<&BlobSet>,
        visit: &mut VisitTerm,
    ) -> Result<Vec<bool>>;

    /// Visits the blobs of each of `lists`, which this reader gave, some at a time.
    fn read(
        &self,
        lists: &[&Postings],
        visible: Option<&BlobSet>,
        visit: &mut dyn FnMut(usize, &[BlobId]),
    ) -> Result<()>;

    /// Fails if it could not answer now.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// Takes a lookup's number in its batch, and one term's key and postings.
pub type VisitTerm<'a> = dyn FnMut(usize, &[u8], Postings) + 'a;

/// Asks for some of the terms of one field.
pub struct Lookup<'a> {
    pub field: Field,
    pub keys: Keys<'a>,
    /// Tests a term's name. Those that fail do not count towards the limit.
    pub wanted: &'a dyn Fn(&str) -> bool,
    pub limit: Limit,
}

impl<'a> Lookup<'a> {
    /// Asks for all the terms that `keys` describes.
    pub fn all(field: Field, keys: Keys<'a>) -> Self {
        Self { field, keys, wanted: &|_| true, limit: Limit::None }
    }
}

/// What the keys of the terms must be.
#[derive(Debug)]
pub enum Keys<'a> {
    Exactly(Vec<u8>),
    StartingWith(String),
    /// Only words can be asked for by a piece of their name, and never for the first few.
    NameHolding(&'a str),
    NameEndingWith(&'a str),
}

impl Keys<'_> {
    /// Whether `key` is one of them.
    pub fn fit(&self, key: &[u8]) -> bool {
        let name = || name_of(key).filter(|name| !name.is_empty());
        match self {
            Self::Exactly(exact) => key == exact,
            Self::StartingWith(start) => key.starts_with(start.as_bytes()),
            Self::NameHolding(text) => name().is_some_and(|name| name.contains(text)),
            Self::NameEndingWith(text) => name().is_some_and(|name| name.ends_with(text)),
        }
    }
}

/// How many terms are worth their cost.
#[derive(Clone, Copy)]
pub enum Limit {
    None,
    /// At least this many of the first, in the order of their keys.
    First(usize),
    /// The lookup is given up if more names fit, and may be if more terms do, or if too many would
    /// have to be fetched to tell.
    GiveUpPast(usize),
}

/// A list of blobs that has not been read yet.
pub struct Postings {
    blob_count: usize,
    /// Where its reader finds it.
    address: Box<dyn Any + Send + Sync>,
}

impl Postings {
    /// A list that its reader finds again by `address`.
    pub(crate) fn new(blob_count: usize, address: impl Any + Send + Sync) -> Self {
        Self { blob_count, address: Box::new(address) }
    }

    /// What its reader made it with.
    pub(crate) fn address<T: Any>(&self) -> &T {
        self.address_if().expect("a reader reads only its own lists")
    }

    /// The same, where it may be another reader's.
    pub(crate) fn address_if<T: Any>(&self) -> Option<&T> {
        self.address.downcast_ref()
    }

    /// How many blobs it lists.
    pub fn blob_count(&self) -> usize {
        self.blob_count
    }
}
