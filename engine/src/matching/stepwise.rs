//! Runs a regex a byte at a time, so that a search within one long line can be stopped.
//!
//! The library's engines cannot be interrupted. This is the textbook simulation of its automaton,
//! which is slower than they are but finds the same matches.

use concord_model::Budget;
use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;
use regex_automata::{Input, Match, MatchError};

/// The budget is asked after this many threads have taken a step.
const STEPS_BETWEEN_CHECKS: usize = 1 << 16;

/// The searches of one regex in one text.
pub struct Stepwise<'a> {
    nfa: &'a NFA,
    text: &'a str,
    budget: &'a Budget,
    /// The ways in which a match may go on from the place at hand, the preferred first.
    threads: Vec<Thread>,
    /// For each state, the last round in which it was reached.
    reached: Vec<u64>,
    round: u64,
    pending: Vec<StateID>,
}

#[derive(Clone, Copy)]
struct Thread {
    state: StateID,
    /// Where its match began.
    start: usize,
}

impl<'a> Stepwise<'a> {
    /// Nothing is searched yet.
    pub fn new(nfa: &'a NFA, text: &'a str, budget: &'a Budget) -> Self {
        let reached = vec![0; nfa.states().len()];
        Self { nfa, text, budget, reached, threads: Vec::new(), round: 0, pending: Vec::new() }
    }

    /// The first match within the span of `input`. It gives up when the budget is spent.
    pub fn find(&mut self, input: &Input) -> Result<Option<Match>, MatchError> {
        let (mut found, mut steps, mut stepping) = (None, 0, Vec::new());
        self.threads.clear();
        self.round += 1;
        for at in input.start()..=input.end() {
            if found.is_none() && self.text.is_char_boundary(at) {
                self.follow(Thread { state: self.nfa.start_anchored(), start: at }, at);
            } else if found.is_some() && self.threads.is_empty() {
                break;
            }
            steps += 1 + self.threads.len();
            if steps > STEPS_BETWEEN_CHECKS {
                self.budget.check().map_err(|_| MatchError::gave_up(at))?;
                steps = 0;
            }
            std::mem::swap(&mut stepping, &mut self.threads);
            self.round += 1;
            let byte = self.text.as_bytes()[..input.end()].get(at).copied();
            for Thread { state, start } in stepping.drain(..) {
                let state = self.nfa.state(state);
                if let State::Match { .. } = state {
                    // The threads after this one could only give a match that is less preferred.
                    found = Some(Match::must(0, start..at));
                    break;
                } else if let Some(state) = byte.and_then(|byte| after(state, byte)) {
                    self.follow(Thread { state, start }, at + 1);
                }
            }
        }
        Ok(found)
    }

    /// Adds the threads that `thread` leads to without reading a byte.
    fn follow(&mut self, thread: Thread, at: usize) {
        self.pending.push(thread.state);
        while let Some(state) = self.pending.pop() {
            if std::mem::replace(&mut self.reached[state], self.round) == self.round {
                continue;
            }
            match self.nfa.state(state) {
                State::Union { alternates } => self.pending.extend(alternates.iter().rev()),
                &State::BinaryUnion { alt1, alt2 } => self.pending.extend([alt2, alt1]),
                &State::Capture { next, .. } => self.pending.push(next),
                &State::Look { look, next } => {
                    if self.nfa.look_matcher().matches(look, self.text.as_bytes(), at) {
                        self.pending.push(next);
                    }
                }
                _ => self.threads.push(Thread { state, ..thread }),
            }
        }
    }
}

/// The state that `byte` leads to.
fn after(state: &State, byte: u8) -> Option<StateID> {
    match state {
        State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
        State::Sparse(transitions) => transitions.matches_byte(byte),
        State::Dense(transitions) => transitions.matches_byte(byte),
        _ => None,
    }
}
