//! Keeps the roots that have been run, so that later questions about them are answered at once.
//!
//! A run needs a deep stack, and its values borrow from each other. So each stays on a thread of
//! its own, which ends when the way to it is dropped. A `Cache` would not do to hold them: a run
//! grows with its answers, and a full cache turns a large newcomer away.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use concord_languages::evaluate::{Evaluate, Input, Question, Record};
use concord_languages::link::STACK_BYTES;
use concord_model::{AtPath, BlobId, Budget, OutOfTime, heap};

use crate::error::Result;
use crate::limits::{EVALUATION_BYTES, EVALUATIONS};

/// How often a request that waits for a run looks at its own budget.
const PATIENCE: Duration = Duration::from_millis(20);

/// For each file of a unit: its content, and the line and the target of each of its includes.
pub type Key = Arc<[(BlobId, Vec<(u32, usize)>)]>;

/// The runs that were asked last. They depend on contents alone, so all trees and views share them.
#[derive(Clone, Default)]
pub struct Evaluations(Arc<Mutex<Runs>>);

/// The one that was asked last is first.
#[derive(Default)]
struct Runs(VecDeque<Arc<Run>>);

/// The way to one run. It takes requests while the run is still starting.
struct Run {
    key: Key,
    requests: Sender<Request>,
    bytes: Arc<AtomicUsize>,
}

struct Request {
    question: Question,
    budget: Budget,
    reply: Sender<Answer>,
}

type Answer = Result<Option<Record>, OutOfTime>;

impl Evaluations {
    /// Frees all runs.
    pub fn clear(&self) {
        self.runs().0.clear();
    }

    /// Asks the run of `key`. If there is none, `evaluate` makes one of the `inputs`, of which
    /// `root` is the first.
    pub fn ask(
        &self,
        (key, root): (&Key, &Path),
        evaluate: Evaluate,
        inputs: impl Fn() -> Result<Vec<Input>>,
        question: &Question,
        budget: &Budget,
    ) -> Result<Option<Record>> {
        loop {
            let known = self.runs().find(key);
            let (run, is_own) = match known {
                Some(run) => (run, false),
                None => self.start(key, evaluate, inputs()?, budget).at(root)?,
            };
            if let Some(answer) = run.ask(question, budget) {
                self.runs().trim(EVALUATION_BYTES);
                return Ok(answer?);
            }
            // The request that started it was stopped, which is no reason for this one to be.
            self.runs().0.retain(|other| !Arc::ptr_eq(other, &run));
            budget.check()?;
            assert!(!is_own, "the run of {} has panicked", root.display());
        }
    }

    /// The run of `key`, and whether it is new. Another request may have started one meanwhile.
    fn start(
        &self,
        key: &Key,
        evaluate: Evaluate,
        inputs: Vec<Input>,
        budget: &Budget,
    ) -> io::Result<(Arc<Run>, bool)> {
        let mut runs = self.runs();
        if let Some(run) = runs.find(key) {
            return Ok((run, false));
        }
        // Its size is not known yet, and the room is needed while it grows.
        runs.trim(EVALUATION_BYTES / 2);
        let run = Arc::new(Run::start(key.clone(), evaluate, inputs, budget.clone())?);
        runs.0.push_front(run.clone());
        runs.0.truncate(EVALUATIONS);
        Ok((run, true))
    }

    fn runs(&self) -> MutexGuard<'_, Runs> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Runs {
    /// The run of `key`, which becomes the first.
    fn find(&mut self, key: &Key) -> Option<Arc<Run>> {
        let run = self.0.remove(self.0.iter().position(|run| run.key == *key)?)?;
        self.0.push_front(run.clone());
        Some(run)
    }

    /// Keeps those that fit in `room`, from the first on.
    fn trim(&mut self, mut room: usize) {
        self.0.retain(|run| {
            let rest = room.checked_sub(run.bytes.load(Relaxed));
            room = rest.unwrap_or(room);
            rest.is_some()
        });
    }
}

impl Run {
    /// It ends without an answer if `budget` is spent before the root has run.
    fn start(key: Key, evaluate: Evaluate, inputs: Vec<Input>, budget: Budget) -> io::Result<Self> {
        let (requests, asked) = channel();
        let run = Self { key, requests, bytes: Arc::default() };
        let bytes = run.bytes.clone();
        let thread = std::thread::Builder::new().name("records".into()).stack_size(STACK_BYTES);
        thread.spawn(move || {
            evaluate(inputs, &budget, &mut |records| {
                for Request { question, budget, reply } in &asked {
                    heap::start_job();
                    let record = records.record(&question, &budget);
                    bytes.store(records.bytes(), Relaxed);
                    _ = reply.send(record);
                }
            })
        })?;
        Ok(run)
    }

    /// `None` if the run has ended.
    fn ask(&self, question: &Question, budget: &Budget) -> Option<Answer> {
        let (reply, replies) = channel();
        let request = Request { question: question.clone(), budget: budget.clone(), reply };
        self.requests.send(request).ok()?;
        loop {
            match replies.recv_timeout(PATIENCE) {
                Ok(answer) => return Some(answer),
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) if budget.has_passed() => {
                    return Some(Err(OutOfTime));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use concord_languages::evaluate::Records;

    use super::*;

    /// A run that makes no records, and claims a MiB for each of its inputs.
    struct Ballast(usize);

    impl Records for Ballast {
        fn record(&mut self, _: &Question, _: &Budget) -> Answer {
            Ok(None)
        }

        fn bytes(&self) -> usize {
            self.0 << 20
        }
    }

    const BALLAST: Evaluate = |inputs, budget, ask| {
        budget.check()?;
        ask(&mut Ballast(inputs.len()));
        Ok(())
    };

    /// Asks the root numbered `root`, and tells whether it had to be run.
    fn is_run(all: &Evaluations, root: u32, mebibytes: usize, budget: &Budget) -> Result<bool> {
        let (key, was_read) = ([(BlobId(root), Vec::new())].into(), std::cell::Cell::new(false));
        let inputs = || {
            was_read.set(true);
            Ok((0..mebibytes).map(|_| Input { text: String::new(), includes: vec![] }).collect())
        };
        let question = Question { name: "A".into(), origin: Default::default(), patterns: 0..0 };
        all.ask((&key, Path::new("a.td")), BALLAST, inputs, &question, budget)?;
        Ok(was_read.get())
    }

    /// Those of `roots` that had to be run, when they are asked in turn.
    fn runs(roots: impl IntoIterator<Item = u32>, mebibytes: usize) -> Vec<u32> {
        let (all, budget) = (Evaluations::default(), Budget::default());
        roots.into_iter().filter(|&root| is_run(&all, root, mebibytes, &budget).unwrap()).collect()
    }

    #[test]
    fn a_newcomer_takes_the_room_of_the_least_recent() {
        assert_eq!(runs([1, 2, 1, 3, 3, 1, 2], 100), [1, 2, 3, 2]);
    }

    #[test]
    fn neither_a_vast_run_nor_too_many_are_kept() {
        assert_eq!(runs([1, 1], 300), [1, 1]);
        let last = EVALUATIONS as u32;
        assert!(runs((0..=last).chain([1, 0]), 0).ends_with(&[last, 0]));
    }

    #[test]
    fn a_run_that_was_stopped_is_started_again() {
        let (all, spent) = (Evaluations::default(), Budget::after(Duration::ZERO));
        assert!(is_run(&all, 1, 1, &spent).is_err());
        assert!(is_run(&all, 1, 1, &Budget::default()).unwrap());
    }
}
