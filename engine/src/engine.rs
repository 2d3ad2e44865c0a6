use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use concord_model::BlobId;
use concord_store::{File, Snapshot, Tree};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::error::{Error, Result};
use crate::xref::{Answers, Directory, Table};

/// About 200 MB of analyses.
const CACHED_SYMBOLS: u64 = 1_000_000;

/// One state of an index, ready to answer from any number of threads.
pub struct Engine {
    snapshot: Snapshot,
    analyses: Arc<Weighed<BlobId, Arc<Table>>>,
    pub(crate) directory: Directory,
    pub(crate) answers: Answers,
}

pub(crate) type Weighed<K, V> = Cache<K, V, Weigh<V>>;

#[derive(Clone)]
pub(crate) struct Weigh<V>(fn(&V) -> usize);

impl<K, V> Weighter<K, V> for Weigh<V> {
    fn weight(&self, _: &K, value: &V) -> u64 {
        (self.0)(value) as u64 + 1
    }
}

/// One shard, since a value heavier than its shard is never kept.
pub(crate) fn weighed_cache<K: Eq + Hash, V: Clone>(
    capacity: u64,
    weigh: fn(&V) -> usize,
) -> Weighed<K, V> {
    let mut options = quick_cache::OptionsBuilder::new();
    options.shards(1).estimated_items_capacity(10_000).weight_capacity(capacity);
    let options = options.build().expect("the options are valid");
    Cache::with_options(options, Weigh(weigh), Default::default(), Default::default())
}

impl Engine {
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self {
            snapshot: Snapshot::open(folder)?,
            analyses: Arc::new(weighed_cache(CACHED_SYMBOLS, |table| table.symbols.len())),
            directory: Directory::default(),
            answers: Answers::default(),
        })
    }

    /// An engine that answers as if the index held only the trees that are `visible`.
    pub fn restricted(&self, visible: impl Fn(&Tree) -> bool) -> Self {
        Self {
            snapshot: self.snapshot.restricted(visible),
            analyses: self.analyses.clone(),
            directory: Directory::default(),
            answers: Answers::default(),
        }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn tree(&self, name: &str) -> Result<&Tree> {
        self.snapshot.tree(name).map_err(|error| Error::NotFound(error.to_string()))
    }

    /// No names mean all trees.
    pub fn trees_named(&self, names: &[String]) -> Result<Vec<&Tree>> {
        if names.is_empty() {
            Ok(self.snapshot.trees().iter().collect())
        } else {
            names.iter().map(|name| self.tree(name)).collect()
        }
    }

    pub fn file(&self, tree: &str, path: &str) -> Result<File<'_>> {
        let missing = || {
            Error::NotFound(format!(
                "the tree {tree} has no file {path:?}; search for it with path:"
            ))
        };
        Ok(self.snapshot.file(self.tree(tree)?.find(path).ok_or_else(missing)?))
    }

    pub fn analysis(&self, file: File) -> Result<Arc<Table>> {
        self.analyses
            .get_or_insert_with(&file.symbols_id(), || Ok(Table::new(file.analysis()?, None)))
    }
}
