//! A resolver's answer.

use concord_model::Basis;

use super::decl::Decl;

/// The declarations that the name at some place stands for.
#[derive(Default)]
pub struct Meaning {
    /// Likeliest first.
    pub decls: Vec<Decl>,
    /// The overloads that the call fits. Empty if any may be meant.
    pub overloads: Vec<Decl>,
    /// If it is a class's name, a constructor is called.
    pub is_construction: bool,
    /// Private, so that nothing can raise it.
    basis: Basis,
}

impl Meaning {
    /// `decls`, as an answer that rests on `basis`.
    pub fn new(decls: Vec<Decl>, basis: Basis) -> Self {
        Self { decls, basis, ..Self::default() }
    }

    /// `decls`, as the language's rules give them.
    pub fn resolved(decls: Vec<Decl>) -> Self {
        Self::new(decls, Basis::Resolved)
    }

    /// The same, narrowed to `overloads`.
    pub fn with_overloads(self, overloads: Vec<Decl>) -> Self {
        Self { overloads, ..self }
    }

    /// What its likeliest declaration rests on.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// What the declaration at `position` rests on. Behind the first, only the name agrees.
    pub fn basis_of(&self, position: usize) -> Basis {
        if position == 0 { self.basis } else { Basis::Name }
    }
}
