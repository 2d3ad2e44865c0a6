//! What the index remembers of where a tree came from. It holds no URL, and so no credentials.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::git::{Git, Repository};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The name of the entry in a configuration file that keeps the tree.
    pub entry: Option<String>,
    pub commit: Option<String>,
    /// Seconds since 1970.
    pub committed_at: Option<i64>,
    pub history: Option<History>,
    /// What was left out, and so must stay out of the history too.
    pub exclude: Vec<String>,
    /// Equal stamps mean that a commit or an archive would give the same tree again.
    pub stamp: Option<String>,
    /// Why the last update failed, if it did.
    pub stale: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum History {
    /// By the name of its folder within the index.
    Mirror(String),
    /// The indexed folder, which is in a working tree.
    Checkout(PathBuf),
}

impl Origin {
    /// Notes the commit, if git tracks anything in `folder`.
    pub(super) fn describe_checkout(&mut self, folder: &Path) {
        if folder.to_str().is_none() || !folder.ancestors().any(|above| above.join(".git").exists())
        {
            return;
        }
        let git = Git::in_checkout(folder);
        let is_tracked =
            git.output(&["ls-tree", "HEAD"], b"").is_ok_and(|listing| !listing.is_empty());
        if let Some((commit, time)) = is_tracked.then(|| git.commit_and_time("HEAD").ok()).flatten()
        {
            (self.commit, self.committed_at, self.history) =
                (Some(commit), Some(time), Some(History::Checkout(folder.into())));
        }
    }

    pub(crate) fn repository(&self, mirrors: &Path) -> Option<Repository> {
        let git = match self.history.as_ref()? {
            History::Mirror(name) => Git::bare(&mirrors.join(name)),
            History::Checkout(folder) => Git::in_checkout(folder),
        };
        git.exists().then_some(Repository {
            is_confined: false,
            git,
            commit: self.commit.clone()?,
            exclude: super::glob_set(&self.exclude).ok()?,
        })
    }
}
