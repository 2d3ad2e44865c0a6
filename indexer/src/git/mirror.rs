//! A bare repository that holds the wanted refs of a remote. It never learns the remote's URL.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use concord_model::{AtPath, Result};
use globset::GlobSet;

use super::command::{Git, Timeout};

/// A mirror, and what its last update left to tidy.
pub struct Mirror {
    pub git: Git,
    /// Commits were dropped, so there is space to give back.
    has_garbage: bool,
    has_news: bool,
}

/// A branch or a tag of the remote.
pub struct Reference {
    /// As in `main` or `v1.0`. `None` for the default branch.
    pub name: Option<String>,
    /// `None` if it names a tree or a blob.
    pub commit: Option<String>,
}

/// Names are hashed, so that `a` and `a/b`, or `a` and `A`, never clash on disk.
fn local_name(remote: &str) -> String {
    format!("refs/concord/{}", &blake3::hash(remote.as_bytes()).to_hex()[..32])
}

fn short_name(full: &str) -> &str {
    full.strip_prefix("refs/heads/")
        .or(full.strip_prefix("refs/tags/"))
        .unwrap_or(full.trim_start_matches("refs/"))
}

/// Whether `globs` match the ref whose full name is `name`. With none, only the default branch does.
fn is_wanted(name: &str, globs: Option<&GlobSet>) -> bool {
    let Some(globs) = globs else { return name == "HEAD" };
    let is_usual = name.starts_with("refs/heads/") || name.starts_with("refs/tags/");
    // A bare `*` means branches and tags, and not every pull request too.
    let is_named = if is_usual {
        globs.is_match(short_name(name)) || globs.is_match(name)
    } else {
        globs.is_match(name) && !globs.is_match(name.replacen("refs/", "other/", 1))
    };
    is_named && name.starts_with("refs/") && !name.ends_with("^{}")
}

/// Each row's name, with its object.
fn objects_by_name(listing: &str) -> BTreeMap<&str, &str> {
    listing
        .lines()
        .filter_map(|row| row.split_once('\t'))
        .map(|(object, name)| (name, object))
        .collect()
}

impl Mirror {
    /// The mirror in `folder`, which its first update makes.
    pub fn at(folder: &Path) -> Self {
        Self { git: Git::bare(folder), has_garbage: false, has_news: false }
    }

    /// Fetches the refs that `wanted` matches, or else the default branch. Tags come first.
    pub fn update(
        &mut self,
        url: &str,
        wanted: Option<&GlobSet>,
        silence: Duration,
    ) -> Result<Vec<Reference>> {
        let remote = Git { timeout: Timeout::Silence(silence), ..self.git.clone() };
        let listing = remote.text(&["ls-remote", "--", url], "")?;
        let mut theirs = objects_by_name(&listing);
        theirs.retain(|name, _| is_wanted(name, wanted));
        if !self.git.exists() {
            fs::create_dir_all(&self.git.folder).at(&self.git.folder)?;
            let is_sha256 = theirs.values().any(|object| object.len() == 64);
            let format = if is_sha256 { "--object-format=sha256" } else { "--object-format=sha1" };
            self.git.text(&["init", "--bare", "--template=", format], "")?;
        }
        self.fetch(&remote, url, &theirs)?;

        let asked: String =
            theirs.keys().map(|name| format!("{}^{{commit}}\n", local_name(name))).collect();
        let commits = self.git.text(&["cat-file", "--batch-check=%(objectname)"], &asked)?;
        let reference = |(name, commit): (&&str, &str)| Reference {
            name: wanted.map(|_| short_name(name).into()),
            commit: (!commit.contains(' ')).then(|| commit.into()),
        };
        Ok(theirs.keys().rev().zip(commits.lines().rev()).map(reference).collect())
    }

    /// Makes the mirror's refs the same as `theirs`, and notes what that leaves to tidy.
    fn fetch(&mut self, remote: &Git, url: &str, theirs: &BTreeMap<&str, &str>) -> Result<()> {
        let listing =
            self.git.text(&["for-each-ref", "--format=%(objectname)%09%(refname)"], "")?;
        let mut ours = objects_by_name(&listing);
        let (mut refspecs, mut moved) = (String::new(), Vec::new());
        for (name, object) in theirs {
            let before = ours.remove(&local_name(name)[..]);
            if before != Some(object) {
                refspecs += &format!("+{name}:{}\n", local_name(name));
                moved.extend(before);
            }
        }
        if !refspecs.is_empty() {
            self.remove_stale_locks();
            let options = [
                "fetch",
                "--progress",
                "--no-tags",
                "--update-shallow",
                "--no-write-fetch-head",
                "--no-auto-gc",
                "--no-recurse-submodules",
            ];
            remote.text(&[&options[..], &["--stdin", "--", url]].concat(), &refspecs)?;
            self.has_news = true;
        }
        if !ours.is_empty() {
            self.git.text(
                &["update-ref", "--stdin"],
                &ours.keys().map(|name| format!("delete {name}\n")).collect::<String>(),
            )?;
        }
        moved.extend(ours.into_values());
        self.has_garbage = !moved.is_empty()
            && !self
                .git
                .text(&["rev-list", "-1", "--stdin", "--not", "--all"], &moved.join("\n"))?
                .is_empty();
        Ok(())
    }

    /// The index's lock is held, so any lock in the mirror is a killed run's.
    fn remove_stale_locks(&self) {
        let entries = walkdir::WalkDir::new(&self.git.folder)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != "objects");
        entries
            .flatten()
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "lock"))
            .for_each(|lock| _ = fs::remove_file(lock.path()));
    }

    /// Gives back the space of dropped commits, and lets git pack what is new.
    pub fn tidy(&self) -> Result<()> {
        if self.has_garbage || self.has_news {
            self.git.text(
                &["gc", "--quiet", if self.has_garbage { "--prune=now" } else { "--auto" }],
                "",
            )?;
        }
        Ok(())
    }
}
