//! The tags that a tree may show, and the first release that has a commit.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{fs, io};

use concord_model::{AtPath, Result};
use concord_store::is_prerelease;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::Git;
use super::refs::TAGS;

/// A tag's short name, and the commit that it leads to.
#[derive(Clone)]
pub struct Tag {
    pub name: String,
    pub commit: String,
}

/// What the tags say of one commit.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Tagging {
    /// Those that name it.
    pub tags: Vec<String>,
    /// The earliest tag with a version number that has it. A prerelease counts only if no other does.
    pub release: Option<String>,
}

/// The earlier of two is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Release<'a> {
    is_prerelease: bool,
    time: i64,
    /// Of commits made in one second, the one that a walk meets last is the earliest.
    step: Reverse<usize>,
    name: &'a str,
}

/// The tags among `refs`, each of which is a full name and an object. As git lists them, an
/// annotated tag comes again, with `^{}` after its name and the object that it leads to.
pub fn tags_among<'a>(refs: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Tag> {
    let tags = refs.filter_map(|(name, object)| Some((name.strip_prefix(TAGS)?, object)));
    let peeled_first = tags.sorted().rev().map(|(name, it)| (name.trim_end_matches("^{}"), it));
    let tags = peeled_first.unique_by(|&(name, _)| name).sorted();
    tags.map(|(name, commit)| Tag { name: name.into(), commit: commit.into() }).collect()
}

impl Git {
    /// A mirror lists tags in a file. As refs, they would keep commits that no tree needs.
    fn tags_file(&self) -> PathBuf {
        self.folder.join("remote-tags")
    }

    /// Makes a mirror list those of `tags` whose commits it has.
    pub(super) fn keep_tags(&self, tags: &[Tag]) -> Result<()> {
        let held = self.commits_among(tags.iter().map(|tag| &tag.commit[..]))?;
        let held: FxHashSet<_> = held.iter().collect();
        let tags = tags.iter().filter(|tag| held.contains(&tag.commit));
        let listing = tags.map(|Tag { name, commit }| format!("{commit} {TAGS}{name}\n")).join("");
        let (file, draft) = (self.tags_file(), self.tags_file().with_extension("lock"));
        if fs::read_to_string(&file).unwrap_or_default() != listing {
            fs::write(&draft, listing).and_then(|()| fs::rename(&draft, &file)).at(&file)?;
        }
        Ok(())
    }

    /// A checkout's tags, or those that a mirror lists. They may name commits that are hidden.
    pub(super) fn tags(&self) -> Result<Vec<Tag>> {
        let listing = if self.is_bare {
            match fs::read_to_string(self.tags_file()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
                listing => listing.at(&self.tags_file())?,
            }
        } else {
            // Unlike `show-ref`, this passes over a broken ref.
            let format = "--format=%(objectname) %(refname)%0a%(*objectname) %(refname)^{}";
            self.text(&["for-each-ref", format, TAGS], "")?
        };
        let refs = listing.lines().filter_map(|row| row.split_once(' '));
        let refs = refs.filter(|(object, _)| !object.is_empty());
        Ok(tags_among(refs.map(|(object, name)| (name, object))))
    }

    /// What `tags` say of each of `commits`. Only tags and commits that `tips` reach count.
    pub(super) fn taggings(
        &self,
        tags: &[Tag],
        tips: &str,
        commits: &[&str],
    ) -> Result<FxHashMap<String, Tagging>> {
        let tags = tags.iter().map(|tag| (&tag.commit[..], &tag.name[..])).into_group_map();
        let mut wanted: FxHashSet<_> = commits.iter().copied().collect();
        let (mut found, mut step) = (FxHashMap::default(), 0);
        let mut inherited: FxHashMap<String, Release> = FxHashMap::default();
        self.walk(&(self.floor_under(commits)? + tips), |node| {
            step += 1;
            let (later, own) = (inherited.remove(node.id), tags.get(node.id).into_iter().flatten());
            // A wrong clock must not put a release after one that it led to.
            let time = later.map_or(node.time, |later| later.time.min(node.time));
            let releases = own.clone().filter_map(|&name| {
                Some(Release {
                    is_prerelease: is_prerelease(name)?,
                    time,
                    step: Reverse(step),
                    name,
                })
            });
            let first = releases.chain(later).min();
            for (&parent, first) in node.parents.iter().cartesian_product(first) {
                let known = inherited.entry(parent.into()).or_insert(first);
                *known = first.min(*known);
            }
            if wanted.remove(node.id) {
                let (tags, release) =
                    (own.map(|&name| name.into()), first.map(|it| it.name.into()));
                found.insert(node.id.into(), Tagging { tags: tags.collect(), release });
            }
            if wanted.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(found)
    }
}
