//! A quota: what the analysis of one file, or one unit of linking, may cost.

use std::cell::Cell;
use std::fmt;

/// An amount of work and of memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Each is a small, fixed piece of work, such as reading one token.
    pub steps: u64,
    /// Of what is made, and is still held.
    pub bytes: usize,
}

/// Counts what a job spends. The count depends only on the input, so a job that runs out does so
/// at the same place on every machine.
pub struct Quota {
    limit: Cost,
    spent: Cell<Cost>,
}

/// The limit that a job passed.
#[derive(Clone, Copy, Debug)]
pub enum OverQuota {
    Steps(u64),
    Bytes(usize),
}

impl Quota {
    /// One of which nothing is spent yet.
    pub fn new(limit: Cost) -> Self {
        Self { limit, spent: Cell::default() }
    }

    /// Counts `steps` more steps.
    pub fn work(&self, steps: u64) -> Result<(), OverQuota> {
        self.spend(Cost { steps, bytes: 0 })
    }

    /// Counts `bytes` more bytes. Call it before they are allocated.
    pub fn hold(&self, bytes: usize) -> Result<(), OverQuota> {
        self.spend(Cost { steps: 0, bytes })
    }

    fn spend(&self, cost: Cost) -> Result<(), OverQuota> {
        let Cost { steps, bytes } = self.spent.get();
        let spent = Cost {
            steps: steps.saturating_add(cost.steps),
            bytes: bytes.saturating_add(cost.bytes),
        };
        self.spent.set(spent);
        if spent.steps > self.limit.steps {
            Err(OverQuota::Steps(self.limit.steps))
        } else if spent.bytes > self.limit.bytes {
            Err(OverQuota::Bytes(self.limit.bytes))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for OverQuota {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps(limit) => write!(out, "more than {limit} steps"),
            Self::Bytes(limit) => write!(out, "more than {} MiB", limit >> 20),
        }
    }
}
