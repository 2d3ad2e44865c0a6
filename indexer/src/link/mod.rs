//! Runs the languages' linkers on a tree, and stores what they give.
//!
//! A file's own symbols and the contributions to it are stored together as one more blob. Units and
//! those blobs are keyed by their inputs, so neither is made twice, in any tree.

mod jobs;
mod merge;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;
use std::io;

use concord_languages::link::{Contents, Contribution, Digest, Graph, STACK_BYTES, digest};
use concord_model::{AtPath, BlobId, Result};
use concord_store::{
    AnalysisRecord, BlobKey, BlobWriter, Catalog, Transaction, UnitRecord, Written, decode, encode,
};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::contents;
use crate::panics::{Stage, guarded};
use crate::progress::Progress;
use jobs::{Job, jobs};
use tree::StoredTree;

/// Links each catalog's files, and returns what it wrote for that.
pub fn link_trees<'a>(
    transaction: &Transaction,
    written: &[Written],
    catalogs: impl Iterator<Item = (&'a str, &'a mut Catalog)>,
    progress: &dyn Progress,
) -> Result<Vec<Written>> {
    let mut writers = BlobWriter::one_per_core(transaction);
    let (mut blobs, mut records) = (None, FxHashMap::default());
    for (name, catalog) in catalogs {
        let earlier = || transaction.base.trees().iter().map(|tree| &tree.catalog);
        if let Some(twin) = earlier().find(|earlier| earlier.has_files_of(catalog)) {
            catalog.links.clone_from(&twin.links);
            catalog
                .entries
                .iter_mut()
                .zip(&twin.entries)
                .for_each(|(new, old)| new.linked = old.linked);
            continue;
        }
        progress.stage(&format!("Linking {name}"), 0);
        let blobs = match &mut blobs {
            Some(blobs) => blobs,
            none => {
                let known = earlier().flat_map(|catalog| &catalog.links);
                records.extend(known.map(|record| (record.fingerprint, record.clone())));
                none.insert(transaction.blobs(written)?)
            }
        };
        let tree = StoredTree { catalog, blobs };
        let graph = Graph::new(&tree, catalog.entries.len())?;
        let jobs = jobs(&tree, &graph);
        let mut linking = Linking {
            transaction,
            tree: &tree,
            jobs,
            records: &mut records,
            contributions: FxHashMap::default(),
        };
        let linked = deep_threads(transaction)?.install(|| linking.link(&mut writers))?;
        let links = linking.records();
        drop(linking);
        catalog.links = links;
        catalog.entries.iter_mut().for_each(|entry| entry.linked = None);
        linked.into_iter().for_each(|(file, blob)| catalog.entries[file].linked = Some(blob));
    }
    BlobWriter::finish_all(writers)
}

fn deep_threads(transaction: &Transaction) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().at(transaction.base.folder())
}

/// The linking of one tree.
struct Linking<'a> {
    transaction: &'a Transaction,
    tree: &'a StoredTree<'a>,
    jobs: Vec<Job<'a>>,
    /// What each unit gave, in this run or an earlier one, by its fingerprint.
    records: &'a mut FxHashMap<Digest, UnitRecord>,
    /// Kept compressed, since those of a whole tree are held at once.
    contributions: FxHashMap<Digest, Vec<u8>>,
}

impl Linking<'_> {
    /// Each file that has contributions, with the blob of all its symbols.
    fn link(&mut self, writers: &mut [BlobWriter]) -> Result<Vec<(usize, BlobId)>> {
        let is_new = |&unit: &usize| !self.records.contains_key(&self.jobs[unit].fingerprint);
        self.run((0..self.jobs.len()).filter(is_new).collect())?;

        // For each file, its contributions and a unit that gives each.
        let mut files: BTreeMap<usize, BTreeMap<Digest, usize>> = BTreeMap::new();
        for (index, Job { unit, fingerprint, .. }) in self.jobs.iter().enumerate() {
            for &(input, output) in &self.records[fingerprint].outputs {
                files.entry(unit.inputs[input as usize]).or_default().insert(output, index);
            }
        }
        let tree = self.tree;
        let key = |file: usize, outputs: &BTreeMap<Digest, usize>| {
            let own = tree.key(file);
            let inputs = own.digest.iter().chain(outputs.keys().flatten()).copied().collect_vec();
            BlobKey::linked(&inputs, own.language)
        };
        let unstored = files
            .iter()
            .filter(|&(&file, outputs)| self.transaction.known_blob(&key(file, outputs)).is_none());
        let lacking = unstored.flat_map(|(_, outputs)| outputs);
        let lacking = lacking.filter(|(output, _)| !self.contributions.contains_key(*output));
        self.run(lacking.map(|(_, &unit)| unit).collect())?;

        BlobWriter::share(writers, files.iter(), |writer, (&file, outputs)| {
            let merged = || {
                let read =
                    |output| unpack(&self.contributions[output]).at(self.transaction.base.folder());
                let contributions = outputs.keys().map(read).collect::<Result<_>>()?;
                let merge = || Ok(merge::merged(tree.analysis(file)?, contributions));
                guarded(Stage::Merging, merge).unwrap_or_else(|cause| {
                    let mut own = tree.analysis(file)?;
                    own.problems.push(cause);
                    Ok(own)
                })
            };
            Ok((file, contents::add_linked(writer, key(file, outputs), merged)?))
        })
    }

    fn run(&mut self, units: Vec<usize>) -> Result<()> {
        let units = units.into_iter().map(|unit| &self.jobs[unit]).unique_by(|job| job.fingerprint);
        let made = std::sync::Mutex::new(FxHashMap::default());
        let run = |job: &Job| {
            let mut outputs = Vec::new();
            for (input, contribution) in job.run()? {
                let bytes = pack(contribution).at(self.transaction.base.folder())?;
                outputs.push((input as u32, digest(&bytes)));
                made.lock().expect("no holder panics").insert(digest(&bytes), bytes);
            }
            Ok((job.fingerprint, UnitRecord { fingerprint: job.fingerprint, outputs }))
        };
        let records: Vec<_> =
            units.collect_vec().into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
        self.records.extend(records);
        self.contributions.extend(made.into_inner().expect("no holder panics"));
        Ok(())
    }

    /// What the tree's catalog keeps of its units.
    fn records(&self) -> Vec<UnitRecord> {
        let fingerprints = self.jobs.iter().map(|job| job.fingerprint).unique();
        fingerprints.map(|fingerprint| self.records[&fingerprint].clone()).collect()
    }
}

/// A [`Contribution`] as bytes. Catalogs hold the digests of these, so they are part of the format.
#[derive(Serialize, Deserialize)]
struct ContributionRecord {
    is_whole: bool,
    analysis: AnalysisRecord,
}

fn pack(Contribution { is_whole, analysis }: Contribution) -> io::Result<Vec<u8>> {
    encode(&ContributionRecord { is_whole, analysis: analysis.into() })
}

fn unpack(bytes: &[u8]) -> io::Result<Contribution> {
    let ContributionRecord { is_whole, analysis } = decode(bytes)?;
    Ok(Contribution { is_whole, analysis: analysis.into() })
}
