//! A bare repository that holds the wanted refs of a remote. It never learns the remote's URL.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::Duration;

use concord_model::{AtPath, Error, Result};
use itertools::Itertools;

use super::command::Git;
use super::process::Timeout;
use super::refs::{BRANCHES, RefGlobs, TAGS, short_name};
use super::tags::tags_among;

/// The refs that follow the remote's.
const FOLLOWING: &str = "refs/concord/";
/// The refs that keep the commits which trees still need, whatever the remote did.
const KEPT: &str = "refs/kept/";

/// The file in a mirror that names the remote's default branch, and how long it is believed.
const DEFAULT_BRANCH_FILE: &str = "default-branch";
const DEFAULT_BRANCH_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// Serves a repository on this machine, whoever owns it. Git means `upload-pack` to be safe in a
/// stranger's repository, and passes none of its own `-c` options on to it.
const LOCAL_SERVER: &str = "--upload-pack=git -c 'safe.directory=*' -c core.fsmonitor= upload-pack";

/// Each ref's object, by its full name. A remote adds what each annotated tag leads to, with `^{}`.
type Refs = BTreeMap<String, String>;

/// A mirror, and what its last update left to tidy.
pub struct Mirror {
    pub git: Git,
    /// What its refs no longer point at.
    dropped: Vec<String>,
    has_news: bool,
}

/// A branch or a tag of the remote.
pub struct Reference {
    /// As in `main` or `v1.0`. `None` where only the default branch is wanted.
    pub name: Option<String>,
    /// `None` if it names a tree or a blob.
    pub commit: Option<String>,
    /// It is the remote's default branch, and there are others to choose from.
    pub is_default: bool,
    pub is_tag: bool,
}

/// Names are hashed, so that `a` and `a/b`, or `a` and `A`, never clash on disk.
fn local_name(remote: &str) -> String {
    format!("{FOLLOWING}{}", &blake3::hash(remote.as_bytes()).to_hex()[..32])
}

fn refs_in(listing: &str) -> Refs {
    let rows = listing.lines().filter_map(|row| row.split_once('\t'));
    rows.map(|(object, name)| (name.into(), object.into())).collect()
}

struct Remote<'a> {
    git: Git,
    url: &'a str,
}

impl Remote<'_> {
    fn run(&self, arguments: &[&str], patterns: &[&str], input: &str) -> Result<String> {
        let is_local = Path::new(self.url).is_absolute() || self.url.starts_with("file://");
        let server = is_local.then_some(LOCAL_SERVER);
        let arguments = [arguments, server.as_slice(), &["--", self.url], patterns].concat();
        Ok(String::from_utf8_lossy(&self.git.output(&arguments, input.as_bytes())?).into())
    }

    /// Only `kinds`, unlike patterns, spare the remote from sending every pull request's ref.
    fn list(&self, kinds: &[&str]) -> Result<Refs> {
        Ok(refs_in(&self.run(&[&["ls-remote"], kinds].concat(), &[], "")?))
    }

    /// The full name of the default branch, or nothing. To ask costs a listing of all refs.
    fn default_branch(&self) -> Result<String> {
        let listing = self.run(&["ls-remote", "--symref"], &["HEAD"], "")?;
        let name =
            listing.lines().find_map(|row| row.strip_prefix("ref: ")?.strip_suffix("\tHEAD"));
        Ok(name.unwrap_or_default().into())
    }
}

impl Mirror {
    /// The mirror in `folder`, which its first update makes.
    pub fn at(folder: &Path) -> Self {
        Self { git: Git::bare(folder), dropped: Vec::new(), has_news: false }
    }

    /// Fetches the refs that `wanted` matches, or else the default branch. Tags come first.
    pub fn update(
        &mut self,
        url: &str,
        wanted: Option<&RefGlobs>,
        silence: Duration,
    ) -> Result<Vec<Reference>> {
        let remote =
            Remote { git: Git { timeout: Timeout::Silence(silence), ..self.git.clone() }, url };
        let listed = match wanted {
            Some(globs) if globs.are_for_branches_and_tags() => {
                remote.list(&["--heads", "--tags"])?
            }
            Some(_) => remote.list(&[])?,
            None => match remote.list(&["--heads", "--tags"])? {
                // A checkout may have a commit and no branch.
                refs if refs.is_empty() => remote.list(&[])?,
                refs => refs,
            },
        };
        self.prepare(listed.values().next().map(String::len))?;

        let before = self.refs(FOLLOWING)?;
        let names = match wanted {
            Some(globs) => self.fetch_matching(&remote, globs, &listed, &before)?,
            None => self.fetch_head(&remote)?,
        };
        let local_names: BTreeSet<_> = names.iter().map(|name| local_name(name)).collect();
        self.change_refs(before.keys().filter(|name| !local_names.contains(*name)).map(delete))?;
        let after = self.refs(FOLLOWING)?;
        self.has_news = after != before;
        let moved = before.into_iter().filter(|(name, object)| after.get(name) != Some(object));
        self.dropped = moved.map(|(_, object)| object).collect();

        // A tag that is a tree shows only to those who see that tree, so the tree records it.
        let mut tags = tags_among(listed.iter().map(|(name, object)| (&name[..], &object[..])));
        tags.retain(|tag| !wanted.is_some_and(|it| it.matches(&format!("{TAGS}{}", tag.name))));
        self.git.keep_tags(&tags)?;

        let has_choice = names.len() > 1 && names.iter().any(|name| name.starts_with(BRANCHES));
        let default = has_choice.then(|| self.default_branch(&remote, &listed)).transpose()?;
        let asked: String =
            names.iter().map(|name| format!("{}^{{commit}}\n", local_name(name))).collect();
        let commits = self.git.text(&["cat-file", "--batch-check=%(objectname)"], &asked)?;
        let reference = |(name, commit): (&&str, &str)| Reference {
            name: wanted.map(|_| short_name(name).into()),
            commit: (!commit.contains(' ')).then(|| commit.into()),
            is_default: default.as_deref() == Some(name),
            is_tag: name.starts_with(TAGS),
        };
        Ok(names.iter().rev().zip(commits.lines().rev()).map(reference).collect())
    }

    /// Makes the mirror ready for hashes of so many `digits`, where the remote has shown any.
    fn prepare(&self, digits: Option<usize>) -> Result<()> {
        let folder = &self.git.folder;
        let format = if digits == Some(64) { "sha256" } else { "sha1" };
        if self.git.exists() {
            self.remove_stale_locks();
            let own = self.git.text(&["rev-parse", "--show-object-format"], "")?;
            if digits.is_none() || own.trim() == format {
                return Ok(());
            }
            // The two formats have no object in common.
            fs::remove_dir_all(folder).at(folder)?;
        }
        fs::create_dir_all(folder).at(folder)?;
        let format = format!("--object-format={format}");
        self.git.output(&["init", "--bare", "--template=", &format], b"").map(drop)
    }

    /// The index's lock is held, so any lock in the mirror is a killed run's.
    fn remove_stale_locks(&self) {
        let entries = walkdir::WalkDir::new(&self.git.folder).into_iter().flatten();
        entries
            .filter(|entry| entry.path().extension().is_some_and(|end| end == "lock"))
            .for_each(|lock| _ = fs::remove_file(lock.path()));
    }

    /// A mirror is shallow only because its remote was, and that may have changed.
    fn is_shallow(&self) -> bool {
        self.git.folder.join("shallow").exists()
    }

    /// Returns the names of the `listed` refs that `globs` match.
    fn fetch_matching<'a>(
        &self,
        remote: &Remote,
        globs: &RefGlobs,
        listed: &'a Refs,
        own: &Refs,
    ) -> Result<Vec<&'a str>> {
        let names = listed.keys().map(String::as_str);
        let names = names.filter(|name| !name.ends_with("^{}") && globs.matches(name));
        let (names, is_shallow) = (names.collect_vec(), self.is_shallow());
        let is_behind = |name: &&str| is_shallow || own.get(&local_name(name)) != listed.get(*name);
        self.fetch(remote, &names.iter().copied().filter(is_behind).collect_vec())?;
        Ok(names)
    }

    /// Returns `HEAD`, if the remote has it. A fetch can ask for it alone, which a listing cannot.
    fn fetch_head(&self, remote: &Remote) -> Result<Vec<&'static str>> {
        match self.fetch(remote, &["HEAD"]) {
            Err(Error::Git(cause)) if cause.ends_with("couldn't find remote ref HEAD") => {
                Ok(vec![])
            }
            fetched => fetched.map(|()| vec!["HEAD"]),
        }
    }

    fn fetch(&self, remote: &Remote, names: &[&str]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let arguments = [
            "fetch",
            "--progress",
            "--no-auto-gc",
            "--no-prune",
            "--no-recurse-submodules",
            "--no-tags",
            "--no-write-fetch-head",
            "--stdin",
            if self.is_shallow() { "--unshallow" } else { "--update-shallow" },
        ];
        let refspecs = names.iter().map(|name| format!("+{name}:{}\n", local_name(name))).join("");
        remote.run(&arguments, &[], &refspecs).map(drop)
    }

    fn default_branch(&self, remote: &Remote, listed: &Refs) -> Result<String> {
        let file = self.git.folder.join(DEFAULT_BRANCH_FILE);
        let age = fs::metadata(&file).ok().and_then(|file| file.modified().ok()?.elapsed().ok());
        if let Ok(name) = fs::read_to_string(&file)
            && age.is_some_and(|age| age < DEFAULT_BRANCH_AGE)
            && (name.is_empty() || listed.contains_key(&name))
        {
            return Ok(name);
        }
        let name = remote.default_branch()?;
        fs::write(&file, &name).at(&file)?;
        Ok(name)
    }

    fn refs(&self, prefix: &str) -> Result<Refs> {
        let format = "--format=%(objectname)%09%(refname)";
        Ok(refs_in(&self.git.text(&["for-each-ref", format, prefix], "")?))
    }

    fn change_refs(&self, commands: impl Iterator<Item = String>) -> Result<()> {
        let commands: String = commands.collect();
        if !commands.is_empty() {
            self.git.output(&["update-ref", "--stdin"], commands.as_bytes())?;
        }
        Ok(())
    }

    /// Gives back the space of dropped commits that are not `needed`, and packs what is new.
    pub fn tidy<'a>(&self, needed: impl Iterator<Item = &'a str>) -> Result<()> {
        let (mut unneeded, following) = (self.refs(KEPT)?, self.refs(FOLLOWING)?);
        let tips: BTreeSet<_> = following.values().map(String::as_str).collect();
        let mut unkept = needed.filter(|commit| !tips.contains(commit)).unique().collect_vec();
        unkept.retain(|commit| unneeded.remove(&format!("{KEPT}{commit}")).is_none());
        let unkept = self.git.commits_among(unkept)?;
        let keep = unkept.iter().map(|commit| format!("create {KEPT}{commit} {commit}\n"));
        self.change_refs(keep.chain(unneeded.keys().map(delete)))?;

        let dropped = self.dropped.iter().chain(unneeded.values()).join("\n");
        let has_garbage = !dropped.is_empty()
            && !self
                .git
                .text(&["rev-list", "-1", "--stdin", "--not", "--all"], &dropped)?
                .is_empty();
        if has_garbage || self.has_news {
            let extent = if has_garbage { "--prune=now" } else { "--auto" };
            self.git.output(&["gc", "--quiet", extent], b"")?;
        }
        Ok(())
    }
}

fn delete(name: &String) -> String {
    format!("delete {name}\n")
}
