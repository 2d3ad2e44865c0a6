//! A resolver's answer.

use concord_model::{Basis, Usage};

use super::decl::Decl;

/// The declarations that the name or the sign at some place stands for.
#[derive(Clone, Default)]
pub struct Meaning {
    /// Likeliest first.
    pub decls: Vec<Decl>,
    /// The overloads that the call fits. Empty if any may be meant.
    pub overloads: Vec<Decl>,
    /// A rule of thumb had a part in choosing the overloads.
    pub is_overload_guessed: bool,
    pub usage: Usage,
    /// What the name stands for just as surely, in a role of its own, as the field in `Point { x }`.
    pub also: Option<(Decl, Usage)>,
    /// The class of the object, where the call would go to an override of that object's.
    pub receiver: Option<Decl>,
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

    /// The same, in this role.
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// The same, but no more than inferred if it `is_doubted`.
    pub fn doubted_if(self, is_doubted: bool) -> Self {
        Self {
            basis: if is_doubted { self.basis.min(Basis::Inferred) } else { self.basis },
            ..self
        }
    }

    /// What its likeliest declaration rests on.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// What the declaration at `position` rests on. Behind the first, only the name agrees, unless
    /// the call fits it too.
    pub fn basis_of(&self, position: usize) -> Basis {
        match position {
            0 => self.basis,
            _ if self.overloads.contains(&self.decls[position]) => self.basis.min(Basis::Inferred),
            _ => Basis::Name,
        }
    }
}
