//! Finds the units of linking in a tree, and runs one.

use std::cmp::Reverse;
use std::sync::Arc;

use concord_languages::link::{Contribution, Digest, Graph, Linker, Unit, digest};
use concord_languages::{ANALYSER_VERSION, Language};
use concord_model::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strum::IntoEnumIterator;

#[cfg(test)]
use super::tests::Faulty;
use super::tree::StoredTree;
use crate::panics::{Stage, guarded};

/// A unit, with the linker that runs it.
pub struct Job<'a> {
    /// Or else why its language has none.
    linker: Result<Arc<dyn Linker + 'a>, String>,
    pub unit: Unit,
    pub fingerprint: Digest,
}

/// What there is to link in one tree.
pub struct Plan<'a> {
    /// The largest first, so that no core is left with one at the end.
    pub jobs: Vec<Job<'a>>,
    /// The language of each file that a linker takes for its own.
    pub adopted: FxHashMap<usize, Language>,
}

/// Asks the linker of each language.
pub fn plan<'a>(tree: &StoredTree, graph: &'a Graph<'a>) -> Plan<'a> {
    let (mut jobs, mut adopted) = (Vec::new(), FxHashMap::default());
    for language in Language::iter().unique_by(|language| language.profile().family) {
        let family = language.profile().family;
        let Some(first) = graph.files().find(|&file| graph.family(file) == family) else {
            continue;
        };
        let planned = guarded(Stage::Planning, || {
            let Some(linker) = language.support().linker(graph) else { return Vec::new() };
            adopted.extend(linker.adopted().iter().map(|&file| (file, language)));
            #[cfg(test)]
            let linker: Box<dyn Linker> = Box::new(Faulty(linker, graph));
            let linker = Arc::<dyn Linker>::from(linker);
            linker.units().into_iter().map(|unit| (Ok(linker.clone()), unit)).collect()
        });
        // No file is to blame, so the note goes to the family's first.
        jobs.extend(planned.unwrap_or_else(|cause| {
            let unit = Unit { inputs: vec![first], context: digest(cause.as_bytes()) };
            vec![(Err(cause), unit)]
        }));
    }
    let job = |(linker, unit)| Job { linker, fingerprint: fingerprint(&unit, tree, graph), unit };
    let mut jobs: Vec<_> = jobs.into_par_iter().map(job).collect();
    jobs.sort_by_key(|job| Reverse(job.unit.inputs.len()));
    Plan { jobs, adopted }
}

impl Job<'_> {
    /// What the unit gives. A fault costs only that, and leaves a note on its root.
    pub fn run(&self) -> Result<Vec<(usize, Contribution)>> {
        let outcome = self
            .linker
            .clone()
            .and_then(|linker| guarded(Stage::Linking, || linker.run(&self.unit)));
        outcome.unwrap_or_else(|cause| Ok(vec![(0, Contribution::failure(cause))]))
    }
}

/// Units with one fingerprint give the same contributions, wherever their files are.
fn fingerprint(unit: &Unit, tree: &StoredTree, graph: &Graph) -> Digest {
    let positions: FxHashMap<usize, u32> = unit.inputs.iter().copied().zip(1..).collect();
    let mut bytes = ANALYSER_VERSION.to_le_bytes().to_vec();
    for &input in &unit.inputs {
        let key = tree.key(input);
        bytes.extend(key.digest);
        bytes.extend([key.language.0, graph.is_test(input).into()]);
        for included in graph.includes(input) {
            let position = included.and_then(|file| positions.get(&file).copied());
            bytes.extend(position.unwrap_or(0).to_le_bytes());
        }
    }
    bytes.extend(unit.context);
    digest(&bytes)
}
