//! Follows the index folder, so that a new index is served with no restart.
//!
//! [`IndexState::engine_for`] is the only way to an engine, and so the one filter of what is seen.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, RwLock, Weak};
use std::thread;
use std::time::Duration;

use concord_engine::{Engine, Error, IndexError, Result};
use prometheus_client::metrics::counter::Counter;
use quick_cache::sync::Cache;

use crate::access::{Access, Exclusions, Visitor};
use crate::limits::TREE_SELECTIONS;

/// Polling one small file also works on network and container mounts, where events do not.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// The same, after a failure, or where each look is a request to S3 and one to OpenSearch.
const SLOW_POLL_INTERVAL: Duration = Duration::from_secs(1);

/// The index that a server starts with.
pub enum Opening {
    Open(Box<Engine>),
    /// A folder that has no index yet, or an address whose servers do not answer yet.
    Await(PathBuf),
}

/// The newest state of an index folder that could be opened.
pub struct LiveIndex {
    folder: PathBuf,
    access: Option<Arc<Access>>,
    state: RwLock<Option<Arc<IndexState>>>,
    /// Which of the servers that hold the index failed at the last look, and how.
    outage: RwLock<Option<String>>,
}

/// One state of the index. A request keeps the one it got, so it sees one index throughout.
pub struct IndexState {
    /// Of all trees, whoever may see them.
    pub file_count: usize,
    whole: Arc<Engine>,
    access: Option<Arc<Access>>,
    restricted: Cache<Exclusions, Arc<Engine>>,
}

impl IndexState {
    /// An engine that holds only the trees which `visitor` may see.
    pub fn engine_for(&self, visitor: &Visitor) -> Arc<Engine> {
        let Some(access) = &self.access else { return self.whole.clone() };
        let exclusions = access.exclusions(visitor);
        let Ok(engine) = self.restricted.get_or_insert_with(&exclusions, || {
            let shows = |tree: &_| access.shows(&exclusions, tree);
            Ok::<_, Infallible>(if self.whole.trees().iter().all(shows) {
                self.whole.clone()
            } else {
                Arc::new(self.whole.restricted(shows))
            })
        });
        engine
    }
}

impl LiveIndex {
    /// Starts a thread that follows the folder, and counts its `failures` to open it.
    pub fn watch(opening: Opening, access: Option<Arc<Access>>, failures: Counter) -> Arc<Self> {
        let (folder, engine) = match opening {
            Opening::Open(engine) => (engine.folder().into(), Some(*engine)),
            Opening::Await(folder) => (folder, None),
        };
        let index =
            Arc::new(Self { folder, access, state: RwLock::default(), outage: RwLock::default() });
        if let Some(engine) = engine {
            index.adopt(engine);
        }
        let watched = Arc::downgrade(&index);
        thread::spawn(move || follow(&watched, &failures));
        index
    }

    /// `None` until the folder has an index.
    pub fn state(&self) -> Option<Arc<IndexState>> {
        self.state.read().expect("no holder panics").clone()
    }

    /// `None` while the servers that hold the index answer.
    pub fn outage(&self) -> Option<String> {
        self.outage.read().expect("no holder panics").clone()
    }

    fn adopt(&self, engine: Engine) {
        let (trees, generation) = (engine.trees(), engine.generation());
        tracing::debug!(generation, trees = trees.len(), "opened the index");
        for pattern in self.access.iter().flat_map(|access| access.unmatched_patterns(trees)) {
            tracing::warn!(pattern, "a limit in the access file matches no tree");
        }
        let file_count = trees.iter().map(|tree| tree.file_ids().len()).sum();
        let (whole, access) = (Arc::new(engine), self.access.clone());
        let state = Arc::new(IndexState {
            file_count,
            whole,
            access,
            restricted: Cache::new(TREE_SELECTIONS),
        });
        // The old one is freed after the lock is, since that takes a while.
        let _old = self.state.write().expect("no holder panics").replace(state);
    }

    fn refresh(&self) -> Result<()> {
        let outcome = self.open_latest();
        let outage = outcome
            .as_ref()
            .err()
            .filter(|it| matches!(it, Error::Index(it) if it.is_unavailable()));
        *self.outage.write().expect("no holder panics") = outage.map(ToString::to_string);
        outcome
    }

    fn open_latest(&self) -> Result<()> {
        let current = self.state().map(|state| state.whole.is_current());
        if current.transpose()? == Some(true) {
            return Ok(());
        }
        match Engine::open(&self.folder) {
            Err(Error::Index(IndexError::NoIndex(_))) => Ok(()),
            opened => opened.map(|engine| self.adopt(engine)),
        }
    }
}

fn follow(index: &Weak<LiveIndex>, failures: &Counter) {
    let mut reported = None;
    while let Some(index) = index.upgrade() {
        let is_remote = concord_engine::is_address(&index.folder);
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || index.refresh()));
        let problem = match outcome {
            Ok(outcome) => outcome.err().map(|error| error.to_string()),
            Err(_) => Some("opening it hit a fault; run `concord check`".into()),
        };
        if let Some(cause) = problem.as_deref().filter(|_| problem != reported) {
            tracing::error!(cause, "cannot open the new index, so any earlier one stays in use");
        }
        failures.inc_by(problem.is_some().into());
        reported = problem;
        thread::sleep(if reported.is_some() || is_remote {
            SLOW_POLL_INTERVAL
        } else {
            POLL_INTERVAL
        });
    }
}
