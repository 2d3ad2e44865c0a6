//! Shares the cores out, so that slow requests never hold up quick ones.
//!
//! Every request starts in the quick lane, in order of arrival. One that outstays its time there
//! moves to the slow lane, or is refused if that is full. Slow requests give way while any request
//! waits for a seat.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use concord_engine::Budget;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::error::{Error, Result};
use crate::limits::{QUEUE_TIME, QUICK_SEATS_PER_CORE, QUICK_TIME};

/// The two lanes, each with a number of seats.
pub struct Gate {
    quick: Arc<Semaphore>,
    slow: Arc<Semaphore>,
    queue_time: Duration,
    /// How many requests wait for a seat.
    waiting: Arc<AtomicUsize>,
}

/// Counts one request as waiting, until it is dropped.
struct Waiting<'a>(&'a AtomicUsize);

impl<'a> Waiting<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// How many threads can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Gate {
    /// The quick lane's seats follow from the cores.
    pub fn new(slow_seats: usize) -> Self {
        let lane = |seats: usize| Arc::new(Semaphore::new(seats.min(Semaphore::MAX_PERMITS)));
        Self {
            quick: lane(QUICK_SEATS_PER_CORE * cores()),
            slow: lane(slow_seats),
            queue_time: QUEUE_TIME,
            waiting: Arc::default(),
        }
    }

    /// Runs `work` on a thread of its own. It should end soon after `budget` is spent.
    pub async fn run<T: Send + 'static>(
        &self,
        budget: Budget,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let busy = || {
            Error::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again in a moment")
        };
        // The server drops a request's future when its client leaves.
        let _cancel = budget.cancel_on_drop();
        let waiting = Waiting::new(&self.waiting);
        let seat = timeout(self.queue_time, self.quick.clone().acquire_owned()).await;
        drop(waiting);
        let seat = Arc::new(Mutex::new(seat.ok().and_then(Result::ok).ok_or_else(busy)?));
        // The thread shares the seat, so it stays taken until the work has really ended.
        let held = seat.clone();
        let mut task = tokio::task::spawn_blocking(move || {
            let _seat = held;
            work()
        });
        let outcome = match timeout(QUICK_TIME, &mut task).await {
            Ok(outcome) => outcome,
            Err(_) => {
                let slow = self.slow.clone().try_acquire_owned().map_err(|_| busy())?;
                *seat.lock().expect("no holder panics") = slow;
                budget.give_way(self.waiting.clone());
                task.await
            }
        };
        outcome.map_err(|_| Error::internal("the request hit a fault in Concord; please report it"))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use tokio::task::{JoinHandle, yield_now};

    use super::*;

    fn gate(quick: usize, slow: usize) -> Arc<Gate> {
        let quick = Arc::new(Semaphore::new(quick));
        Arc::new(Gate { quick, queue_time: Duration::from_secs(60), ..Gate::new(slow) })
    }

    /// Work that ends only when it is cancelled, and a channel that closes then.
    async fn endless(gate: &Arc<Gate>) -> (JoinHandle<Result<()>>, mpsc::Receiver<()>) {
        let (gate, budget, (sender, news)) = (gate.clone(), Budget::default(), mpsc::channel());
        let request = tokio::spawn(async move {
            let work = budget.clone();
            gate.run(budget, move || {
                sender.send(()).unwrap();
                while !work.has_passed() {
                    std::thread::sleep(Duration::from_millis(1));
                }
            })
            .await
        });
        while news.try_recv().is_err() {
            yield_now().await;
        }
        (request, news)
    }

    #[tokio::test]
    async fn slow_work_makes_way_until_its_lane_is_full() {
        let gate = gate(1, 2);
        let slow = [endless(&gate).await, endless(&gate).await];
        let (refused, news) = endless(&gate).await;
        assert_eq!(refused.await.unwrap().unwrap_err().status, 503);
        assert!(news.recv().is_err());
        assert_eq!(gate.run(Budget::default(), || 7).await.unwrap(), 7);
        assert!(slow.iter().all(|(request, _)| !request.is_finished()));
    }

    #[tokio::test]
    async fn a_client_that_leaves_cancels_its_work() {
        let (request, news) = endless(&gate(1, 1)).await;
        request.abort();
        assert!(request.await.unwrap_err().is_cancelled());
        assert!(news.recv().is_err());
    }

    #[tokio::test]
    async fn a_request_that_gets_no_seat_is_refused() {
        let gate = Gate { queue_time: Duration::ZERO, ..Arc::into_inner(gate(0, 1)).unwrap() };
        assert_eq!(gate.run(Budget::default(), || ()).await.unwrap_err().status, 503);
        assert_eq!(gate.waiting.load(Relaxed), 0);
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let gate = gate(1, 1);
        assert_eq!(gate.run::<()>(Budget::default(), || panic!()).await.unwrap_err().status, 500);
        assert_eq!(gate.run(Budget::default(), || 7).await.unwrap(), 7);
    }
}
