//! The memory that evaluation works in, and the quotas that it pays from.

use std::cell::Cell;
use std::fmt::Display;

use bumpalo::Bump;
use bumpalo::collections::{String as BumpString, Vec as BumpVec};
use concord_model::Budget;

use super::fault::{Fault, Outcome};
use crate::limits::{TABLEGEN_ROOT, TABLEGEN_STATEMENT, TableGenLimits};
use crate::quota::{Cost, OverQuota, Quota};

/// Looking at this many names or bytes costs about as much as evaluating one expression.
const SCANNED_IN_A_STEP: usize = 16;

/// About what one entry of a hash table takes, with the table's room to grow.
pub const ENTRY_BYTES: usize = 96;

/// A request's budget is checked after this many steps, and before this many bytes are taken.
const UNCHECKED_STEPS: usize = 4096;
const UNCHECKED_BYTES: usize = 1 << 20;

/// Holds all values until their root is done. Each is paid for before it is made.
pub struct Arena<'a> {
    bump: &'a Bump,
    root: Quota,
    statement: Quota,
    /// That of the request which waits, if one does.
    budget: Option<Budget>,
    unchecked_steps: Cell<usize>,
}

/// The fault of a statement that `does` more than it may, as in "takes more than 9 steps".
pub fn statement_limit(does: impl Display) -> Box<Fault> {
    Box::new(Fault { cause: format!("it {does}"), is_limit: true })
}

/// The same, where it is the whole root that does too much.
pub fn root_limit(does: impl Display) -> Box<Fault> {
    Box::new(Fault {
        cause: format!("its root file, with all it includes, {does}"),
        is_limit: true,
    })
}

fn quota(TableGenLimits { steps, bytes, .. }: TableGenLimits) -> Quota {
    Quota::new(Cost { steps, bytes })
}

impl<'a> Arena<'a> {
    /// One for a new root.
    pub fn new(bump: &'a Bump) -> Self {
        Self {
            bump,
            root: quota(TABLEGEN_ROOT),
            statement: quota(TABLEGEN_STATEMENT),
            budget: None,
            unchecked_steps: Cell::new(0),
        }
    }

    /// Gives a request the quota of a whole root. All work fails once its `budget` is spent.
    pub fn start_request(&mut self, budget: &Budget) {
        *self = Self { budget: Some(budget.clone()), ..Self::new(self.bump) };
    }

    /// The memory that it has claimed.
    pub fn bytes(&self) -> usize {
        self.bump.allocated_bytes()
    }

    /// Gives the next statement at the top a quota of its own.
    pub fn start_statement(&mut self) {
        self.statement = quota(TABLEGEN_STATEMENT);
    }

    /// The root does not pay for what a statement is refused.
    fn pay(&self, cost: impl Fn(&Quota) -> Result<(), OverQuota>) -> Outcome<()> {
        cost(&self.statement).map_err(|over| statement_limit(format_args!("takes {over}")))?;
        cost(&self.root).map_err(|over| root_limit(format_args!("takes {over}")))
    }

    /// Pays for `steps` steps.
    pub fn work(&self, steps: usize) -> Outcome<()> {
        self.pay(|quota| quota.work(steps as u64))?;
        if let Some(budget) = &self.budget {
            self.unchecked_steps.update(|unchecked| unchecked + steps);
            if self.unchecked_steps.get() > UNCHECKED_STEPS {
                budget.check().map_err(|_| statement_limit("is stopped"))?;
                self.unchecked_steps.set(0);
            }
        }
        Ok(())
    }

    /// Pays for looking at `count` names or bytes.
    pub fn scan(&self, count: usize) -> Outcome<()> {
        self.work(count / SCANNED_IN_A_STEP)
    }

    /// Pays for `bytes` that are held elsewhere.
    pub fn hold(&self, bytes: usize) -> Outcome<()> {
        self.pay(|quota| quota.hold(bytes))?;
        match &self.budget {
            Some(budget) if bytes > UNCHECKED_BYTES => {
                budget.reserve(bytes).map(drop).map_err(|_| statement_limit("is stopped"))
            }
            _ => Ok(()),
        }
    }

    /// Moves `value` in.
    pub fn put<T>(&self, value: T) -> Outcome<&'a T> {
        self.hold(size_of::<T>())?;
        Ok(self.bump.alloc(value))
    }

    /// Room for `count` elements. The caller must push no more.
    pub fn room<T>(&self, count: usize) -> Outcome<BumpVec<'a, T>> {
        self.work(count)?;
        self.hold(count.saturating_mul(size_of::<T>()))?;
        Ok(BumpVec::with_capacity_in(count, self.bump))
    }

    /// Moves `elements` in.
    pub fn slice<T>(&self, elements: impl ExactSizeIterator<Item = T>) -> Outcome<&'a [T]> {
        let mut slice = self.room(elements.len())?;
        slice.extend(elements);
        Ok(slice.into_bump_slice())
    }

    /// The elements of all `parts`, one after another.
    pub fn concatenated<T: Copy>(&self, parts: &[&[T]]) -> Outcome<&'a [T]> {
        let mut all = self.room(parts.iter().map(|part| part.len()).sum())?;
        parts.iter().for_each(|part| all.extend_from_slice_copy(part));
        Ok(all.into_bump_slice())
    }

    /// `texts`, with `separator` between them.
    pub fn joined<'t>(
        &self,
        texts: impl IntoIterator<Item = &'t str> + Clone,
        separator: &'t str,
    ) -> Outcome<&'a str> {
        let pieces = || itertools::intersperse(texts.clone(), separator);
        let (count, bytes) = (pieces().count(), pieces().map(str::len).sum());
        self.work(count)?;
        self.hold(bytes)?;
        let mut all = BumpString::with_capacity_in(bytes, self.bump);
        pieces().for_each(|piece| all.push_str(piece));
        Ok(all.into_bump_str())
    }

    /// A copy of `text`.
    pub fn string(&self, text: &str) -> Outcome<&'a mut str> {
        self.hold(text.len())?;
        Ok(self.bump.alloc_str(text))
    }
}
