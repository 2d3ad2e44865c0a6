//! Counts the work of a job at two sizes.

use std::alloc::System;
use std::sync::{Mutex, PoisonError};

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use crate::support::Project;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;
static TURN: Mutex<()> = Mutex::new(());

/// Ten times the input may cost this many times the work. Quadratic work costs about 100.
const MOST_GROWTH: usize = 15;

/// Indexing `fixture(10 * size)` costs about ten times as much as `fixture(size)`, or less.
#[track_caller]
pub fn check_indexing(size: usize, fixture: impl Fn(usize) -> String) {
    check_growth(size, |size| {
        let project = Project::new(&fixture(size));
        move || drop(project.index())
    });
}

/// `prepare` sets up a job of the given size, and only the job is counted.
#[track_caller]
pub fn check_growth<Job: FnOnce()>(size: usize, prepare: impl Fn(usize) -> Job) {
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let [small, large] = [size, 10 * size].map(|size| {
        let job = prepare(size);
        let region = Region::new(ALLOCATOR);
        job();
        region.change()
    });
    let counts = [
        ("allocations", small.allocations, large.allocations),
        ("bytes", small.bytes_allocated, large.bytes_allocated),
    ];
    for (what, small, large) in counts {
        assert!(large <= MOST_GROWTH * small, "{what} grew from {small} to {large}");
    }
}
