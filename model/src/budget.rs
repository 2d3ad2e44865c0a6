//! What one request may spend. Every loop that can be long asks it whether to go on.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::heap::{self, Reservation};

/// A request that has taken less than this may go on while memory is scarce.
const MODEST_BYTES: usize = 16 << 20;

/// Work that gives way runs for the first of these times, and then pauses for the second.
const TURN: Duration = Duration::from_millis(2);
const PAUSE: Duration = Duration::from_millis(40);

thread_local! {
    static LAST_PAUSE: Cell<Instant> = Cell::new(Instant::now());
}

/// When a request gives up, and says that its answer is partial. By default, never.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    end: Option<Instant>,
    memory: Option<MemoryLimits>,
    /// Set once, for all its clones, when it is cancelled or finds no memory.
    stop: Arc<OnceLock<Shortage>>,
    /// How many requests wait that it gives way to, once it gives way at all.
    waiting: Arc<OnceLock<Arc<AtomicUsize>>>,
}

/// The memory that a request has to fit in.
#[derive(Clone, Copy, Debug)]
pub struct MemoryLimits {
    /// Of the whole process. The last quarter is kept for requests that take little.
    pub heap_bytes: usize,
    /// Of the request's own answer, which is paged or cut to fit.
    pub answer_bytes: usize,
}

/// What a request ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Shortage {
    Time,
    Memory,
}

/// The failure of work whose [`Budget`] is spent.
#[derive(Clone, Copy, Debug)]
pub struct OutOfTime;

/// Spends a budget when it is dropped.
struct CancelOnDrop(Budget);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Checks a budget now and then.
pub struct Pace<'a> {
    budget: &'a Budget,
    steps: u8,
}

impl Pace<'_> {
    /// Counts one step, and fails soon after the budget is spent.
    pub fn step(&mut self) -> Result<(), OutOfTime> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps == 0 { self.budget.check() } else { Ok(()) }
    }
}

impl MemoryLimits {
    fn are_passed(self) -> bool {
        heap::held() > self.heap_bytes || (self.is_scarce() && heap::job_growth() > MODEST_BYTES)
    }

    fn is_scarce(self) -> bool {
        heap::held() > self.heap_bytes / 4 * 3
    }
}

impl Budget {
    /// One that is spent when `time` has gone by.
    pub fn after(time: Duration) -> Self {
        Self::default().within(time)
    }

    /// The same, for a part of the work that may take no more than `time`.
    pub fn within(&self, time: Duration) -> Self {
        let ends = [self.end, Instant::now().checked_add(time)];
        Self { end: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// The same, with limits on memory too.
    pub fn with_memory(self, limits: MemoryLimits) -> Self {
        Self { memory: Some(limits), ..self }
    }

    /// A new one that only memory can spend, for work that goes on while an answer is sent.
    pub fn without_time_limit(&self) -> Self {
        Self { memory: self.memory, ..Self::default() }
    }

    /// Spends it now, for all its clones.
    pub fn cancel(&self) {
        _ = self.stop.set(Shortage::Time);
    }

    /// A guard that does so when it is dropped, as with a future that nobody waits for.
    pub fn cancel_on_drop(&self) -> impl Send + use<> {
        CancelOnDrop(self.clone())
    }

    /// From now on, its checks leave most of the processor to others while any are `waiting`.
    pub fn give_way(&self, waiting: Arc<AtomicUsize>) {
        _ = self.waiting.set(waiting);
    }

    /// What has run out, if anything has.
    pub fn shortage(&self) -> Option<Shortage> {
        if self.memory.is_some_and(MemoryLimits::are_passed) {
            _ = self.stop.set(Shortage::Memory);
        }
        let is_late = self.end.is_some_and(|end| Instant::now() >= end);
        self.stop.get().copied().or(is_late.then_some(Shortage::Time))
    }

    /// Whether it is spent.
    pub fn has_passed(&self) -> bool {
        self.shortage().is_some()
    }

    /// Fails once it is spent. It may pause first, if it gives way to others.
    pub fn check(&self) -> Result<(), OutOfTime> {
        if self.has_passed() {
            return Err(OutOfTime);
        }
        let is_awaited = self.waiting.get().is_some_and(|waiting| waiting.load(Relaxed) > 0);
        if is_awaited && LAST_PAUSE.get().elapsed() > TURN {
            std::thread::sleep(PAUSE);
            LAST_PAUSE.set(Instant::now());
        }
        Ok(())
    }

    /// For a loop whose steps are too quick to be worth a check each.
    pub fn pace(&self) -> Pace<'_> {
        Pace { budget: self, steps: 0 }
    }

    /// Claims room for a large allocation, which a later check would notice too late.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, OutOfTime> {
        let reservation = Reservation::new(bytes);
        self.check().map(|()| reservation)
    }

    /// Whether only requests that take little may go on.
    pub fn is_memory_scarce(&self) -> bool {
        self.memory.is_some_and(MemoryLimits::is_scarce)
    }

    /// How large the answer may be.
    pub fn answer_bytes(&self) -> usize {
        self.memory.map_or(usize::MAX, |limits| limits.answer_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scarce_memory_stops_only_the_requests_that_take_much() {
        let limits = MemoryLimits { heap_bytes: 1000 << 20, answer_bytes: 0 };
        let request = || {
            heap::start_job();
            Budget::default().with_memory(limits)
        };
        let _others = request().reserve(740 << 20).unwrap();

        let large = request();
        assert!(large.reserve(20 << 20).is_err());
        assert_eq!(large.shortage(), Some(Shortage::Memory));
        let _modest = request().reserve(15 << 20).unwrap();

        let _all = Reservation::new(300 << 20);
        assert!(request().has_passed());
    }

    #[test]
    fn a_part_ends_with_the_whole_but_not_the_other_way() {
        let whole = Budget::after(Duration::from_secs(3600));
        assert!(whole.within(Duration::ZERO).has_passed() && !whole.has_passed());
        let part = whole.within(Duration::MAX);
        whole.cancel();
        assert!(part.has_passed());
    }
}
