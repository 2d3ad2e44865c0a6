//! When work on a request must stop.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// When a search gives up and says that its answer is partial. By default, never.
#[derive(Clone, Debug, Default)]
pub struct Deadline {
    instant: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
}

/// The failure of work whose [`Deadline`] has passed.
#[derive(Clone, Copy, Debug)]
pub struct OutOfTime;

impl Deadline {
    /// One that passes when `time` has gone by.
    pub fn after(time: Duration) -> Self {
        Self { instant: Instant::now().checked_add(time), ..Self::default() }
    }

    /// Makes it pass now, for all its clones.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether the time is up, or the work was cancelled.
    pub fn has_passed(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.instant.is_some_and(|end| Instant::now() >= end)
    }

    /// Fails once it has passed.
    pub fn check(&self) -> Result<(), OutOfTime> {
        if self.has_passed() { Err(OutOfTime) } else { Ok(()) }
    }
}
