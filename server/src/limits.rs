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

/// The heap's limit, unless the operator says otherwise, is this much and more for each file.
pub const HEAP_BYTES: usize = 512 << 20;
/// Room for a file's entries in two indexes, since the old one is held until the new one is open.
pub const HEAP_BYTES_PER_FILE: usize = 2 << 10;
/// An answer is paged or cut at about this size, or at this share of the heap if that is less.
pub const ANSWER_BYTES: usize = 32 << 20;
/// See [`ANSWER_BYTES`].
pub const ANSWERS_IN_HEAP: usize = 16;
/// While memory is scarce no larger answer is sent, since a slow reader would hold on to it.
pub const SMALL_ANSWER_BYTES: u64 = 256 << 10;

/// How many connections are kept open, if there are descriptors for twice as many.
pub const CONNECTIONS: u64 = 1024;
/// Of a request's address and headers.
pub const HEAD_BYTES: usize = 96 << 10;
/// How long a connection is kept for its next request.
pub const IDLE_TIME: Duration = Duration::from_secs(120);
/// How long a client may read nothing of its answer.
pub const STALL_TIME: Duration = Duration::from_secs(30);
