//! Keeps an index open for a process that lasts, and opens it again once it has changed.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use concord_engine::{Engine, Result};

/// An index that may be rewritten at any time.
pub struct Latest {
    folder: PathBuf,
    engine: Mutex<Option<Arc<Engine>>>,
}

impl Latest {
    /// It need not exist yet.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, engine: Mutex::default() }
    }

    /// The index as it is now.
    pub fn engine(&self) -> Result<Arc<Engine>> {
        let mut known = self.engine.lock().expect("no holder panics");
        match &*known {
            Some(engine) if engine.is_current()? => Ok(engine.clone()),
            _ => Ok(known.insert(Arc::new(Engine::open(&self.folder)?)).clone()),
        }
    }
}
