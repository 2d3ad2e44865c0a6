//! The git repositories behind a tree: which are noted when it is indexed, and what a reader sees.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use concord_model::{History, NestedCheckout, Origin, ReplacedCommit, Result};
use concord_store::{Snapshot, Tree};
use encoding_rs::Encoding;
use itertools::Itertools;
use jiff::Timestamp;
use rustc_hash::FxHashSet;

use super::spec::{Source, glob_set};
use crate::git::{Checkout, Git, Repository, Tag, View, is_checkout_root};

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// One repository of a tree.
#[derive(PartialEq)]
struct Part<'a> {
    place: &'a str,
    history: History,
    commit: &'a str,
}

impl Part<'_> {
    /// Whether both are the same folder of one repository, at whatever commits.
    fn is_version_of(&self, other: &Part) -> bool {
        self.place == other.place && self.history == other.history
    }

    /// Git in the repository, and the folder's path there. `None` if the repository is gone.
    fn open(&self, mirrors: &Path) -> Option<(Git, String)> {
        let (git, prefix) = match &self.history {
            History::Mirror(name) => (Git::bare(&mirrors.join(name)), String::new()),
            History::Checkout(folder) => {
                Checkout::around(folder).map(|Checkout { git, prefix }| (git, prefix))?
            }
        };
        git.exists().then_some((git, prefix))
    }
}

fn parts(origin: &Origin) -> impl Iterator<Item = Part<'_>> {
    let own = origin.history.clone().zip(origin.commit.as_deref());
    let nested = origin.nested.iter().map(|NestedCheckout { place, folder, commit }| Part {
        place,
        history: History::Checkout(folder.clone()),
        commit,
    });
    own.map(|(history, commit)| Part { place: "", history, commit }).into_iter().chain(nested)
}

/// The history of `tree`, as a reader of `snapshot` may see it. `None` if the tree came from no git
/// repository, or that is gone.
pub fn repository_of(snapshot: &Snapshot, tree: &Tree) -> Option<Repository> {
    let (origin, now) = (&tree.origin, Timestamp::now().as_second());
    let exclude = Arc::new(glob_set(&origin.exclude).ok()?);
    let encoding = origin.encoding.as_ref().and_then(|label| Encoding::for_label(label.as_bytes()));
    // Through a tree that leaves out less, another's commit would show what that one leaves out.
    let alike = snapshot.trees().iter().map(|other| &other.origin);
    let alike = alike
        .filter(|other| (&other.history, &other.exclude) == (&origin.history, &origin.exclude));
    let alike = alike.flat_map(|other| parts(other).map(move |part| (other, part)));
    let alike = alike.into_group_map_by(|(_, part)| part.place);
    let view = |part: Part| {
        let (git, prefix) = part.open(&snapshot.mirrors())?;
        let versions =
            alike.get(part.place)?.iter().filter(|(_, other)| other.is_version_of(&part));
        let replaced = versions.clone().flat_map(|(origin, _)| &origin.replaced);
        let replaced = replaced.filter(|old| old.place == part.place && old.kept_until > now);
        let tags = versions.clone().filter(|_| part.place.is_empty()).filter_map(|(origin, it)| {
            Some(Tag { name: origin.tag.clone()?, commit: it.commit.into() })
        });
        Some(View {
            sibling_tags: tags.collect(),
            git,
            place: part.place.into(),
            prefix,
            commit: part.commit.into(),
            siblings: versions.map(|(_, other)| other.commit.into()).collect(),
            replaced: replaced.map(|old| old.commit.clone()).collect(),
            exclude: exclude.clone(),
            encoding: encoding.unwrap_or(encoding_rs::UTF_8),
        })
    };
    Repository::new(parts(origin).filter_map(view).collect())
}

impl Source {
    /// The origin of the tree that has the files at `paths`, and that takes the place of `previous`.
    pub(crate) fn origin_of<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
        previous: Option<&Origin>,
        mirrors: &Path,
    ) -> Origin {
        let mut origin = self.origin.clone();
        self.note_nested_checkouts(&mut origin, paths);
        if let Some(previous) = previous {
            origin.replaced = replaced_commits(&origin, previous, self.permalink_days, mirrors);
        }
        origin
    }

    fn note_nested_checkouts<'a>(&self, origin: &mut Origin, paths: impl Iterator<Item = &'a str>) {
        let mut places = FxHashSet::default();
        for path in paths.take_while(|_| !self.roots.is_empty()) {
            let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]);
            folders.take_while(|&folder| places.insert(folder)).for_each(drop);
        }
        let mut checkouts = BTreeMap::new();
        for ((prefix, root), place) in self.roots.iter().cartesian_product(&places) {
            let Some(rest) = place.strip_prefix(prefix) else { continue };
            // An attached folder may be anywhere in a working tree.
            let folder = root.join(rest).components().collect::<PathBuf>();
            if rest.is_empty() || is_checkout_root(&folder) {
                checkouts.insert(*place, folder);
            }
        }
        for (place, folder) in checkouts {
            match Checkout::head_of(&folder) {
                Ok(head) => origin.nested.extend(head.map(|(commit, _)| NestedCheckout {
                    place: place.into(),
                    folder,
                    commit,
                })),
                Err(cause) => origin.history_failures.push(format!("{place}: {cause}")),
            }
        }
    }
}

/// The commits that `previous` reached and `origin` does not, with those that it still kept.
pub(crate) fn replaced_commits(
    origin: &Origin,
    previous: &Origin,
    days: u16,
    mirrors: &Path,
) -> Vec<ReplacedCommit> {
    // What a tree showed under other rules, or from another remote, may now be meant to be hidden.
    let is_other_remote = previous.remote.is_some() && previous.remote != origin.remote;
    if is_other_remote || previous.exclude.iter().any(|glob| !origin.exclude.contains(glob)) {
        return Vec::new();
    }
    let now = Timestamp::now().as_second();
    let latest = now + i64::from(days) * DAY_SECONDS;
    let (mut replaced, parts_before) = (Vec::new(), parts(previous).collect_vec());
    for part in parts(origin) {
        let Some(before) = parts_before.iter().find(|old| old.is_version_of(&part)) else {
            continue;
        };
        let kept = previous.replaced.iter().filter(|old| old.place == part.place);
        let mut kept: BTreeMap<_, _> = kept.map(|old| (&old.commit[..], old.kept_until)).collect();
        let is_reached = |(git, _): (Git, String)| -> Result<bool> {
            git.is_reached(before.commit, &[part.commit])
        };
        if *before != part && !matches!(part.open(mirrors).map(is_reached), Some(Ok(true))) {
            kept.insert(before.commit, latest);
        }
        replaced.extend(kept.into_iter().map(|(commit, kept_until)| ReplacedCommit {
            place: part.place.into(),
            commit: commit.into(),
            kept_until: kept_until.min(latest),
        }));
    }
    replaced.retain(|old| old.kept_until > now);
    replaced
}
