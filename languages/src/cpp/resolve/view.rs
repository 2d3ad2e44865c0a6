//! What one file has in sight.

use std::rc::Rc;
use std::sync::Arc;

use concord_model::{FileId, Name};
use rustc_hash::FxHashMap;

use super::openings::Openings;
use super::scope::Path;
use crate::resolve::{Closure, Decl};

/// Declarations by their name, and by whether they are in sight.
type ByName = FxHashMap<(Name, bool), Rc<[Decl]>>;

/// The tree as one file sees it.
#[derive(Default)]
pub struct View {
    pub closure: Arc<Closure>,
    /// What the using-directives in sight open, once that is needed.
    pub openings: Option<Openings>,
    /// What each scope itself declares by a name, in sight or out of it.
    pub declared: FxHashMap<(Path, Name, bool), Rc<[Decl]>>,
    /// For each namespace, a shortlist of what a name means there or in those that it opens.
    pub gathered: FxHashMap<Path, ByName>,
    /// The definitions of each macro that was asked for.
    pub macros: FxHashMap<Name, Rc<[Decl]>>,
    /// The lines on which the file itself defines a macro, once they are needed.
    pub macro_lines: Option<Rc<[u32]>>,
}

/// Which files a lookup reads: those that `file` includes, or all the others.
#[derive(Clone, Copy)]
pub struct Sight {
    pub file: FileId,
    pub is_included: bool,
}

impl Sight {
    /// The files that `file` includes.
    pub fn of(file: FileId) -> Self {
        Self { file, is_included: true }
    }

    /// The files that `file` does not include.
    pub fn beyond(file: FileId) -> Self {
        Self { file, is_included: false }
    }
}
