//! Brings an index into line with a configuration file.
//!
//! A tree is dropped only if its entry is gone, or if its source answered and no longer has it.

mod config;

use std::collections::BTreeMap;
use std::path::Path;

use concord_languages::ANALYSER_VERSION;
use concord_model::{Error, History, Origin, Result};
use concord_store::{Lock, PartsToCheck, Update};
use rayon::prelude::*;

use crate::git::{Mirror, Reference};
use crate::pipeline;
use crate::progress::Progress;
use crate::report::{Failure, Report};
use crate::source::{Packed, Source, SourceOptions};
use config::{Entry, Location};

pub use config::Config;

/// How many remotes are fetched from at once.
const FETCHES: usize = 4;

/// What one entry's source has.
#[derive(Default)]
struct Listing {
    sources: Vec<Source>,
    unchanged: Vec<String>,
    mirror: Option<Mirror>,
    warnings: Vec<String>,
}

/// Adds, updates and drops trees until the index has what `config` lists, all in one commit.
pub fn sync(index: &Path, config: &Config, progress: &dyn Progress) -> Result<Report> {
    let lock = Lock::take(index, ANALYSER_VERSION)?;
    let warnings = pipeline::mend(&lock, PartsToCheck::Touched, progress)?;
    let mut before: BTreeMap<String, Origin> = lock.trees()?.into_iter().collect();
    progress.stage("Fetching", config.entries.len());
    let list = |entry: &Entry| {
        let listing = entry.list(&lock, &before);
        progress.step();
        listing
    };
    let fetchers = rayon::ThreadPoolBuilder::new()
        .num_threads(FETCHES)
        .build()
        .map_err(|error| Error::Git(error.to_string()))?;
    let listings: Vec<_> =
        fetchers.install(|| config.entries.par_iter().with_max_len(1).map(list).collect());

    let (mut sources, mut updates, mut mirrors) = (Vec::<Source>::new(), Vec::new(), Vec::new());
    let mut report = Report { warnings, ..Report::default() };
    for (entry, listing) in config.entries.iter().zip(listings) {
        let mut fail =
            |cause: String| report.failures.push(Failure { name: entry.name.clone(), cause });
        let listing = match listing {
            Ok(listing) => listing,
            Err(cause) => {
                let own =
                    before.extract_if(.., |_, origin| origin.entry.as_ref() == Some(&entry.name));
                let changed = own.filter(|(_, origin)| origin.stale != Some(cause.to_string()));
                updates.extend(changed.map(|(name, origin)| {
                    (name, Update::Describe(Origin { stale: Some(cause.to_string()), ..origin }))
                }));
                fail(cause.to_string());
                continue;
            }
        };
        for source in listing.sources {
            if sources.iter().any(|other| other.name == source.name) {
                fail(format!("another entry also gives the tree {:?}", source.name));
            } else {
                before.remove(&source.name);
                sources.push(source);
            }
        }
        for (name, origin) in listing.unchanged.iter().filter_map(|name| before.remove_entry(name))
        {
            if origin.stale.is_some() {
                updates.push((name, Update::Describe(Origin { stale: None, ..origin })));
            }
        }
        report.unchanged.extend(listing.unchanged);
        report.warnings.extend(
            listing.warnings.into_iter().map(|warning| format!("{}: {warning}", entry.name)),
        );
        mirrors.extend(listing.mirror);
    }
    let gone = before.into_iter().filter(|(name, origin)| {
        origin.entry.is_some() && !sources.iter().any(|source| source.name == *name)
    });
    updates.retain(|(name, _)| !sources.iter().any(|source| source.name == *name));
    updates.extend(gone.map(|(name, _)| (name, Update::Remove)));
    if !sources.is_empty() || !updates.is_empty() {
        let done = pipeline::update(&lock, &sources, updates, progress)?;
        report.failures.extend(done.failures);
        (report.trees, report.removed, report.leftovers) =
            (done.trees, done.removed, done.leftovers);
    }
    progress.stage("Freeing space", 0);
    report.warnings.extend(
        mirrors.iter().filter_map(|mirror| mirror.tidy().err()).map(|error| error.to_string()),
    );
    let fetched =
        config.entries.iter().filter(|entry| matches!(entry.location, Location::Git { .. }));
    lock.free_mirrors(&fetched.map(Entry::mirror_name).collect::<Vec<_>>())?;
    Ok(report)
}

impl Entry {
    fn mirror_name(&self) -> String {
        format!("{}.git", self.name)
    }

    /// Stands for `content` read with this entry's options. Attached folders may change unseen.
    fn stamp(&self, content: &str) -> Option<String> {
        let SourceOptions { exclude, encoding, languages, attach, .. } = &self.options;
        let all = serde_json::json!([ANALYSER_VERSION, content, exclude, encoding, languages])
            .to_string();
        attach.is_empty().then(|| blake3::hash(all.as_bytes()).to_hex()[..32].into())
    }

    fn named(&self, name: Option<&str>) -> SourceOptions {
        SourceOptions { name: name.map(String::from), ..self.options.clone() }
    }

    fn list(&self, lock: &Lock, before: &BTreeMap<String, Origin>) -> Result<Listing> {
        let mut listing = Listing::default();
        let is_known = |name: &str, stamp: &Option<String>| {
            before.get(name).is_some_and(|origin| {
                stamp.is_some()
                    && origin.stamp == *stamp
                    && origin.entry.as_ref() == Some(&self.name)
            })
        };
        match &self.location {
            Location::Each(parent) => {
                let folders = Source::subfolders(parent)?;
                listing.sources = folders
                    .iter()
                    .map(|folder| Source::new(folder, &self.named(None)))
                    .collect::<Result<_>>()?;
            }
            Location::Path(path) => {
                let mut source = Source::new(path, &self.named(Some(&self.name)))?;
                let archive = crate::source::Found {
                    path: String::new(),
                    location: path.canonicalize().unwrap_or_default(),
                    is_link: false,
                };
                let status = source
                    .packed
                    .as_ref()
                    .and_then(|_| archive.status(source.rules.encoding).ok()?.stamp);
                source.origin.stamp = status.and_then(|stamp| self.stamp(&stamp.to_string()));
                if is_known(&source.name, &source.origin.stamp) {
                    listing.unchanged.push(source.name)
                } else {
                    listing.sources.push(source)
                }
            }
            Location::Git { url, refs, timeout } => {
                let mirror =
                    listing.mirror.insert(Mirror::at(&lock.mirrors().join(self.mirror_name())));
                let references = mirror.update(url, refs.as_ref(), *timeout)?;
                if references.is_empty() {
                    let warning = "the repository has no such branch or tag, so it gives no tree";
                    listing.warnings.push(warning.into());
                }
                for Reference { name: reference, commit } in references {
                    let name = reference.as_ref().map_or(self.name.clone(), |reference| {
                        format!("{}@{}", self.name, reference.replace('/', "-"))
                    });
                    let is_taken = listing.unchanged.contains(&name)
                        || listing.sources.iter().any(|source| source.name == name);
                    let Some(commit) = commit.filter(|_| !is_taken) else {
                        let cause = if is_taken {
                            "another ref has its tree's name"
                        } else {
                            "it names no commit"
                        };
                        listing.warnings.push(format!(
                            "{} is left out, since {cause}",
                            reference.unwrap_or_default()
                        ));
                        continue;
                    };
                    let stamp = self.stamp(&commit);
                    if is_known(&name, &stamp) {
                        listing.unchanged.push(name);
                        continue;
                    }
                    let mut source = Source::packed(&name, None, &self.named(None))?;
                    let (committed_at, history) = (
                        Some(mirror.git.commit_and_time(&commit)?.1),
                        Some(History::Mirror(self.mirror_name())),
                    );
                    source.origin = Origin {
                        commit: Some(commit),
                        committed_at,
                        history,
                        stamp,
                        ..source.origin
                    };
                    source.packed = crate::source::repository(&source.origin, &lock.mirrors())
                        .map(Packed::Commit);
                    listing.sources.push(source);
                }
            }
        }
        listing.sources.iter_mut().for_each(|source| source.origin.entry = Some(self.name.clone()));
        Ok(listing)
    }
}
