//! Commits, their names and their changes, as plain data.

use std::str::FromStr;
use std::sync::Arc;

use concord_model::Error;
use jiff::Timestamp;

/// A commit's hash, the start of it, or the name of a tag.
#[derive(Clone)]
pub struct Revision(pub(super) String);

impl Revision {
    /// As `parse`, which takes only a hash. `None` if `text` could be no tag either.
    pub fn hash_or_tag(text: &str) -> Option<Self> {
        // These are the rules of git-check-ref-format(1) that mark an option or an expression.
        let is_name = !text.is_empty()
            && !text.starts_with('-')
            && !text.contains(|c: char| c.is_ascii_control() || " ~^:?*[\\".contains(c))
            && !["..", "@{"].iter().any(|mark| text.contains(mark));
        is_name.then(|| Self(text.into()))
    }

    /// The one answer both for a commit that does not exist and for one that may not be seen.
    pub(super) fn unknown(&self) -> Error {
        Error::NotInHistory(format!("there is no commit or tag {}", self.0))
    }
}

impl FromStr for Revision {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_hash =
            (4..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_hash.then(|| Self(text.to_ascii_lowercase())).ok_or(())
    }
}

/// A commit, with those of its changes that were asked for.
#[derive(Clone, Default)]
pub struct Commit {
    pub id: String,
    pub parent: Option<String>,
    pub author: String,
    pub time: Timestamp,
    pub message: String,
    pub changes: Vec<Change>,
}

/// A file's path before and after a commit. It lacks one if it was added or deleted.
#[derive(Clone)]
pub struct Change {
    pub old: Option<String>,
    pub new: Option<String>,
}

/// A line, with the commit that last changed it.
pub struct BlameLine {
    /// Only its subject is in its message. Its one change gives the file's path at the time.
    pub commit: Arc<Commit>,
    pub text: String,
}

/// A file, by its path at a commit.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FileAt {
    pub commit: String,
    pub path: String,
}

/// A line of blame, with the way to what was there before its commit.
#[non_exhaustive]
pub struct TracedLine {
    pub line: BlameLine,
    /// Its number in the file as its commit left it.
    pub number: usize,
    /// The file just before that commit. `None` if the commit added it to the tree.
    pub previous: Option<Arc<FileAt>>,
}

impl Commit {
    /// The first ten digits of its hash.
    pub fn short_id(&self) -> &str {
        &self.id[..self.id.len().min(10)]
    }

    /// The first line of its message.
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

impl Change {
    /// The file's path after the commit, or before it if it was deleted.
    pub fn path(&self) -> &str {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or_default()
    }
}

/// The time that git prints as `seconds` since 1970.
pub(super) fn time_of(seconds: &str) -> Timestamp {
    seconds.parse().ok().and_then(|time| Timestamp::from_second(time).ok()).unwrap_or_default()
}
