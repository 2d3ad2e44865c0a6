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
    /// The label of the encoding of its files, and so of their old versions. UTF-8 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// A digest of the address that its mirror follows, by which a change of remote is noticed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// It is the remote's default branch, among the several trees of its entry.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_default_branch: bool,
    /// The configuration names it as the default among the versions of its family.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub leads_family: bool,
    /// The tag that it is, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The nearest commits of its mirror's other trees that led to its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ancestors: Vec<String>,
    /// Each file has the date of its own last commit, which earlier releases did not find.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_file_dates: bool,
    /// The folders in it that have a history of their own, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nested: Vec<NestedCheckout>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<ReplacedCommit>,
    /// Why git gave no history for it, or for folders in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history_failures: Vec<String>,
    /// The user's rules for generated names, as JSON. A repair links the tree again with them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rules: String,
}

impl Origin {
    /// The indexed commit of the repository that holds `path`. `None` if it has no history.
    pub fn commit_of(&self, path: &str) -> Option<&str> {
        let nested = self.nested.iter().rfind(|nested| path.starts_with(&nested.place));
        nested.map(|nested| &nested.commit[..]).or(self.commit.as_deref())
    }
}

/// A submodule, or any other checkout within a tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NestedCheckout {
    /// Its path in the tree, with a final slash.
    pub place: String,
    pub folder: PathBuf,
    /// The commit that was indexed.
    pub commit: String,
}

/// A commit that a tree was at and no longer reaches, as after a force push. Permalinks name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplacedCommit {
    /// That of its [`NestedCheckout`], or nothing for the tree's own repository.
    pub place: String,
    pub commit: String,
    /// Seconds since 1970.
    pub kept_until: i64,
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
