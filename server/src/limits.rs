//! Limits on what a server takes on at once.

use std::time::Duration;

/// How long a request may search, unless the operator says otherwise.
pub const SEARCH_TIME: Duration = Duration::from_secs(20);

/// A request that runs for longer is slow.
pub const QUICK_TIME: Duration = Duration::from_millis(200);
/// How many quick requests may run at once.
pub const QUICK_SEATS_PER_CORE: usize = 4;
/// With more, a quick request's share of a core would make it slow.
pub const SLOW_SEATS_PER_CORE: usize = 8;

/// How long a request may wait for its turn.
pub const QUEUE_TIME: Duration = Duration::from_secs(3);

/// How many different selections of trees are kept ready.
pub const TREE_SELECTIONS: usize = 32;
