//! The one interface that a language implements.

use std::ops::Range;

use concord_model::{Analysis, Budget, FileId, Name, Place, Result};
use rustc_hash::FxHashSet;

use crate::evaluate::Evaluate;
use crate::link::{Graph, Linker};
use crate::profile::Profile;
use crate::resolve::{
    self, Codebase, Decl, Meaning, Overload, ParsedFile, Scopes, Session, Sought, SourceFile,
    by_name, names_in_code,
};

/// All that Concord knows of one language. Only [`Self::profile`] is required: the other methods
/// have what suits a language whose names are matched by spelling alone.
pub trait LanguageSupport: Sync {
    /// Its names, files and other plain facts.
    fn profile(&self) -> &Profile;

    /// The symbols of one file, from its text alone. Broken code gives fewer symbols.
    fn analyse(&self, _text: &str) -> Analysis {
        Analysis::default()
    }

    /// What its resolver needs of a whole file. The codebase keeps that between requests.
    fn parse(&self, _text: &str) -> Option<ParsedFile> {
        None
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

    /// What takes the place of [`Self::resolve`] and [`Self::bases`], in a language whose files
    /// have much in common. It starts with `file`.
    fn session<'a>(
        &self,
        _codebase: &'a dyn Codebase,
        _file: FileId,
        _budget: &Budget,
    ) -> Option<Box<dyn Session + 'a>> {
        None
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

    /// The scopes around `decl`, with any that its own file does not spell out.
    fn scopes(&self, _codebase: &dyn Codebase, decl: &Decl) -> Result<Scopes> {
        Ok(decl.written_scopes())
    }

    /// The file that defines the class which `class` only specialises, extends or announces.
    fn class_home(&self, _codebase: &dyn Codebase, class: &Decl) -> Result<Option<FileId>> {
        Ok(Some(class.file()))
    }

    /// The declarations of one name in one scope, sorted into the functions that they declare.
    fn overloads(
        &self,
        _codebase: &dyn Codebase,
        functions: &[Decl],
        _budget: &Budget,
    ) -> Result<Vec<Overload>> {
        let signature =
            functions.iter().take(1).map(|first| format!("({})", first.signature)).collect();
        Ok(vec![Overload { signature, decls: functions.into() }])
    }

    /// Those of `functions` that have the parameters of one of `models`.
    fn with_same_parameters(&self, functions: Vec<Decl>, _models: &[&Decl]) -> Vec<Decl> {
        functions
    }

    /// Whether a declaration of `name` only announces what another language defines.
    fn is_intrinsic(&self, _name: &str) -> bool {
        false
    }

    /// The word by which a text search finds the places that spell `name`.
    fn spelled_part<'a>(&self, name: &'a str) -> &'a str {
        name
    }

    /// How to find the uses of `decl` that do not spell its name, if it has any that can be found.
    fn unspelled_uses<'a>(&self, _decl: &'a Decl) -> Option<Sought<'a>> {
        None
    }

    /// Whether every use of `decl` spells its name. Only then can it be called unreferenced.
    fn is_used_by_name(&self, _decl: &Decl) -> bool {
        false
    }

    /// Whether the language itself may use `decl`, where no listing of references can show it.
    fn is_used_implicitly(&self, _decl: &Decl) -> bool {
        false
    }

    /// Whether `text` may have a macro that puts names together, or an import that renames one.
    /// It is quick, and may err towards yes.
    fn may_paste(&self, _text: &str) -> bool {
        false
    }

    /// The places in a file that may stand for `name` so, and do not spell it.
    fn pasted_parts(&self, _text: &str, _name: &str) -> Vec<Place> {
        Vec::new()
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
