//! The git repository behind a tree.

use std::path::Path;

use concord_model::{History, Origin};
use concord_store::{Snapshot, Tree};

use super::spec::glob_set;
use crate::git::{Git, Repository};

/// Notes the commit in `origin`, if git tracks anything in `folder`.
pub(super) fn describe_checkout(origin: &mut Origin, folder: &Path) {
    if folder.to_str().is_none() || !folder.ancestors().any(|above| above.join(".git").exists()) {
        return;
    }
    let git = Git::in_checkout(folder);
    let is_tracked = git.output(&["ls-tree", "HEAD"], b"").is_ok_and(|listing| !listing.is_empty());
    if is_tracked && let Ok((commit, time)) = git.commit_and_time("HEAD") {
        origin.commit = Some(commit);
        origin.committed_at = Some(time);
        origin.history = Some(History::Checkout(folder.into()));
    }
}

/// `None` if the tree came from no git repository, or that is gone.
pub(crate) fn repository(origin: &Origin, mirrors: &Path) -> Option<Repository> {
    let git = match origin.history.as_ref()? {
        History::Mirror(name) => Git::bare(&mirrors.join(name)),
        History::Checkout(folder) => Git::in_checkout(folder),
    };
    git.exists().then_some(Repository {
        is_confined: false,
        git,
        commit: origin.commit.clone()?,
        exclude: glob_set(&origin.exclude).ok()?,
    })
}

/// The history of `tree`, as a reader of `snapshot` may see it.
pub fn repository_of(snapshot: &Snapshot, tree: &Tree) -> Option<Repository> {
    let repository = repository(&tree.origin, &snapshot.mirrors())?;
    Some(Repository { is_confined: snapshot.is_restricted(), ..repository })
}
