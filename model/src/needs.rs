//! What a file needs of other files, and offers them. It is stored apart from the symbols, since
//! linking reads it for every file.

use serde::{Deserialize, Serialize};

use crate::place::Place;
use crate::symbol::Name;

/// The includes and macros of one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    pub includes: Vec<Include>,
    /// It has an include guard, so it reads the same wherever it is included.
    pub is_guarded: bool,
    /// The macros that it defines, but for its guard.
    pub macros: Vec<Name>,
    pub undefined: Vec<Name>,
    /// Changes with any directive that bears on those macros. Zero if there are none.
    pub macro_digest: u64,
    /// What may be macros, where a declaration could stand.
    pub macro_uses: Vec<MacroUse>,
    /// It has a `using namespace` outside functions.
    pub opens_namespaces: bool,
}

/// One directive that includes a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Include {
    pub target: Name,
    pub line: u32,
    /// Written as `<target>`.
    pub is_system: bool,
    pub place: IncludePlace,
}

/// What surrounds an [`Include`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IncludePlace {
    Top,
    /// In a namespace, class or enum.
    Scope,
    /// In a function or an initialiser, where it can define nothing for others.
    Code,
}

impl Include {
    /// An include in quotes, outside any scope.
    pub fn new(target: &str, line: u32) -> Self {
        Self { target: target.into(), line, is_system: false, place: IncludePlace::Top }
    }
}

/// A name that may be a macro which declares something.
#[derive(Clone, Debug, PartialEq)]
pub struct MacroUse {
    pub name: Name,
    pub place: Place,
}
