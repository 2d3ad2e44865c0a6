//! Runs the languages' linkers on a tree, and stores what they give.
//!
//! A file's own symbols and the contributions to it are stored together as one more blob. Units and
//! those blobs are keyed by their inputs, so neither is made twice, in any tree.

mod contributions;
mod jobs;
mod merge;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;

use concord_languages::Language;
use concord_languages::link::{Contents, Digest, Graph, STACK_BYTES};
use concord_model::{Analysis, AtPath, BlobId, Flags, Origin, Result};
use concord_store::{BlobKey, BlobWriter, Catalog, Transaction, Tree, UnitRecord, Written};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::panics::{Stage, guarded};
use crate::progress::Progress;
use crate::{contents, limits};
use contributions::Contributions;
use jobs::{Job, Plan, plan};
pub use merge::merged;
use tree::StoredTree;

/// How many bytes of a tree's contributions are kept in memory.
const CONTRIBUTIONS_MEMORY: usize = 16 << 20;

/// Links each catalog's files, and returns what it wrote for that.
pub fn link_trees<'a>(
    transaction: &Transaction,
    written: &[Written],
    catalogs: impl Iterator<Item = (&'a str, &'a Origin, &'a mut Catalog)>,
    progress: &dyn Progress,
) -> Result<Vec<Written>> {
    let mut writers = BlobWriter::one_per_core(transaction);
    let (mut blobs, mut records) = (None, FxHashMap::default());
    for (name, origin, catalog) in catalogs {
        let earlier = || transaction.base.trees().iter().map(|tree| &tree.catalog);
        let alike =
            transaction.base.trees().iter().filter(|tree| tree.origin.rules == origin.rules);
        let has_imports =
            |tree: &Tree| tree.file_ids().iter().any(|it| transaction.base.file(it).has_imports());
        let mut twins =
            alike.filter(|tree| tree.catalog.has_files_of(catalog) && !has_imports(tree));
        if let Some(twin) = twins.next().map(|tree| &tree.catalog) {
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
        let tree = StoredTree { catalog, blobs, rules: &origin.rules };
        let graph = Graph::new(&tree, catalog.entries.len())?;
        let Plan { jobs, adopted } = plan(&tree, &graph);
        let mut linking = Linking {
            transaction,
            tree: &tree,
            jobs,
            adopted: &adopted,
            records: &mut records,
            contributions: Contributions::new(
                CONTRIBUTIONS_MEMORY,
                transaction.base.local_folder(),
            ),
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
    adopted: &'a FxHashMap<usize, Language>,
    /// What each unit gave, in this run or an earlier one, by its fingerprint.
    records: &'a mut FxHashMap<Digest, UnitRecord>,
    contributions: Contributions,
}

impl Linking<'_> {
    /// Each file that has contributions, with the blob of all its symbols.
    fn link(&mut self, writers: &mut [BlobWriter]) -> Result<Vec<(usize, BlobId)>> {
        let is_new = |&unit: &usize| !self.records.contains_key(&self.jobs[unit].fingerprint);
        self.run((0..self.jobs.len()).filter(is_new).collect())?;

        let (tree, adopted) = (self.tree, self.adopted);
        let key = |file: usize, outputs: &BTreeMap<Digest, usize>| {
            let own = tree.key(file);
            let inputs = own.digest.iter().chain(outputs.keys().flatten()).copied().collect_vec();
            BlobKey::linked(&inputs, adopted.get(&file).map_or(own.language, |new| new.id()))
        };
        // A file that must be stored anew needs all its contributions, so old units run again. What
        // they give then counts, even if it is not what was recorded.
        let files = loop {
            let files = self.outputs_by_file();
            let unstored = files.iter().filter(|&(&file, outputs)| {
                self.transaction.known_blob(&key(file, outputs)).is_none()
            });
            let lacking = unstored.flat_map(|(_, outputs)| outputs);
            let lacking = lacking.filter(|(output, _)| !self.contributions.contains(output));
            let units = lacking.map(|(_, &unit)| unit).collect_vec();
            if units.is_empty() {
                break files;
            }
            self.run(units)?;
        };

        BlobWriter::share(writers, files.iter(), |writer, (&file, outputs)| {
            let merged = || {
                let merge = || self.merged(file, outputs.keys());
                guarded(Stage::Merging, merge).unwrap_or_else(|cause| {
                    let mut own = tree.analysis(file)?;
                    own.problems.push(cause);
                    Ok(own)
                })
            };
            Ok((file, contents::add_linked(writer, key(file, outputs), b"", merged)?))
        })
    }

    /// For each file, its contributions and a unit that gives each.
    fn outputs_by_file(&self) -> BTreeMap<usize, BTreeMap<Digest, usize>> {
        let mut files: BTreeMap<_, _> =
            self.adopted.keys().map(|&file| (file, BTreeMap::new())).collect();
        for (index, Job { unit, fingerprint, .. }) in self.jobs.iter().enumerate() {
            for &(input, output) in &self.records[fingerprint].outputs {
                files.entry(unit.inputs[input as usize]).or_default().insert(output, index);
            }
        }
        files
    }

    /// All the symbols of a file. Its contributions are read one at a time.
    fn merged<'d>(
        &self,
        file: usize,
        outputs: impl Iterator<Item = &'d Digest>,
    ) -> Result<Analysis> {
        let read = |output: &Digest| {
            Ok(self.contributions.get(output).at(self.transaction.base.folder())?.analysis)
        };
        let (whole, parts): (Vec<&Digest>, Vec<_>) =
            outputs.partition(|output| self.contributions.is_whole(output));
        let own = match (self.adopted.get(&file), whole.first().copied()) {
            (Some(language), _) => language.analyse(&self.tree.text(file)?),
            (None, Some(whole)) => {
                // What a file registers by name is read from its text, and no macro changes that.
                let (mut whole, own) =
                    (read(whole)?, self.tree.analysis(file)?.symbols.into_iter());
                whole.symbols.extend(own.filter(|symbol| symbol.flags.contains(Flags::GENERATED)));
                whole
            }
            (None, None) => self.tree.analysis(file)?,
        };
        let parts = parts.into_iter().map(read);
        parts.process_results(|parts| merged(own, parts, limits::LINKED_SYMBOLS))
    }

    fn run(&mut self, units: Vec<usize>) -> Result<()> {
        let units = units.into_iter().map(|unit| &self.jobs[unit]).unique_by(|job| job.fingerprint);
        let run = |job: &Job| {
            let mut outputs = Vec::new();
            for (input, contribution) in job.run()? {
                let digest =
                    self.contributions.add(contribution).at(self.transaction.base.folder())?;
                outputs.push((input as u32, digest));
            }
            Ok((job.fingerprint, UnitRecord { fingerprint: job.fingerprint, outputs }))
        };
        let records: Vec<_> =
            units.collect_vec().into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
        self.records.extend(records);
        Ok(())
    }

    /// What the tree's catalog keeps of its units.
    fn records(&self) -> Vec<UnitRecord> {
        let fingerprints = self.jobs.iter().map(|job| job.fingerprint).unique();
        fingerprints.map(|fingerprint| self.records[&fingerprint].clone()).collect()
    }
}
