//! Finds the symbols that take several files: those that macros and TableGen make.
//!
//! A *unit* is a root file with all that it reads. It gives *contributions*, each for one of its
//! files. A file's own symbols and the contributions to it are stored together as one more blob.
//! Units and those blobs are keyed by their inputs, so neither is made twice, in any tree.

mod graph;
mod macros;
mod merge;
mod tablegen;

use std::collections::BTreeMap;

use concord_model::{Analysis, AtPath, BlobId, Result};
use concord_store::{
    BlobKey, BlobWriter, Catalog, Transaction, UnitRecord, Written, decode, encode,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::VERSION;
use crate::contents;
use crate::language::Language;
use crate::pipeline::Progress;
use graph::Graph;
use rayon::prelude::*;

#[cfg(feature = "fuzzing")]
pub use {macros::expand_alone, tablegen::evaluate_alone};

/// Room for the deepest evaluation that the limits allow. Unused stack costs nothing.
pub const STACK_BYTES: usize = 256 << 20;

type Digest = [u8; 16];

fn digest(bytes: &[u8]) -> Digest {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a hash is longer")
}

/// Files are known by their place in the catalog.
struct Unit {
    /// The files that it may contribute to. The root is first.
    inputs: Vec<usize>,
    /// Of the macros in the headers that it sees. A large tree's lists of those would take gigabytes.
    macros: Digest,
}

#[derive(Serialize, Deserialize)]
struct Contribution {
    /// It takes the place of the file's own symbols.
    is_whole: bool,
    analysis: Analysis,
}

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
        let graph = Graph::new(catalog, blobs)?;
        let mut linker = Linker::new(transaction, &graph, &mut records);
        let linked = deep_threads(transaction)?.install(|| linker.link(&mut writers))?;
        catalog.links = linker.records();
        catalog.entries.iter_mut().for_each(|entry| entry.linked = None);
        linked.into_iter().for_each(|(file, blob)| catalog.entries[file].linked = Some(blob));
    }
    BlobWriter::finish_all(writers)
}

fn deep_threads(transaction: &Transaction) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().at(transaction.base.folder())
}

struct Linker<'a> {
    transaction: &'a Transaction,
    graph: &'a Graph<'a>,
    macros: macros::Macros<'a>,
    tablegen: tablegen::TableGen<'a>,
    units: Vec<(Unit, Digest)>,
    records: &'a mut FxHashMap<Digest, UnitRecord>,
    /// Kept compressed, since those of a whole tree are held at once.
    contributions: FxHashMap<Digest, Vec<u8>>,
}

impl<'a> Linker<'a> {
    fn new(
        transaction: &'a Transaction,
        graph: &'a Graph<'a>,
        records: &'a mut FxHashMap<Digest, UnitRecord>,
    ) -> Self {
        let macros = macros::Macros::new(graph);
        let (tablegen, mut units) = tablegen::TableGen::new(graph);
        units.extend(macros.units());
        let units = units.into_par_iter().map(|unit| {
            let fingerprint = unit.fingerprint(graph);
            (unit, fingerprint)
        });
        Self {
            transaction,
            graph,
            macros,
            tablegen,
            units: units.collect(),
            records,
            contributions: FxHashMap::default(),
        }
    }

    /// Each file that has contributions, with the blob of all its symbols.
    fn link(&mut self, writers: &mut [BlobWriter]) -> Result<Vec<(usize, BlobId)>> {
        let is_new = |&unit: &usize| !self.records.contains_key(&self.units[unit].1);
        self.run((0..self.units.len()).filter(is_new).collect())?;

        // For each file, its contributions and a unit that gives each.
        let mut files: BTreeMap<usize, BTreeMap<Digest, usize>> = BTreeMap::new();
        for (index, (unit, fingerprint)) in self.units.iter().enumerate() {
            for &(input, output) in &self.records[fingerprint].outputs {
                files.entry(unit.inputs[input as usize]).or_default().insert(output, index);
            }
        }
        let graph = self.graph;
        let key = |file: usize, outputs: &BTreeMap<Digest, usize>| {
            let own = graph.key(file);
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
                    |output| decode(&self.contributions[output]).at(self.transaction.base.folder());
                let contributions = outputs.keys().map(read).collect::<Result<_>>()?;
                Ok(merge::merged(graph.blob(file)?.analysis()?, contributions))
            };
            Ok((file, contents::add_linked(writer, key(file, outputs), merged)?))
        })
    }

    fn run(&mut self, units: Vec<usize>) -> Result<()> {
        let units = units
            .into_iter()
            .map(|unit| &self.units[unit])
            .unique_by(|(_, fingerprint)| *fingerprint);
        let made = std::sync::Mutex::new(FxHashMap::default());
        let run = |(unit, fingerprint): &(Unit, Digest)| {
            let mut outputs = Vec::new();
            for (input, contribution) in self.contributions_of(unit)? {
                let bytes = encode(&contribution).at(self.transaction.base.folder())?;
                outputs.push((input as u32, digest(&bytes)));
                made.lock().expect("no holder panics").insert(digest(&bytes), bytes);
            }
            Ok((*fingerprint, UnitRecord { fingerprint: *fingerprint, outputs }))
        };
        let records: Vec<_> =
            units.collect_vec().into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
        self.records.extend(records);
        self.contributions.extend(made.into_inner().expect("no holder panics"));
        Ok(())
    }

    /// A fault costs one unit its symbols, and not the run.
    fn contributions_of(&self, unit: &Unit) -> Result<Vec<(usize, Contribution)>> {
        let run = std::panic::AssertUnwindSafe(|| match self.graph.language(unit.inputs[0]) {
            Language::TableGen => self.tablegen.run(unit),
            _ => self.macros.run(unit),
        });
        std::panic::catch_unwind(run).unwrap_or_else(|_| {
            let problems = vec!["linking failed; please report it".into()];
            let analysis = Analysis { problems, ..Analysis::default() };
            Ok(vec![(0, Contribution { is_whole: false, analysis })])
        })
    }

    fn records(&self) -> Vec<UnitRecord> {
        let fingerprints = self.units.iter().map(|(_, fingerprint)| fingerprint).unique();
        fingerprints.map(|fingerprint| self.records[fingerprint].clone()).collect()
    }
}

impl Unit {
    /// Units with one fingerprint give the same contributions, wherever their files are.
    fn fingerprint(&self, graph: &Graph) -> Digest {
        let positions: FxHashMap<usize, u32> = self.inputs.iter().copied().zip(1..).collect();
        let mut bytes = VERSION.to_le_bytes().to_vec();
        for &input in &self.inputs {
            bytes.extend(graph.key(input).digest);
            bytes.extend([graph.language(input) as u8, graph.is_test(input).into()]);
            let position =
                |file: &Option<usize>| file.and_then(|file| positions.get(&file).copied());
            bytes.extend(
                graph
                    .includes(input)
                    .iter()
                    .flat_map(|file| position(file).unwrap_or(0).to_le_bytes()),
            );
        }
        bytes.extend(self.macros);
        digest(&bytes)
    }
}
