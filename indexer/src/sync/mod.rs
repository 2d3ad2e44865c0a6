//! Brings an index into line with a configuration file.
//!
//! A tree is dropped only if its entry is gone, or if its source answered and no longer has it.

mod config;
mod listing;
mod shard;

use std::collections::BTreeMap;
use std::path::Path;

use concord_languages::ANALYSER_VERSION;
use concord_model::{Error, History, Origin, Result};
use concord_store::{Lock, PartsToCheck, Snapshot, Transaction, Update, is_address};
use rayon::prelude::*;

use crate::git::Mirror;
use crate::pipeline;
use crate::progress::Progress;
use crate::report::{Failure, Report};
use crate::source::Source;
use config::{Entry, Location};

pub use config::Config;
pub use shard::Shard;

/// How many remotes are fetched from at once.
const FETCHES: usize = 4;

/// Adds, updates and drops trees until the index has what `config` lists, all in one commit.
pub fn sync(index: &Path, config: &Config, progress: &dyn Progress) -> Result<Report> {
    sync_shard(index, config, Shard::ALL, progress)
}

/// The same, for one share of the entries. The trees of the others are left alone.
pub fn sync_shard(
    index: &Path,
    config: &Config,
    shard: Shard,
    progress: &dyn Progress,
) -> Result<Report> {
    let lock = Lock::take(index, ANALYSER_VERSION)?;
    let warnings = pipeline::mend(&lock, PartsToCheck::Touched, progress)?;
    let report = lock.retrying(|| round(&lock, config, shard, progress))?;
    if report.trees.is_empty() && report.removed.is_empty() {
        pipeline::collect_garbage(index, &lock)?;
    }
    Ok(Report { warnings: [warnings, report.warnings].concat(), ..report })
}

/// Fetches the mirrors of `config` for this machine, and changes nothing in the index. That gives
/// history to a server of an index which was made elsewhere.
pub fn fetch_mirrors(index: &Path, config: &Config, progress: &dyn Progress) -> Result<Report> {
    // A folder's mirrors are its indexer's too. Those of a shared index are this machine's alone.
    let _lock =
        (!is_address(index)).then(|| Lock::take_existing(index, ANALYSER_VERSION)).transpose()?;
    let (snapshot, mut report) = (Snapshot::open(index)?, Report::default());
    let trees =
        Vec::from_iter(snapshot.trees().iter().map(|it| (it.name.clone(), it.origin.clone())));
    progress.stage("Fetching", config.entries.len());
    for entry in &config.entries {
        if let Location::Git { url, refs, timeout } = &entry.location {
            let mut mirror = Mirror::at(&snapshot.mirrors().join(entry.mirror_name()));
            let fetched = mirror.update(url, refs.as_ref(), *timeout);
            if let Err(cause) =
                fetched.and_then(|_| mirror.tidy(needed_commits(&trees, entry.mirror_name())))
            {
                report
                    .failures
                    .push(Failure { name: entry.name.clone(), cause: cause.to_string() });
            }
        }
        progress.step();
    }
    snapshot.free_mirrors(&config.entries.iter().map(Entry::mirror_name).collect::<Vec<_>>())?;
    Ok(report)
}

fn round(lock: &Lock, config: &Config, shard: Shard, progress: &dyn Progress) -> Result<Report> {
    let (entries, others) = shard.split(&config.entries);
    let mut before: BTreeMap<String, Origin> = lock.trees()?.into_iter().collect();
    let is_foreign =
        |origin: &Origin| others.iter().any(|it| origin.entry.as_ref() == Some(&it.name));
    let foreign: BTreeMap<_, _> = before.extract_if(.., |_, origin| is_foreign(origin)).collect();
    progress.stage("Fetching", entries.len());
    let list = |entry: &&Entry| {
        let listing = entry.list(&lock.mirrors(), &before);
        progress.step();
        listing
    };
    let fetchers = rayon::ThreadPoolBuilder::new()
        .num_threads(FETCHES)
        .build()
        .map_err(|error| Error::Git(error.to_string()))?;
    let listings: Vec<_> =
        fetchers.install(|| entries.par_iter().with_max_len(1).map(list).collect());

    let (mut sources, mut updates, mut mirrors) = (Vec::<Source>::new(), Vec::new(), Vec::new());
    let mut report = Report::default();
    for (entry, listing) in entries.into_iter().zip(listings) {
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
                if let Some(other) = foreign.get(&source.name).and_then(|it| it.entry.as_ref()) {
                    let (name, own) = (&source.name, &entry.name);
                    report.warnings.push(format!(
                        "{own} takes the tree {name} from {other}; if both give it, rename one"
                    ));
                }
                before.remove(&source.name);
                sources.push(source);
            }
        }
        for (name, origin) in listing.unchanged {
            if before.remove(&name).is_some_and(|old| old != origin) {
                updates.push((name.clone(), Update::Describe(origin)));
            }
            report.unchanged.push(name);
        }
        report.warnings.extend(
            listing.warnings.into_iter().map(|warning| format!("{}: {warning}", entry.name)),
        );
        mirrors.extend(listing.mirror.map(|mirror| (entry, mirror)));
    }
    let gone = before.into_iter().filter(|(name, origin)| {
        origin.entry.is_some() && !sources.iter().any(|source| source.name == *name)
    });
    updates.retain(|(name, _)| !sources.iter().any(|source| source.name == *name));
    updates.extend(gone.map(|(name, _)| (name, Update::Remove)));
    if !sources.is_empty() || !updates.is_empty() {
        let transaction = Transaction::begin(lock)?;
        // Another shard may have taken a tree over while this one was fetching.
        updates.retain(|(name, _)| {
            !transaction
                .base
                .tree(name)
                .is_ok_and(|it| is_foreign(&it.origin) && !foreign.contains_key(name))
        });
        let done = pipeline::update_in(transaction, lock, &sources, updates, progress)?;
        report.failures.extend(done.failures);
        report.warnings.extend(done.warnings);
        (report.trees, report.removed, report.leftovers) =
            (done.trees, done.removed, done.leftovers);
    }
    progress.stage("Freeing space", 0);
    let trees = lock.trees()?;
    for (entry, mirror) in mirrors {
        if let Err(cause) = mirror.tidy(needed_commits(&trees, entry.mirror_name())) {
            report.warnings.push(format!("{}: {cause}", entry.name));
        }
    }
    let fetched =
        config.entries.iter().filter(|entry| matches!(entry.location, Location::Git { .. }));
    lock.free_mirrors(&fetched.map(Entry::mirror_name).collect::<Vec<_>>())?;
    Ok(report)
}

/// The commits of the mirror called `name` that trees are at, or keep for their permalinks.
fn needed_commits(trees: &[(String, Origin)], name: String) -> impl Iterator<Item = &str> {
    let history = Some(History::Mirror(name));
    let origins = trees.iter().map(|(_, origin)| origin);
    origins.filter(move |origin| origin.history == history).flat_map(|origin| {
        let replaced = origin.replaced.iter().map(|old| &old.commit[..]);
        origin.commit.as_deref().into_iter().chain(replaced)
    })
}
