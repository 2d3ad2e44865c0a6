//! Which of a remote's refs are wanted, and what they are called.

use globset::{Glob, GlobSet, GlobSetBuilder};

/// The prefix of a branch's full name.
pub const BRANCHES: &str = "refs/heads/";
/// The prefix of a tag's full name.
pub const TAGS: &str = "refs/tags/";

/// Globs on the short names of branches and tags, or on the full names of any refs.
pub struct RefGlobs {
    usual: GlobSet,
    /// A bare `*` means branches and tags, and not every pull request too. These say `refs/`.
    other: GlobSet,
}

fn is_branch_or_tag(name: &str) -> bool {
    name.starts_with(BRANCHES) || name.starts_with(TAGS)
}

/// The name of a ref, as in `main` or `v1.0`.
pub fn short_name(full: &str) -> &str {
    let usual = full.strip_prefix(BRANCHES).or(full.strip_prefix(TAGS));
    usual.unwrap_or(full.trim_start_matches("refs/"))
}

impl RefGlobs {
    /// Fails if a pattern is no glob.
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let (mut usual, mut other) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        for pattern in patterns {
            usual.add(Glob::new(pattern)?);
            if pattern.contains("refs/") && !is_branch_or_tag(pattern) {
                other.add(Glob::new(pattern)?);
            }
        }
        Ok(Self { usual: usual.build()?, other: other.build()? })
    }

    /// Whether no other kind of ref can match.
    pub fn are_for_branches_and_tags(&self) -> bool {
        self.other.is_empty()
    }

    /// Whether the ref whose full name is `name` is wanted.
    pub fn matches(&self, name: &str) -> bool {
        if is_branch_or_tag(name) {
            self.usual.is_match(short_name(name)) || self.usual.is_match(name)
        } else {
            name.starts_with("refs/") && self.other.is_match(name)
        }
    }
}
