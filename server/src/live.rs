//! Follows the index folder, so that a new index is served with no restart.

use std::sync::{Arc, RwLock, Weak};
use std::thread;
use std::time::Duration;

use concord_search::{Engine, Result};

/// Polling one small file also works on network and container mounts, where events do not.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct LiveIndex(RwLock<Arc<Engine>>);

impl LiveIndex {
    pub fn watch(engine: Engine) -> Arc<Self> {
        let index = Arc::new(Self(RwLock::new(Arc::new(engine))));
        let watched = Arc::downgrade(&index);
        thread::spawn(move || follow(&watched));
        index
    }

    /// A request keeps the engine it got to its end, so it sees one index throughout.
    pub fn engine(&self) -> Arc<Engine> {
        self.0.read().expect("no holder panics").clone()
    }

    fn refresh(&self) -> Result<()> {
        let current = self.engine();
        if !current.snapshot().is_current()? {
            let fresh = Arc::new(Engine::open(current.snapshot().folder())?);
            *self.0.write().expect("no holder panics") = fresh;
        }
        Ok(())
    }
}

fn follow(index: &Weak<LiveIndex>) {
    let mut reported = None;
    while let Some(outcome) = index.upgrade().map(|index| index.refresh()) {
        let problem = outcome.err().map(|error| error.to_string());
        if let Some(problem) = problem.as_ref().filter(|_| problem != reported) {
            eprintln!("concord: still serving the last good index: {problem}");
        }
        reported = problem;
        thread::sleep(if reported.is_some() { 10 * POLL_INTERVAL } else { POLL_INTERVAL });
    }
}
