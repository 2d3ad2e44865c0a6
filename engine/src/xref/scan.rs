//! Resolves files in their order, on all cores, until enough is found.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use concord_model::Budget;
use itertools::Itertools;

use super::resolvers::Resolvers;
use crate::cores;
use crate::error::{Error, Result};
use crate::index::Index;

/// What the first jobs found.
pub struct Scan<T> {
    /// For each of them, in order.
    pub found: Vec<Vec<T>>,
    /// The budget was spent before there was enough.
    pub is_cut_short: bool,
}

/// Does `work` on the first of `jobs`, until they have found `wanted` things among them. `work` is
/// told how many are still lacking at most, and may stop at so many.
pub fn scan<J: Sync, T: Send>(
    index: &Index,
    jobs: &[J],
    wanted: usize,
    budget: &Budget,
    work: impl Fn(&mut Resolvers, &J, usize) -> Result<Vec<T>> + Sync,
) -> Result<Scan<T>> {
    let (next, count, has_failed) =
        (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let worker = || {
        let (mut resolvers, mut done) = (Resolvers::new(index, budget), Vec::new());
        // The count is read before a job is taken, so that it is of earlier jobs only.
        while let lacking @ 1.. = wanted.saturating_sub(count.load(Relaxed))
            && !has_failed.load(Relaxed)
            && let at = next.fetch_add(1, Relaxed)
            && let Some(job) = jobs.get(at)
        {
            let found = work(&mut resolvers, job, lacking);
            match &found {
                Ok(found) => _ = count.fetch_add(found.len(), Relaxed),
                Err(_) => has_failed.store(true, Relaxed),
            }
            done.push((at, found));
        }
        done
    };
    let mut scan = Scan { found: Vec::new(), is_cut_short: false };
    let mut count = 0;
    for (_, found) in cores::each(jobs.len(), worker).into_iter().kmerge_by(|a, b| a.0 < b.0) {
        match found {
            _ if count >= wanted => break,
            Err(Error::OutOfTime) => return Ok(Scan { is_cut_short: true, ..scan }),
            found => count += scan.found.push_mut(found?).len(),
        }
    }
    Ok(scan)
}
