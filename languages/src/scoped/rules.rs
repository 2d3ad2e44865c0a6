//! The table by which one resolver serves several languages.

use super::paths::{Import, Paths};
use crate::resolve::SourceFile;

/// How a language looks names up. [`Self::PLAIN`] has what most do.
pub struct Rules {
    /// The kinds of node that are a name which a pattern binds.
    pub binders: Words,
    /// In a pattern, a name with a capital is a constant, and binds nothing.
    pub has_constant_patterns: bool,
    /// Binding a name again in one scope makes a new variable, and does not assign to the old.
    pub shadows: bool,
    /// Where a class's members can be named alone.
    pub member_sight: Sight,
    /// A type and a value may have one name, and so may a method and a variable.
    pub has_types_apart: bool,
    pub has_methods_apart: bool,
    /// Functions of one name are told apart by their parameters.
    pub has_overloads: bool,
    /// A call may name the parameters that it gives.
    pub has_named_arguments: bool,
    /// A variable has no type of its own, so its values may be of several.
    pub is_dynamic: bool,
    /// No base of a class comes before another as a superclass does before an interface.
    pub has_equal_bases: bool,
    /// Members may be written outside their types.
    pub has_extensions: bool,
    /// It has macros, which can be named outside their modules.
    pub has_macros: bool,
    /// The method that takes the arguments of a class. Empty if none does, or if it has no one name.
    pub constructor: &'static str,
    /// The method that gives the object whose members a type has beside its own. Empty if none does.
    pub forwarder: &'static str,
    pub modules: Modules,
    pub library: Library,
}

/// Where the members of a class are in sight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Nowhere,
    /// Among the statements of its body, and not in its methods.
    Body,
    Everywhere,
}

/// How code reaches other files.
pub struct Modules {
    /// The path of the module that an import in a file spells.
    pub find: fn(&Paths, SourceFile, &str) -> Option<Import>,
    /// What may follow the path of a module to make that of its file. With none, a module is a folder.
    pub suffixes: Words,
    /// A module's members include the modules in its folder.
    pub nests: bool,
    /// A folder is known by the end of its path, under any root.
    pub has_many_roots: bool,
    /// A name that nothing defines may be a module's, with no import.
    pub needs_no_import: bool,
}

/// As much of a standard library as tells what comes out of its containers.
pub struct Library {
    /// Types that are no more than their first argument.
    pub transparent: Words,
    /// Types that are any one of their arguments, and types that have each at its position.
    pub unions: Words,
    pub tuples: Words,
    /// Types that say nothing of a value.
    pub unknown: Words,
    /// For each argument of a type, the variants that hold it.
    pub variants: &'static [Words],
    /// Types that have the members of what they hold.
    pub wrappers: Words,
    /// Types that hold their last argument, and give something else in a loop.
    pub maps: Words,
    /// Methods that give what a container holds.
    pub yields: Words,
    /// Methods that give another container of the same.
    pub keeps: Words,
    /// Methods that hand what a container holds to a function.
    pub visits: Words,
    /// Those of them that give a container of the function's results.
    pub converts: Words,
    /// Methods that give their own type, of whichever they are called on.
    pub copies: Words,
}

/// Some words, with spaces between them.
#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    /// Whether `word` is among them.
    pub fn has(self, word: &str) -> bool {
        self.iter().any(|own| own == word)
    }
}

impl Rules {
    /// With no modules and no library.
    pub const PLAIN: Self = Self {
        binders: Words("identifier"),
        has_constant_patterns: false,
        shadows: false,
        member_sight: Sight::Nowhere,
        has_types_apart: false,
        has_methods_apart: false,
        has_overloads: false,
        has_named_arguments: false,
        is_dynamic: false,
        has_equal_bases: false,
        has_extensions: false,
        has_macros: false,
        constructor: "",
        forwarder: "",
        modules: Modules::NONE,
        library: Library::NONE,
    };
}

impl Modules {
    /// No import leads anywhere.
    pub const NONE: Self = Self {
        find: |_, _, _| None,
        suffixes: Words(".none"),
        nests: false,
        has_many_roots: false,
        needs_no_import: false,
    };
}

impl Library {
    /// Nothing is known.
    pub const NONE: Self = Self {
        transparent: Words(""),
        unions: Words(""),
        tuples: Words(""),
        unknown: Words(""),
        variants: &[],
        wrappers: Words(""),
        maps: Words(""),
        yields: Words(""),
        keeps: Words(""),
        visits: Words(""),
        converts: Words(""),
        copies: Words(""),
    };
}
