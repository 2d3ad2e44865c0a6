use std::path::Path;
use std::sync::Arc;

use concord_indexer::analysis::Analysis;
use concord_indexer::{BlobId, File, Snapshot, Tree};
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::{Error, Result};

/// About 100 MB of analyses.
const CACHED_SYMBOLS: u64 = 500_000;

/// One state of an index, ready to answer from any number of threads.
pub struct Engine {
    snapshot: Snapshot,
    analyses: Cache<BlobId, Arc<Analysis>, BySymbols>,
}

#[derive(Clone)]
struct BySymbols;

impl Weighter<BlobId, Arc<Analysis>> for BySymbols {
    fn weight(&self, _: &BlobId, analysis: &Arc<Analysis>) -> u64 {
        analysis.symbols.len() as u64 + 1
    }
}

impl Engine {
    pub fn open(folder: &Path) -> Result<Self> {
        let analyses = Cache::with_weighter(10_000, CACHED_SYMBOLS, BySymbols);
        Ok(Self { snapshot: Snapshot::open(folder)?, analyses })
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn tree(&self, name: &str) -> Result<&Tree> {
        self.snapshot.tree(name).map_err(|error| Error::NotFound(error.to_string()))
    }

    pub fn file(&self, tree: &str, path: &str) -> Result<File<'_>> {
        let missing = || {
            Error::NotFound(format!(
                "the tree {tree} has no file {path:?}; search for it with path:"
            ))
        };
        Ok(self.snapshot.file(self.tree(tree)?.find(path).ok_or_else(missing)?))
    }

    pub fn analysis(&self, file: File) -> Result<Arc<Analysis>> {
        self.analyses.get_or_insert_with(&file.symbols_id(), || Ok(Arc::new(file.analysis()?)))
    }
}
