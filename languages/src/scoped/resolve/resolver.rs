//! What a resolver keeps, and the bounds on its work.

use std::cell::{Cell, RefCell};

use concord_model::{Budget, FileId, Name};
use rustc_hash::FxHashMap;

use super::value::{Handle, Value};
use crate::resolve::{Codebase, Error};
use crate::scoped::parsed::ExpressionId;
use crate::scoped::paths::{Import, Paths};
use crate::stack;

/// One name may take so many steps, and so many within each other.
const STEPS: usize = 20_000;
const DEPTH: usize = 1500;

/// Resolves the files of one family of languages.
pub struct Resolver<'a> {
    pub(super) codebase: &'a dyn Codebase,
    pub(super) budget: Budget,
    /// Each with whether it rests on a guess. One that is being worked out is unknown.
    pub(super) values: RefCell<FxHashMap<(FileId, ExpressionId), (Value, bool)>>,
    pub(super) imports: RefCell<FxHashMap<(FileId, Name), Option<Import>>>,
    /// The aliases, and the scopes with a name, that are being followed. They may lead in a circle.
    following: RefCell<Vec<(Handle, Option<Name>)>>,
    /// The answer so far rests on a guess.
    pub(super) is_doubted: Cell<bool>,
    steps: Cell<usize>,
    depth: Cell<usize>,
    failure: RefCell<Option<Error>>,
}

impl<'a> Resolver<'a> {
    /// With nothing learnt yet.
    pub fn new(codebase: &'a dyn Codebase, budget: Budget) -> Self {
        Self {
            codebase,
            budget,
            values: RefCell::default(),
            imports: RefCell::default(),
            following: RefCell::default(),
            is_doubted: Cell::default(),
            steps: Cell::default(),
            depth: Cell::default(),
            failure: RefCell::default(),
        }
    }

    /// Does all the `work` for one name, and says whether its answer rests on a guess.
    pub(super) fn afresh<T>(&self, work: impl FnOnce() -> T) -> Result<(T, bool), Error> {
        self.budget.check()?;
        self.steps.set(0);
        self.is_doubted.set(false);
        let answer = work();
        if self.steps.get() > STEPS {
            // What was left unknown for want of steps must not stay so for other names.
            self.values.borrow_mut().clear();
            self.doubt();
        }
        self.failure.take().map_or(Ok((answer, self.is_doubted.get())), Err)
    }

    /// Does one step, unless there have been too many.
    pub(super) fn step<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        self.steps.update(|steps| steps + 1);
        if self.steps.get() > STEPS || self.depth.get() > DEPTH {
            return T::default();
        }
        self.depth.update(|depth| depth + 1);
        let answer = stack::with_room(work);
        self.depth.update(|depth| depth - 1);
        answer
    }

    /// The same, unless `handle` is being followed already for `name`.
    pub(super) fn follow<T: Default>(
        &self,
        handle: &Handle,
        name: Option<&str>,
        work: impl FnOnce() -> T,
    ) -> T {
        let key = (handle.clone(), name.map(Name::from));
        if self.following.borrow().contains(&key) {
            return T::default();
        }
        self.following.borrow_mut().push(key);
        let answer = self.step(work);
        self.following.borrow_mut().pop();
        answer
    }

    /// Says that the answer rests on a guess.
    pub(super) fn doubt(&self) {
        self.is_doubted.set(true);
    }

    /// The same, if it `is_guess`.
    pub(super) fn doubt_if(&self, is_guess: bool) {
        self.is_doubted.update(|it| it || is_guess);
    }

    /// A failure to read the index is kept, and ends the work on the current name.
    pub(super) fn or_fail<T: Default>(&self, read: concord_model::Result<T>) -> T {
        read.unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error.into());
            T::default()
        })
    }

    /// The scope of a whole file. `None` if it is too large, or in a language with no such rules.
    pub(super) fn top_of(&self, file: FileId) -> Option<Handle> {
        let parsed = self.or_fail(self.codebase.parsed(file))?.content.downcast().ok()?;
        Some(Handle { file, parsed, id: 0 })
    }

    /// The paths of the tree that has `file`.
    pub(super) fn paths(&self, file: FileId) -> Paths<'_> {
        Paths {
            codebase: self.codebase,
            tree: self.codebase.file(file).tree,
            failure: &self.failure,
        }
    }
}
