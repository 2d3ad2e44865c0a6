//! Charges a quota for the tokens that expansion copies.

use crate::cpp::parse::Token;
use crate::quota::{OverQuota, Quota};

/// Going through this much text counts as one step.
pub const BYTES_IN_A_STEP: usize = 16;

/// Most copies are dropped again at once, so each costs steps, and only the peak costs memory.
pub struct Tally<'a> {
    pub quota: &'a Quota,
    /// How many tokens are held now. Whoever drops some lowers it.
    pub held: usize,
    /// For how many tokens memory is paid.
    pub paid: usize,
}

impl Tally<'_> {
    /// Pays for a copy of `tokens`. Call it before the copy is made.
    pub fn copy(&mut self, tokens: &[Token]) -> Result<(), OverQuota> {
        let steps = tokens.iter().map(|token| 1 + token.text.len() / BYTES_IN_A_STEP);
        self.quota.work(steps.sum::<usize>() as u64)?;
        self.held += tokens.len();
        let unpaid = self.held.saturating_sub(self.paid);
        self.paid += unpaid;
        self.quota.hold(unpaid * size_of::<Token>())
    }

    /// Pays for a lasting copy of `tokens`, and of their text.
    pub fn keep(&self, tokens: &[Token]) -> Result<(), OverQuota> {
        self.quota.hold(tokens.iter().map(|token| size_of::<Token>() + token.text.len()).sum())
    }
}
