//! Counts the bytes that the process has allocated, so that a server can stay within a limit.
//!
//! A count at the allocator misses nothing that Rust code holds, where estimates at each place that
//! allocates would. Every figure is 0 unless the program's allocator is a [`Metered`] one.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

/// A thread adds its count to the process's in steps of this size, so that threads seldom contend.
const STEP_BYTES: usize = 64 << 10;

static HELD: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static TALLY: Tally = const { Tally { unshared: Cell::new(0), growth: Cell::new(0) } };
}

/// What one thread has allocated, less what it has freed.
struct Tally {
    /// Not yet in [`HELD`].
    unshared: Cell<isize>,
    /// In [`HELD`] since [`start_job`].
    growth: Cell<isize>,
}

impl Tally {
    fn share(&self) {
        let bytes = self.unshared.take();
        self.growth.set(self.growth.get() + bytes);
        HELD.fetch_add(bytes, Relaxed);
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        self.share();
    }
}

#[inline]
fn count(bytes: isize) {
    let counted = TALLY.try_with(|tally| {
        tally.unshared.set(tally.unshared.get() + bytes);
        if tally.unshared.get().unsigned_abs() >= STEP_BYTES {
            tally.share();
        }
    });
    // A thread that is ending has no tally any more.
    if counted.is_err() {
        HELD.fetch_add(bytes, Relaxed);
    }
}

/// The bytes that the process holds.
pub fn held() -> usize {
    HELD.load(Relaxed).try_into().unwrap_or(0)
}

/// Starts [`job_growth`] from 0 on this thread.
pub fn start_job() {
    TALLY.with(|tally| tally.growth.set(0));
}

/// How much this thread has added to [`held`] since [`start_job`].
pub fn job_growth() -> usize {
    TALLY.with(|tally| tally.growth.get().try_into().unwrap_or(0))
}

/// Bytes that count as held until it is dropped, because they are about to be allocated.
#[must_use]
pub struct Reservation(isize);

impl Reservation {
    /// Counts `bytes` from now on.
    pub fn new(bytes: usize) -> Self {
        count(bytes as isize);
        Self(bytes as isize)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        count(-self.0);
    }
}

/// An allocator that counts what passes through it to another.
pub struct Metered<A>(pub A);

// SAFETY: each call goes to the inner allocator as it came, and counting never allocates from it.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { self.0.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { self.0.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { self.0.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { self.0.dealloc(pointer, layout) }
    }
}
