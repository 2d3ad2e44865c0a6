//! What a tree may see of one repository: some commits, and the paths in one folder.
//!
//! The repository may hold far more, such as hidden trees and private branches. So every revision
//! from outside comes through [`View::resolve`], and every path through [`View::repository_path`].

use std::sync::{Arc, LazyLock};

use concord_model::{Error, Result};
use encoding_rs::Encoding;
use globset::GlobSet;
use itertools::Itertools;
use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;

use super::command::Git;
use super::commit::Revision;
use super::graph::one_per_line;
use super::objects::TreeEntry;
use super::tags::{Tag, Tagging};

/// A commit that no log of the tree lists, such as one that was replaced, is found only by this many
/// digits or more, so that it cannot be guessed.
const UNLISTED_DIGITS: usize = 7;

/// The questions to which [`View::reaches`] said yes. A page may ask one for each of its files.
static REACHED: LazyLock<Cache<blake3::Hash, ()>> = LazyLock::new(|| Cache::new(4096));

/// One repository of a tree: its own, or one that is nested in it.
pub struct View {
    pub git: Git,
    /// Where it is in the tree. It is empty, or ends with a slash.
    pub place: String,
    /// The same folder, as a path in the repository.
    pub prefix: String,
    /// The commit that was indexed.
    pub commit: String,
    /// The commits of the reader's other trees, where those are the same folder of the repository.
    pub siblings: Vec<String>,
    /// The tags that those trees are.
    pub sibling_tags: Vec<Tag>,
    /// Commits that these trees were at, and that permalinks still reach.
    pub replaced: Vec<String>,
    pub exclude: Arc<GlobSet>,
    pub encoding: &'static Encoding,
}

impl View {
    /// The whole hash of the commit that `revision` names. Other commits of the repository make no
    /// difference: they are not found, and they do not make a short hash ambiguous.
    pub fn resolve(&self, revision: &Revision) -> Result<Option<String>> {
        let hash = revision.0.parse::<Revision>().ok();
        // As in git, a whole hash comes before a tag, and a tag before the start of a hash.
        if hash.as_ref().is_none_or(|hash| hash.0.len() != self.commit.len())
            && let Some(tag) = self.tags()?.into_iter().find(|tag| tag.name == revision.0)
            && self.reaches(&self.tips().collect_vec(), &tag.commit)?
        {
            return Ok(Some(tag.commit));
        }
        hash.map_or(Ok(None), |hash| self.resolve_hash(&hash.0))
    }

    /// The commits of the tree and of its siblings.
    pub fn tips(&self) -> impl Iterator<Item = &str> {
        [&self.commit].into_iter().chain(&self.siblings).map(String::as_str)
    }

    fn tags(&self) -> Result<Vec<Tag>> {
        Ok([self.sibling_tags.clone(), self.git.tags()?].concat())
    }

    /// What the tags that the tree may show say of `commits`, which are whole hashes.
    pub fn taggings(&self, commits: &[&str]) -> Result<FxHashMap<String, Tagging>> {
        let tags = self.tags()?;
        if tags.is_empty() {
            return Ok(FxHashMap::default());
        }
        let tips = self.git.commits_among(self.tips())?;
        self.git.taggings(&tags, &one_per_line(tips), commits)
    }

    fn resolve_hash(&self, digits: &str) -> Result<Option<String>> {
        let replaced = self.replaced.iter().filter(|_| digits.len() >= UNLISTED_DIGITS);
        let tips = self.tips().chain(replaced.map(String::as_str)).collect_vec();
        let objects = if digits.len() == self.commit.len() {
            digits.into()
        } else {
            self.git.text(&["rev-parse", &format!("--disambiguate={digits}")], "")?
        };
        let mut found = Vec::new();
        for object in objects.lines() {
            if self.reaches(&tips, object)?
                && (digits.len() >= UNLISTED_DIGITS || self.is_in_log(object)?)
            {
                found.push(object.to_owned());
            }
        }
        found.into_iter().at_most_one().map_err(|_| {
            Error::NotInHistory(format!("several commits start with {digits}; give more digits"))
        })
    }

    /// Whether `commit` is one that changed the tree's own folder.
    pub fn is_in_log(&self, commit: &str) -> Result<bool> {
        Ok(self.last_in_log(commit)?.is_some_and(|last| last == commit))
    }

    /// `commit`, or else the last before it that changed the tree's own folder.
    pub fn last_in_log(&self, commit: &str) -> Result<Option<String>> {
        if self.prefix.is_empty() {
            return Ok(Some(commit.into()));
        }
        let last = self.git.read(&["rev-list", "-1", commit], Some(&self.prefix), "")?;
        Ok(String::from_utf8_lossy(&last).lines().next().map(String::from))
    }

    fn reaches(&self, tips: &[&str], object: &str) -> Result<bool> {
        let question = blake3::hash(format!("{object} {}", tips.join(" ")).as_bytes());
        if tips.contains(&object) || REACHED.get(&question).is_some() {
            return Ok(true);
        }
        let ask = || {
            // A checkout may have lost some of the tips.
            let commits = self.git.commits_among([object].into_iter().chain(tips.to_vec()))?;
            match &commits[..] {
                [first, tips @ ..] if first == object => self.git.is_reached(object, tips),
                _ => Ok(false),
            }
        };
        let is_reached = match ask() {
            // Git's words about a damaged or missing object would tell that it exists.
            Err(Error::Git(_)) => self.git.commit_and_time(&self.commit).map(|_| false)?,
            answer => answer?,
        };
        if is_reached {
            REACHED.insert(question, ());
        }
        Ok(is_reached)
    }

    /// Where a path of the tree is in the repository. It fails if the tree may not show it.
    pub fn repository_path(&self, path: &str) -> Result<String> {
        let rest = path.strip_prefix(&self.place).filter(|_| self.shows(path));
        let rest = rest.ok_or_else(|| Error::NotInHistory(format!("there is no file {path:?}")))?;
        Ok(format!("{}{rest}", self.prefix))
    }

    /// Where a path of the repository is in the tree. `None` if the tree may not show it.
    pub fn tree_path(&self, path: &str) -> Option<String> {
        let path = format!("{}{}", self.place, path.strip_prefix(&self.prefix)?);
        self.shows(&path).then_some(path)
    }

    /// Git reads `a//b` and `a/./b` as `a/b`, which the globs would not.
    fn shows(&self, path: &str) -> bool {
        !path.split_terminator('/').any(|step| matches!(step, "" | "." | ".."))
            && !path.contains('\0')
            && !self.exclude.is_match(path)
    }

    /// What `commit` has at a path of the repository.
    pub fn entry(&self, commit: &str, path: &str) -> Result<Option<TreeEntry>> {
        let entries = self.git.entries("--long", commit, path)?;
        Ok(entries.into_iter().find(|entry| entry.path == path))
    }

    /// A name or a message. Git has made it UTF-8, unless the commit did not say what it was.
    pub fn decode(&self, bytes: &[u8]) -> String {
        let encoding = if self.encoding.is_ascii_compatible() && str::from_utf8(bytes).is_err() {
            self.encoding
        } else {
            encoding_rs::UTF_8
        };
        encoding.decode_without_bom_handling(bytes).0.into()
    }

    /// Whether the repository is a partial clone, which gets contents only as it needs them.
    pub fn is_partial(&self) -> bool {
        let keys = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        matches!(self.git.answer(&["config", "--get-regexp", keys]), Ok(Some(_)))
    }

    /// `outcome`, with the remedy if it failed in a partial clone.
    pub fn explain<T>(&self, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(Error::Git(cause)) if self.is_partial() => Err(Error::NotInHistory(format!(
                "the checkout is a partial clone, and Concord does not fetch the objects that are \
                 missing from it; index a full clone or a mirror ({cause})"
            ))),
            outcome => outcome,
        }
    }
}
