use std::time::{Duration, Instant};

use crate::{Error, Result};

/// When a search gives up and says that its answer is partial. By default, never.
#[derive(Clone, Debug, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(time: Duration) -> Self {
        Self(Instant::now().checked_add(time))
    }

    pub fn instant(&self) -> Option<Instant> {
        self.0
    }

    pub fn has_passed(&self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.has_passed() { Err(Error::OutOfTime) } else { Ok(()) }
    }
}
