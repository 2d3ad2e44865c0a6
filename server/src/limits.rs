//! Limits on what a server takes on at once.

use std::time::Duration;

pub const SEARCH_TIME: Duration = Duration::from_secs(20);

/// A request that runs for longer is slow.
pub const QUICK_TIME: Duration = Duration::from_millis(200);
pub const QUICK_SEATS_PER_CORE: usize = 4;
pub const SLOW_SEATS: usize = 32;

/// How long a request may wait for its turn.
pub const QUEUE_TIME: Duration = Duration::from_secs(3);

/// How many different selections of trees are kept ready.
pub const AUDIENCES: usize = 32;
