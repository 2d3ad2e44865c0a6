//! A tree's origin, with the fields that were released.

use concord_model::History;
use serde::{Deserialize, Serialize};

/// Where a tree came from, and how its last update went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The name of the entry in a configuration file that keeps the tree.
    pub entry: Option<String>,
    /// The commit that was indexed.
    pub commit: Option<String>,
    /// Seconds since 1970.
    pub committed_at: Option<i64>,
    /// `None` if it did not come from git.
    pub history: Option<History>,
    /// What was left out, and so must stay out of the history too.
    pub exclude: Vec<String>,
    /// Equal stamps mean that a commit or an archive would give the same tree again.
    pub stamp: Option<String>,
    /// Why the last update failed, if it did.
    pub stale: Option<String>,
}

impl From<concord_model::Origin> for Origin {
    fn from(origin: concord_model::Origin) -> Self {
        let concord_model::Origin {
            entry,
            commit,
            committed_at,
            history,
            exclude,
            stamp,
            stale,
            ..
        } = origin;
        Self { entry, commit, committed_at, history, exclude, stamp, stale }
    }
}
