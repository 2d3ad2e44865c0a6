//! What an operator can choose for a server.

use std::sync::Arc;
use std::time::Duration;

use crate::access::Access;
use crate::{gate, limits};

/// How a server answers, and whom.
#[derive(Clone)]
pub struct Settings {
    /// How long one request may search before it answers with what it has.
    pub search_time: Duration,
    /// How many slow requests may run at once.
    pub slow_searches: usize,
    /// The prefix of every address, such as `/code`. It is empty or starts with a slash.
    pub base_path: String,
    /// The host names to answer to, beside those of loopback. `None` means any.
    pub hosts: Option<Vec<String>>,
    /// `None` means that anyone sees every tree.
    pub access: Option<Arc<Access>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search_time: limits::SEARCH_TIME,
            slow_searches: limits::SLOW_SEATS_PER_CORE * gate::cores(),
            base_path: String::new(),
            hosts: Some(Vec::new()),
            access: None,
        }
    }
}
