//! What the index remembers of where a tree came from. It holds no URL, and so no credentials.

use std::path::PathBuf;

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

/// Where a tree's git history is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum History {
    /// By the name of its folder within the index.
    Mirror(String),
    /// The indexed folder, which is in a working tree.
    Checkout(PathBuf),
}
