use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// When a search gives up and says that its answer is partial. By default, never.
#[derive(Clone, Debug, Default)]
pub struct Deadline {
    instant: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
}

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self { instant: Instant::now().checked_add(time), ..Self::default() }
    }

    /// Makes it pass now, for all its clones.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn has_passed(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.instant.is_some_and(|end| Instant::now() >= end)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.has_passed() { Err(Error::OutOfTime) } else { Ok(()) }
    }
}
