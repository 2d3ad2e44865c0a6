//! The state of the lookups in one tree, and the quota that each question has.

use std::hash::Hash;
use std::rc::Rc;

use concord_model::{Budget, FileId, Name, Place, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::class::Classes;
use super::guesses::Guesses;
use super::memo::{Memo, Memos};
use super::namesakes::Namesakes;
use super::scope::Scope;
use super::view::View;
use crate::resolve::{Codebase, Decl, Holder, SourceFile, Symbols};
use crate::stack;

/// Templates can recurse without end, so each name gets this much work and no more.
const STEPS: u32 = 20_000;
const DEPTH: u32 = 200;
const STEPS_BETWEEN_CHECKS: u32 = 64;

/// Once it holds so many symbols and classes, it starts afresh at the next file.
const MOST_HELD: usize = 600_000;

/// Answers questions about one file at a time, the *reader*, and remembers what it learns.
pub struct Resolver<'e> {
    pub(super) codebase: &'e dyn Codebase,
    pub(super) reader: SourceFile<'e>,
    pub(super) tables: FxHashMap<FileId, Symbols>,
    held_symbols: usize,
    pub(super) views: FxHashMap<FileId, View>,
    /// By the name of a scope and of its member.
    pub(super) holders: FxHashMap<(Name, Name), Rc<[Holder]>>,
    /// Those of the same keys that a rule may declare for a TableGen record.
    pub(super) made_by_rules: FxHashSet<(Name, Name)>,
    pub(super) namesakes: Namesakes,
    pub(super) guesses: FxHashMap<Name, Guesses>,
    /// What follows `#define`, for each macro that was expanded.
    pub(super) macro_texts: FxHashMap<Decl, Rc<str>>,
    /// The scope around each function's local types, by the function's place.
    pub(super) local_scopes: FxHashMap<Place, Scope>,
    pub(super) classes: Classes,
    pub(super) memos: Memos,
    /// How often an answer has depended on the reader.
    pub(super) taints: u64,
    /// How often a step was refused.
    pub(super) cuts: u64,
    pub(super) budget: Budget,
    pub(super) steps: u32,
    pub(super) depth: u32,
    /// A damaged file reads as empty, and fails the answer at the end.
    pub(super) failure: Option<concord_model::Error>,
}

impl<'e> Resolver<'e> {
    /// One that reads `reader` first. When `budget` is spent, the caller must discard the answer.
    pub fn new(codebase: &'e dyn Codebase, reader: FileId, budget: &Budget) -> Self {
        Self {
            codebase,
            reader: codebase.file(reader),
            tables: FxHashMap::default(),
            held_symbols: 0,
            views: FxHashMap::default(),
            holders: FxHashMap::default(),
            made_by_rules: FxHashSet::default(),
            namesakes: Namesakes::default(),
            guesses: FxHashMap::default(),
            macro_texts: FxHashMap::default(),
            local_scopes: FxHashMap::default(),
            classes: Classes::default(),
            memos: Memos::default(),
            taints: 0,
            cuts: 0,
            budget: budget.clone(),
            steps: 0,
            depth: 0,
            failure: None,
        }
    }

    /// Makes `file` the reader.
    pub fn turn_to(&mut self, file: FileId) {
        if file == self.reader.id {
            return;
        }
        if !self.reader.tree.contains(file) || self.held_symbols + self.classes.len() > MOST_HELD {
            *self = Self::new(self.codebase, file, &self.budget);
            return;
        }
        if self.reader.is_translation_unit() {
            self.views.remove(&self.reader.id);
        }
        self.memos.forget_reader();
        self.guesses.clear();
        self.local_scopes.clear();
        self.reader = self.codebase.file(file);
    }

    /// Runs one question, with a fresh quota.
    pub(super) fn answer<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> Result<T> {
        self.steps = 0;
        let answer = question(self);
        self.failure.take().map_or(Ok(answer), Err)
    }

    /// The answer of `work` for `key`. If the work needs its own answer, it gets the default.
    pub fn remembered<K: Clone + Eq + Hash, V: Clone + Default>(
        &mut self,
        memo: fn(&mut Memos) -> &mut Memo<K, V>,
        key: K,
        work: impl FnOnce(&mut Self) -> V,
    ) -> V {
        self.remembered_or(memo, key, |_| V::default(), |this, _| work(this))
    }

    /// As [`Self::remembered`], where `meanwhile` gives what stands until the work is done.
    pub fn remembered_or<K: Clone + Eq + Hash, V: Clone>(
        &mut self,
        memo: fn(&mut Memos) -> &mut Memo<K, V>,
        key: K,
        meanwhile: impl FnOnce(&mut Self) -> V,
        work: impl FnOnce(&mut Self, &V) -> V,
    ) -> V {
        let known = memo(&mut self.memos);
        if let Some(answer) = known.shared.get(&key) {
            return answer.clone();
        } else if let Some(answer) = known.own.get(&key) {
            self.taints += 1;
            return answer.clone();
        }
        let (taints, cuts) = (self.taints, self.cuts);
        let meanwhile = meanwhile(self);
        memo(&mut self.memos).own.insert(key.clone(), meanwhile.clone());
        let answer = self.nested(|this| Some(work(this, &meanwhile))).unwrap_or(meanwhile);
        let known = memo(&mut self.memos);
        known.own.remove(&key);
        // What was cut short would come out better with a fresh quota.
        if self.cuts == cuts {
            let kept = if self.taints == taints { &mut known.shared } else { &mut known.own };
            kept.insert(key, answer.clone());
        }
        answer
    }

    /// Runs `step` unless the quota is spent.
    pub(super) fn nested<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) && self.budget.has_passed() {
            self.steps = self.steps.max(STEPS);
        }
        if self.is_spent() || self.depth >= DEPTH {
            self.cuts += 1;
            return T::default();
        }
        self.depth += 1;
        let outcome = stack::with_room(|| step(self));
        self.depth -= 1;
        outcome
    }

    /// Whether the question's quota is used up. What is found after that must not be remembered.
    pub(super) fn is_spent(&self) -> bool {
        self.steps >= STEPS
    }

    /// The value of `outcome`. An error is kept for the end of the question.
    pub(super) fn or_fail<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure = Some(error);
            self.cuts += 1;
            T::default()
        })
    }

    /// The symbols of `file`, unless they cannot be read.
    pub(super) fn symbols(&mut self, file: FileId) -> Option<Symbols> {
        if !self.tables.contains_key(&file) {
            let symbols = self.or_fail(self.codebase.symbols(file).map(Some))?;
            self.held_symbols += symbols.table.symbols.len();
            self.tables.insert(file, symbols);
        }
        self.tables.get(&file).cloned()
    }
}
