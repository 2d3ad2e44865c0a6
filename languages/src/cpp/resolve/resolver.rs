//! The state of the lookups from one file, and the quota that they share.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use concord_model::{Budget, FileId, Name, Place, Result};
use rustc_hash::FxHashMap;

use super::guesses::Guesses;
use super::model::{Class, ClassId, Interner, Member, Path, Scope, Ty};
use super::namesakes::Namesakes;
use super::openings::Openings;
use super::siblings::Siblings;
use crate::cpp::analyse::analyse;
use crate::resolve::{Closure, Codebase, Decl, SourceFile, Symbols, Table};

/// Stands for the file of the built-in model of the standard library.
pub const LIBRARY_FILE: FileId = FileId(u32::MAX);

/// Declares what resolution needs of the standard library.
pub static LIBRARY: LazyLock<Symbols> = LazyLock::new(|| Symbols {
    file: LIBRARY_FILE,
    table: Table::new(analyse(include_str!("library.h")), None),
});

/// Templates can recurse without end, so each name gets this much work and no more.
const STEPS: u32 = 6_000;
const DEPTH: u32 = 80;

/// Answers questions about one tree as one file, the *reader*, sees it, and remembers the answers.
pub struct Resolver<'e> {
    pub(super) codebase: &'e dyn Codebase,
    pub(super) reader: SourceFile<'e>,
    pub(super) visible: Arc<Closure>,
    pub(super) tables: FxHashMap<FileId, Symbols>,
    /// What the using-directives in sight open, once that is needed.
    pub(super) openings: Option<Openings>,
    pub(super) declared: FxHashMap<(Path, Name, bool), Rc<[Decl]>>,
    pub(super) namesakes: Namesakes,
    /// For each namespace, a shortlist of what a name means there or in those that it opens.
    pub(super) gathered: FxHashMap<Path, FxHashMap<(Name, bool), Vec<Decl>>>,
    /// By name, and by whether one with parameters will do.
    pub(super) macros: FxHashMap<(Name, bool), Vec<Decl>>,
    pub(super) guesses: FxHashMap<Name, Guesses>,
    pub(super) scopes: FxHashMap<Decl, Scope>,
    /// The scope around each function's local types, by the function's place.
    pub(super) local_scopes: FxHashMap<Place, Scope>,
    /// By the primary template.
    pub(super) siblings: FxHashMap<Decl, Rc<Siblings>>,
    pub(super) classes: Vec<Class>,
    pub(super) class_ids: FxHashMap<(Decl, Vec<Ty>, Option<ClassId>), ClassId>,
    pub(super) declared_types: FxHashMap<Member, Ty>,
    /// What each function type returns.
    pub(super) results: Interner<Ty>,
    /// The arguments that each pack holds.
    pub(super) packs: Interner<Vec<Ty>>,
    pub(super) budget: Budget,
    pub(super) steps: u32,
    pub(super) depth: u32,
    /// A damaged file reads as empty, and fails the answer at the end.
    pub(super) failure: Option<concord_model::Error>,
}

impl<'e> Resolver<'e> {
    /// One for the file `reader`.
    pub fn new(codebase: &'e dyn Codebase, reader: FileId) -> Result<Self> {
        Ok(Self {
            codebase,
            reader: codebase.file(reader),
            visible: codebase.closure(reader)?,
            tables: FxHashMap::default(),
            openings: None,
            declared: FxHashMap::default(),
            namesakes: Namesakes::default(),
            gathered: FxHashMap::default(),
            macros: FxHashMap::default(),
            guesses: FxHashMap::default(),
            scopes: FxHashMap::default(),
            local_scopes: FxHashMap::default(),
            siblings: FxHashMap::default(),
            classes: Vec::new(),
            class_ids: FxHashMap::default(),
            declared_types: FxHashMap::default(),
            results: Interner::default(),
            packs: Interner::default(),
            budget: Budget::default(),
            steps: 0,
            depth: 0,
            failure: None,
        })
    }

    /// Makes it give up when `budget` is spent. The caller must then discard the answer.
    pub fn until(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Runs one question, with a fresh quota.
    pub(super) fn answer<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> Result<T> {
        self.steps = 0;
        let answer = question(self);
        self.failure.take().map_or(Ok(answer), Err)
    }

    /// Runs `step` unless the quota is spent.
    pub(super) fn nested<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_spent() || self.depth >= DEPTH {
            return T::default();
        }
        self.steps += 1;
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    /// Whether the reader includes the file of `decl`, or is that file.
    pub(super) fn sees(&self, decl: &Decl) -> bool {
        self.visible.files.contains(&decl.file())
    }

    /// Whether the question's quota is used up. What is found after that must not be remembered.
    pub(super) fn is_spent(&self) -> bool {
        self.steps >= STEPS || self.budget.has_passed()
    }

    /// The value of `outcome`. An error is kept for the end of the question.
    pub(super) fn or_fail<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure = Some(error);
            T::default()
        })
    }

    /// The symbols of `file`, unless they cannot be read.
    pub(super) fn symbols(&mut self, file: FileId) -> Option<Symbols> {
        if !self.tables.contains_key(&file) {
            let symbols = self.or_fail(self.codebase.symbols(file).map(Some))?;
            self.tables.insert(file, symbols);
        }
        self.tables.get(&file).cloned()
    }
}
