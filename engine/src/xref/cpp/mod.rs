//! What a name in C or C++ means, worked out when it is asked, from the stored source alone.
//!
//! A [`Resolver`] sees one tree as one file does, through that file's includes. It looks names up
//! as a compiler would, and follows declared types through expressions and templates. Where that
//! fails, it guesses by name and says so.

mod calls;
mod cursor;
mod excerpt;
mod expressions;
mod locals;
mod lookup;
mod members;
mod model;
mod overloads;
mod scopes;
mod templates;
mod types;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use concord_indexer::Language;
use concord_indexer::analysis::analyse;
use concord_model::{FileId, Name, Place};
use concord_store::File;
use rustc_hash::FxHashMap;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::xref::directory::Closure;
use crate::xref::table::{Decl, Symbols, Table};
pub use cursor::resolve_all;
use model::{Class, ClassId, Member, Path, Scope, Ty};
pub use overloads::like_any;
use scopes::split_parameter;

/// Stands for the file of the built-in model of the standard library.
const LIBRARY_FILE: FileId = FileId(u32::MAX);

static LIBRARY: LazyLock<Symbols> = LazyLock::new(|| Symbols {
    file: LIBRARY_FILE,
    table: Table::new(analyse(include_str!("library.h"), Language::Cpp), None),
});

/// Templates can recurse without end, so each name gets this much work and no more.
const STEPS: u32 = 6_000;
const DEPTH: u32 = 80;

pub struct Resolver<'e> {
    engine: &'e Engine,
    reader: File<'e>,
    visible: Arc<Closure>,
    tables: FxHashMap<FileId, Symbols>,
    /// Each `using namespace` in sight: where it stands, and what it opens.
    directives: Option<Vec<(Path, Path)>>,
    declared: FxHashMap<(Path, Name, bool), Rc<[Decl]>>,
    scopes: FxHashMap<Decl, Scope>,
    /// The scope around each function's local types, by the function's place.
    local_scopes: FxHashMap<Place, Scope>,
    classes: Vec<Class>,
    class_ids: FxHashMap<(Decl, Vec<Ty>, Option<ClassId>), ClassId>,
    declared_types: FxHashMap<Member, Ty>,
    /// What each function type returns.
    results: Vec<Ty>,
    /// The arguments that each pack holds.
    packs: Vec<Vec<Ty>>,
    steps: u32,
    depth: u32,
    /// A damaged file reads as empty, and fails the answer at the end.
    failure: Option<Error>,
}

impl<'e> Resolver<'e> {
    pub fn new(engine: &'e Engine, reader: FileId) -> Result<Self> {
        Ok(Self {
            engine,
            reader: engine.snapshot().file(reader),
            visible: engine.closure(reader)?,
            tables: FxHashMap::default(),
            directives: None,
            declared: FxHashMap::default(),
            scopes: FxHashMap::default(),
            local_scopes: FxHashMap::default(),
            classes: Vec::new(),
            class_ids: FxHashMap::default(),
            declared_types: FxHashMap::default(),
            results: Vec::new(),
            packs: Vec::new(),
            steps: 0,
            depth: 0,
            failure: None,
        })
    }

    /// Runs one question, with a fresh budget.
    fn answer<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> Result<T> {
        self.steps = 0;
        let answer = question(self);
        self.failure.take().map_or(Ok(answer), Err)
    }

    /// Runs `step` unless the budget is spent.
    fn nested<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_spent() || self.depth >= DEPTH {
            return T::default();
        }
        self.steps += 1;
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    fn is_spent(&self) -> bool {
        self.steps >= STEPS
    }

    fn or_fail<T: Default>(&mut self, outcome: Result<T>) -> T {
        outcome.unwrap_or_else(|error| {
            self.failure = Some(error);
            T::default()
        })
    }

    fn symbols(&mut self, file: FileId) -> Option<Symbols> {
        if !self.tables.contains_key(&file) {
            let symbols = self.or_fail(self.engine.symbols(file).map(Some))?;
            self.tables.insert(file, symbols);
        }
        self.tables.get(&file).cloned()
    }

    /// The whole path of the scopes around `decl`, and the classes among them, outermost first.
    pub fn surroundings(&mut self, decl: &Decl) -> Result<(Vec<Name>, Vec<Decl>)> {
        self.answer(|this| this.path_and_classes(decl))
    }

    pub fn definition(&mut self, class: &Decl) -> Result<Decl> {
        self.answer(|this| this.primary(class))
    }

    /// The definitions of the classes that `class` derives from: directly, or as the argument of a
    /// template that derives from its parameter.
    pub fn bases_of(&mut self, class: &Decl) -> Result<Vec<Decl>> {
        self.answer(|this| {
            let outer = this.scope_around(class).class();
            // An unknown first argument leaves the other parameters to their defaults.
            let class = this.intern(
                class.clone(),
                Vec::from_iter(class.parameters.first().map(|_| Ty::default())),
                outer,
            );
            let mut bases = this.bases(class).to_vec();
            for base in bases.clone() {
                let (decl, _) = this.body(base);
                let is_parameter = |name: &Name| {
                    decl.parameters.iter().any(|parameter| split_parameter(parameter).0 == name)
                };
                if decl.bases.iter().any(is_parameter) {
                    let arguments = this.class(base).arguments.clone();
                    bases.extend(
                        this.bases(base)
                            .iter()
                            .filter(|&&above| arguments.contains(&Ty::of_class(above))),
                    );
                }
            }
            let bases = bases.iter().map(|&base| this.class(base).decl.clone());
            bases.filter(|base| base.file() != LIBRARY_FILE).collect()
        })
    }
}
