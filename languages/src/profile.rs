//! The plain facts about a language.

use crate::syntax::Syntax;
use crate::vocabulary::Vocabulary;

/// What a language is called, which files are in it, and how its names reach other files.
pub struct Profile {
    /// What `type:` accepts. The first is the usual one.
    pub names: &'static [&'static str],
    /// Extensions with their dot, and whole file names, in lower case.
    pub files: &'static [&'static str],
    /// Within a folder of one of these names, a file with no extension is in this language.
    pub folders: &'static [&'static str],
    /// The programs, without a version, that a `#!` line may name for it.
    pub interpreters: &'static [&'static str],
    /// The extensions, with no dot, of the files that are compiled and never included.
    pub translation_units: &'static [&'static str],
    pub syntax: &'static Syntax,
    pub content: Content,
    /// Languages of one family share their symbols, as C and C++ do.
    pub family: &'static str,
    /// The other families whose symbols its code can name.
    pub refers_to: &'static [&'static str],
    /// The family whose declared functions it can define, as assembly does for C.
    pub defines_for: Option<&'static str>,
    /// The words that its code has for what other languages define.
    pub vocabularies: &'static [Vocabulary],
    /// Whether its files also hold the symbols that rules make for C++.
    pub has_rules: bool,
    /// Whether a name in a comment or a string counts as a reference.
    pub prose_refers: bool,
    /// Whether its strings may hold code, which its resolver tells from the rest.
    pub interpolates: bool,
    /// Whether a word that starts with a digit is shown as a number.
    pub has_numbers: bool,
    /// Whether its files include others.
    pub has_includes: bool,
    pub linkage: Linkage,
}

/// What the files of a language hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Text that defines symbols.
    Code,
    /// Text that defines none.
    Text,
    /// Text that is also shown rendered.
    Markdown,
    /// The path that a symbolic link points to.
    Link,
    /// The commit that a submodule is at.
    Submodule,
}

/// When the declarations of one qualified name in several files are one symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Linkage {
    /// Never.
    File,
    /// Each definition is a symbol, and a declaration belongs to the nearest.
    Nearest,
    /// As `Nearest`, but what a header declares is one symbol in all the files that include it.
    Headers,
}

impl Profile {
    /// A programming language that is a family of its own. Rows change the rest as they need.
    pub(crate) const fn new(
        names: &'static [&'static str],
        files: &'static [&'static str],
        syntax: &'static Syntax,
    ) -> Self {
        Self {
            names,
            files,
            folders: &[],
            interpreters: &[],
            translation_units: &[],
            syntax,
            content: Content::Code,
            family: names[0],
            refers_to: &[],
            defines_for: None,
            vocabularies: &[],
            has_rules: false,
            prose_refers: true,
            interpolates: false,
            has_numbers: true,
            has_includes: false,
            linkage: Linkage::Nearest,
        }
    }

    /// Whether code in `other` can refer to a symbol of this language.
    pub fn may_be_named_in(&self, other: &Self) -> bool {
        self.family == other.family
            || other.refers_to.contains(&self.family)
            || self.defines_for == Some(other.family)
    }
}
