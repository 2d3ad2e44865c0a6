//! The one interface that a language implements.

use std::ops::Range;

use concord_model::{Analysis, Budget, FileId, Name, Place, Result};
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluate;
use crate::link::{Graph, Linker};
use crate::profile::Profile;
use crate::resolve::{self, Codebase, Decl, Meaning, Scopes, SourceFile, by_name, names_in_code};

/// All that Concord knows of one language. Only [`Self::profile`] is required: the other methods
/// have what suits a language whose names are matched by spelling alone.
pub trait LanguageSupport: Sync {
    /// Its names, files and other plain facts.
    fn profile(&self) -> &Profile;

    /// The symbols of one file, from its text alone. Broken code gives fewer symbols.
    fn analyse(&self, _text: &str) -> Analysis {
        Analysis::default()
    }

    /// Where the names in `text` are, in order. It starts outside comments and strings.
    fn names(&self, text: &str) -> Vec<Range<usize>> {
        let syntax = self.profile().syntax;
        names_in_code(text, syntax, |_, word| !syntax.is_keyword(word))
    }

    /// Whether `word` is shown as a keyword after the code `before`.
    fn is_keyword(&self, _before: &str, word: &str) -> bool {
        self.profile().syntax.is_keyword(word)
    }

    /// What finds the symbols of its family that take several files, if there are any.
    fn linker<'a>(&self, _graph: &'a Graph<'a>) -> Option<Box<dyn Linker + 'a>> {
        None
    }

    /// What works out the fields of its records, if linking gives it records.
    fn evaluator(&self) -> Option<Evaluate> {
        None
    }

    /// The meaning of the name at each of `places`, which are in order.
    fn resolve(
        &self,
        codebase: &dyn Codebase,
        file: SourceFile,
        places: &[Place],
        budget: &Budget,
    ) -> Result<Vec<Meaning>, resolve::Error> {
        by_name(codebase, file, places, budget)
    }

    /// Whether [`Self::resolve`] follows the language's rules, so that a name which it can only match
    /// by spelling is one whose lookup failed.
    fn has_lookup_rules(&self) -> bool {
        false
    }

    /// The definitions of what `class` derives from directly.
    fn bases(&self, _codebase: &dyn Codebase, _class: &Decl) -> Result<Vec<Decl>> {
        Ok(Vec::new())
    }

    /// The bases of each of `classes`, which are in one file. An alias has those that a class would
    /// get by deriving from it.
    fn bases_of_each(
        &self,
        codebase: &dyn Codebase,
        classes: &[Decl],
        budget: &Budget,
    ) -> Result<Vec<Vec<Decl>>, resolve::Error> {
        let bases = |class| {
            budget.check()?;
            Ok(self.bases(codebase, class)?)
        };
        classes.iter().map(bases).collect()
    }

    /// The scopes around `decl`, with any that its own file does not spell out.
    fn scopes(&self, _codebase: &dyn Codebase, decl: &Decl) -> Result<Scopes> {
        Ok(decl.written_scopes())
    }

    /// The file that defines the class which `class` only specialises, extends or announces.
    fn class_home(&self, _codebase: &dyn Codebase, class: &Decl) -> Result<Option<FileId>> {
        Ok(Some(class.file()))
    }

    /// Those of `functions` that have the parameters of one of `models`.
    fn with_same_parameters(&self, functions: Vec<Decl>, _models: &[&Decl]) -> Vec<Decl> {
        functions
    }

    /// Whether a declaration of `name` only announces what another language defines.
    fn is_intrinsic(&self, _name: &str) -> bool {
        false
    }

    /// Whether every use of `decl` spells its name. Only then can it be called unreferenced.
    fn is_used_by_name(&self, _decl: &Decl) -> bool {
        false
    }

    /// Names that a file declares and surely spells nowhere else.
    fn unused_names(&self, _text: &str, _analysis: &Analysis) -> FxHashSet<Name> {
        FxHashSet::default()
    }
}

/// A profile alone is a language with no symbols.
impl LanguageSupport for Profile {
    fn profile(&self) -> &Profile {
        self
    }

    fn names(&self, _text: &str) -> Vec<Range<usize>> {
        Vec::new()
    }
}
