//! A resolver that goes from file to file, and keeps what it learns of the files that they share.

use std::ops::RangeInclusive;

use concord_model::{FileId, Name, Place};

use super::decl::Decl;
use super::error::Error;
use super::meaning::Meaning;

/// What is looked for in a file.
#[derive(Clone)]
pub enum Sought<'a> {
    /// The name or the sign at each of these places, which are in order. Each gets an answer.
    Places(&'a [Place]),
    /// The signs that call the operator with this name.
    Operator(&'a str),
    /// The places where an object of a class with this name is made.
    Constructions(&'a str),
    /// All calls on these lines, however they are spelled.
    Calls(RangeInclusive<u32>),
}

/// Resolves the files of one language, one after another.
pub trait Session {
    /// What is `sought` in `file`, in order, each with its meaning.
    fn find(&mut self, file: FileId, sought: Sought) -> Result<Vec<(Place, Meaning)>, Error>;

    /// What `class` derives from directly. An alias has what a class would get by deriving from it.
    fn bases(&mut self, class: &Decl) -> Result<Bases, Error>;
}

/// What a class derives from.
#[derive(Default)]
pub struct Bases {
    /// The definitions of those that the tree has.
    pub known: Vec<Decl>,
    /// It also names one that nothing declares.
    pub has_undeclared: bool,
}

/// The declarations of one function, among those of its name.
#[derive(Clone)]
pub struct Overload {
    /// Tells it from the others, as `(int, const char *) const` does.
    pub signature: Name,
    pub decls: Vec<Decl>,
}
