//! Cross-references: what a name means, and what else means the same.

use std::ops::Range;

pub use concord_engine::{Change, Description, Site};
use concord_indexer::analysis::{Kind, Name};
use concord_indexer::{Language, Tree};
use serde::Serialize;

pub use crate::decl::{Decl, Table};

/// A line and a column.
pub type Place = (u32, u32);

/// Nothing takes or gives one. Its name was released.
#[derive(Default)]
#[non_exhaustive]
pub struct Meaning {}

/// The names of `text`, in order. It must start outside comments and strings.
pub fn names(text: &str, language: Language) -> Vec<Range<usize>> {
    language.support().names(text)
}

/// A symbol as a reader thinks of it, with all its definitions and declarations.
#[derive(Clone)]
pub struct Entity {
    /// It names no tree, so it also finds the same symbol in others.
    pub id: String,
    pub name: Name,
    pub qualified: String,
    pub kind: Kind,
    /// A record's names in C++ and IR, qualified.
    pub aliases: Vec<Name>,
    /// Definitions first. Never empty.
    pub decls: Vec<Decl>,
    /// How many more files open it, if it is a namespace.
    pub omitted_files: usize,
    pub(crate) inner: concord_engine::Entity,
}

impl Entity {
    /// Its first definition, or else its first declaration.
    pub fn first(&self) -> &Decl {
        &self.decls[0]
    }

    /// Those of its declarations that define it.
    pub fn definitions(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.is_definition())
    }

    /// Those that only announce it.
    pub fn declarations(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| !decl.is_definition())
    }

    /// Its definitions, or its declarations if it has none.
    pub fn best(&self) -> impl Iterator<Item = &Decl> {
        self.decls.iter().filter(|decl| decl.role == self.first().role)
    }

    /// Its own name and its aliases, bare.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.inner.names()
    }
}

/// What the name at some place leads to.
pub struct Resolution {
    /// Likeliest first.
    pub entities: Vec<Entity>,
    pub is_certain: bool,
    /// The definitions of the first that can be meant, or else its declarations.
    pub targets: Vec<Decl>,
    /// The place is one of the first's own definitions.
    pub is_definition: bool,
}

/// A place that refers to a symbol.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Reference {
    #[serde(flatten)]
    pub site: Site,
    /// False where only the name agrees.
    pub certain: bool,
}

/// One page of references.
#[derive(Default, Serialize, utoipa::ToSchema)]
pub struct References {
    pub references: Vec<Reference>,
    pub next_offset: Option<usize>,
    /// False if the deadline cut the listing short.
    pub complete: bool,
}

/// What a symbol is related to.
#[derive(Default)]
pub struct Relations {
    pub bases: Vec<Decl>,
    /// The classes that derive directly.
    pub derived: Vec<Decl>,
    /// The methods that this one overrides, nearest first.
    pub overridden: Vec<Decl>,
    /// The methods that override this one, each where its class declares it.
    pub overrides: Vec<Decl>,
    /// The records that a `defm` makes, or a `def` whose name is pasted.
    pub made: Vec<Decl>,
}

/// A symbol as one tree has it.
pub struct Version<'a> {
    pub tree: &'a Tree,
    pub entity: Option<Entity>,
    /// Against the tree before it that has the symbol.
    pub change: Change,
}
