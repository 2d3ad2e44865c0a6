//! Lends the other cores to a long search or listing.

use std::sync::Mutex;

use concord_model::heap;
use rayon::prelude::*;

/// One search has them at a time. Others keep to their own thread, and so never wait for it.
static LENT: Mutex<()> = Mutex::new(());

/// Does `work` on each item, on all cores if no other search has them.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    match LENT.try_lock() {
        Err(std::sync::TryLockError::WouldBlock) => items.iter().map(work).collect(),
        _lent => {
            // What a lent thread allocated before was for other work.
            let fresh = items.par_iter().with_max_len(4).inspect(|_| heap::start_job());
            fresh.map(work).collect()
        }
    }
}

/// Runs `worker` once on each core that is free, but on no more than there are `jobs`.
pub fn each<U: Send>(jobs: usize, worker: impl Fn() -> U + Sync + Send) -> Vec<U> {
    let workers = jobs.min(rayon::current_num_threads());
    match LENT.try_lock() {
        Ok(_lent) if workers > 1 => {
            let fresh = (0..workers).into_par_iter().with_max_len(1).inspect(|_| heap::start_job());
            fresh.map(|_| worker()).collect()
        }
        unused => {
            drop(unused);
            vec![worker()]
        }
    }
}
