//! The declarations of one class template, sorted so that few patterns are tried for an instance.

use std::cmp::Reverse;

use concord_model::{Flags, Name};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cpp::parse::{Code, TypeId};
use crate::resolve::Decl;

/// All that is in sight of a template's name.
#[derive(Default)]
pub struct Siblings {
    /// The declarations of the template itself.
    pub announced: Vec<Decl>,
    /// Longest pattern first.
    pub specialisations: Vec<Decl>,
    /// The positions of those that have parameters, or a first argument that is no type.
    partial: Vec<usize>,
    /// The positions of the others, by the last name of their first argument.
    full: FxHashMap<Name, Vec<usize>>,
}

impl Siblings {
    /// Sorts `classes`, which all have the template's name.
    pub fn new(classes: impl Iterator<Item = Decl>) -> Self {
        let (mut specialisations, announced): (Vec<_>, Vec<_>) =
            classes.partition(|decl| decl.flags.contains(Flags::SPECIALIZATION));
        specialisations.retain(|decl| decl.is_definition());
        specialisations.sort_by_key(|decl| Reverse(decl.ty.len()));
        let mut siblings = Self { announced, ..Self::default() };
        for (position, decl) in specialisations.iter().enumerate() {
            let code = Code::of(&decl.ty);
            match TypeId::read(&code, 1..code.tokens.len()).filter(|_| decl.parameters.is_empty()) {
                Some(first) => {
                    let name = code.text(code.last_term(first.name));
                    siblings.full.entry(name.into()).or_default().push(position);
                }
                None => siblings.partial.push(position),
            }
        }
        Self { specialisations, ..siblings }
    }

    /// The specialisations that can fit if the first argument is a class called `name`, in order.
    pub fn for_class(&self, name: &str) -> impl Iterator<Item = &Decl> + use<'_> {
        let full = self.full.get(name).into_iter().flatten();
        full.merge(&self.partial).map(|&position| &self.specialisations[position])
    }
}
