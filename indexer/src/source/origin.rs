//! The git repository behind a tree.

use std::path::Path;

use concord_model::{History, Origin};
use concord_store::{Snapshot, Tree};

use super::spec::glob_set;
use crate::git::{Git, Repository};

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
