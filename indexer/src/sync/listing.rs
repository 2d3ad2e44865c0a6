//! Finds the trees that one entry's source has now, and which of them must be read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use concord_languages::ANALYSER_VERSION;
use concord_model::{History, Origin, Result};

use super::config::{Entry, Location};
use crate::git::{FileDates, Git, Mirror, MirroredCommit, Reference, Undated, without_credentials};
use crate::source::{Found, Packed, Source, SourceOptions, replaced_commits};

/// What one entry's source has.
#[derive(Default)]
pub(super) struct Listing {
    pub sources: Vec<Source>,
    /// The trees whose files are in the index already, each with what its origin should be.
    pub unchanged: Vec<(String, Origin)>,
    pub mirror: Option<Mirror>,
    pub warnings: Vec<String>,
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].into()
}

/// Finds the dates of the files that `sources`, which are commits, cannot take from `before`.
fn date_files(git: &Git, sources: &mut [Source], before: &BTreeMap<String, Origin>) -> Result<()> {
    let undated = sources.iter().map(|Source { name, origin, .. }| {
        // Under other options, or after damage, the last catalog lacks files that did not change.
        let old = before.get(name).filter(|old| {
            old.has_file_dates
                && (&old.exclude, &old.encoding) == (&origin.exclude, &origin.encoding)
                && (old.stamp.is_some() || old.stale.is_none())
        });
        let commit = origin.commit.as_deref().unwrap_or_default();
        Undated { commit, dated: old.and_then(|old| old.commit.as_deref()) }
    });
    let dates = git.file_dates(&undated.collect::<Vec<_>>())?;
    for (source, dates) in sources.iter_mut().zip(dates) {
        if let Some(Packed::Commit(commit)) = &mut source.packed {
            commit.dates = dates;
        }
    }
    Ok(())
}

impl Entry {
    /// The name of its folder among the mirrors.
    pub fn mirror_name(&self) -> String {
        format!("{}.git", self.name)
    }

    /// Fetches what is new into `mirrors`. The index has the trees `before`.
    pub fn list(&self, mirrors: &Path, before: &BTreeMap<String, Origin>) -> Result<Listing> {
        let mut listing = Listing::default();
        let sources = match &self.location {
            Location::Each(parent) => {
                let folders = Source::subfolders(parent)?.into_iter();
                folders.map(|folder| Source::new(&folder, &self.options)).collect::<Result<_>>()?
            }
            Location::Path(path) => vec![self.source_at(path)?],
            Location::Git { url, refs, timeout } => {
                let mut mirror = Mirror::at(&mirrors.join(self.mirror_name()));
                let references = mirror.update(url, refs.as_ref(), *timeout)?;
                let sources = self.sources_in(&mirror, url, references, &mut listing.warnings)?;
                listing.mirror = Some(mirror);
                sources
            }
        };
        let leader = self.leader(&sources, &mut listing.warnings);
        for (index, mut source) in sources.into_iter().enumerate() {
            source.origin.leads_family = Some(index) == leader;
            source.origin.entry = Some(self.name.clone());
            source.permalink_days = self.permalink_days;
            source.scip.clone_from(&self.scip);
            source.origin.rules.clone_from(&self.rules);
            let Origin { entry, stamp, rules, has_file_dates, .. } = &source.origin;
            let is_same = |old: &&Origin| {
                stamp.is_some()
                    && (&old.entry, &old.stamp, &old.rules) == (entry, stamp, rules)
                    && old.has_file_dates == *has_file_dates
            };
            if let Some(old) = before.get(&source.name).filter(is_same) {
                let replaced = replaced_commits(&source.origin, old, self.permalink_days, mirrors);
                let origin = Origin { committed_at: old.committed_at, replaced, ..source.origin };
                listing.unchanged.push((source.name, origin));
                continue;
            }
            if let Some(Packed::Commit(commit)) = &source.packed {
                source.origin.committed_at = Some(commit.git.commit_and_time(&commit.id)?.1);
            }
            listing.sources.push(source);
        }
        if let Some(mirror) = &listing.mirror {
            date_files(&mirror.git, &mut listing.sources, before)?;
        }
        Ok(listing)
    }

    /// Which of `sources` its `default` names, by a tree's name or by a ref.
    fn leader(&self, sources: &[Source], warnings: &mut Vec<String>) -> Option<usize> {
        let default = self.default.as_ref()?;
        let of_ref = self.tree_of(default);
        let leader = sources.iter().position(|source| [default, &of_ref].contains(&&source.name));
        if leader.is_none() {
            warnings.push(format!("`default` names {default:?}, which is none of its trees"));
        }
        leader
    }

    fn tree_of(&self, reference: &str) -> String {
        format!("{}@{}", self.name, reference.replace('/', "-"))
    }

    /// Stands for `content` read with this entry's options. Attached folders may change unseen.
    fn stamp(&self, content: &str) -> Option<String> {
        let SourceOptions { exclude, encoding, languages, attach, .. } = &self.options;
        let all = serde_json::json!([ANALYSER_VERSION, content, exclude, encoding, languages]);
        let status = |path: &PathBuf| {
            format!("{:?}", path.metadata().map(|it| (it.len(), it.modified().ok())).ok())
        };
        let scip: String = self.scip.iter().map(status).collect();
        attach.is_empty().then(|| digest(&format!("{all}{scip}")))
    }

    /// A folder, or an archive with its stamp.
    fn source_at(&self, path: &Path) -> Result<Source> {
        let options = SourceOptions { name: Some(self.name.clone()), ..self.options.clone() };
        let mut source = Source::new(path, &options)?;
        if source.packed.is_some() {
            let location = path.canonicalize().unwrap_or_default();
            let archive = Found { path: String::new(), location, is_link: false };
            let stamp = archive.status(source.rules.encoding).ok().and_then(|status| status.stamp);
            source.origin.stamp = stamp.and_then(|stamp| self.stamp(&stamp.to_string()));
        }
        Ok(source)
    }

    /// One for each of `references` that can be a tree.
    fn sources_in(
        &self,
        mirror: &Mirror,
        url: &str,
        references: Vec<Reference>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Source>> {
        if references.is_empty() {
            warnings.push("the repository has no such branch or tag, so it gives no tree".into());
        }
        let commits = references.iter().filter_map(|reference| reference.commit.clone());
        let ancestors = mirror.git.nearest_ancestors(&commits.collect::<Vec<_>>())?;
        let mut sources: Vec<Source> = Vec::new();
        for Reference { name: reference, commit, is_default, is_tag } in references {
            let name = reference.as_ref().map_or(self.name.clone(), |it| self.tree_of(it));
            let is_taken = sources.iter().any(|source| source.name == name);
            let Some(commit) = commit.filter(|_| !is_taken) else {
                let cause =
                    if is_taken { "another ref has its tree's name" } else { "it names no commit" };
                warnings
                    .push(format!("{} is left out, since {cause}", reference.unwrap_or_default()));
                continue;
            };
            let files = MirroredCommit {
                git: mirror.git.clone(),
                id: commit.clone(),
                dates: FileDates::default(),
            };
            let mut source = Source::packed(&name, Some(Packed::Commit(files)), &self.options)?;
            source.origin = Origin {
                stamp: self.stamp(&commit),
                commit: Some(commit.clone()),
                history: Some(History::Mirror(self.mirror_name())),
                remote: Some(digest(&without_credentials(url))),
                is_default_branch: is_default,
                ancestors: ancestors.get(&commit).cloned().unwrap_or_default(),
                has_file_dates: true,
                tag: reference.filter(|_| is_tag),
                ..source.origin
            };
            sources.push(source);
        }
        Ok(sources)
    }
}
