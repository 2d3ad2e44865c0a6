//! A class with its template arguments, and what is known of it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::ty::{ClassId, ListId, Ty};
use crate::resolve::Decl;

/// A class or an enum, with its template arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class {
    /// The primary template, if it is one.
    pub decl: Decl,
    /// As they were written. A template has none where its own code names it.
    pub arguments: Rc<[Ty]>,
    pub outer: Option<ClassId>,
    /// An argument stands for a parameter that is yet to be deduced.
    pub is_pattern: bool,
}

/// The definition that a class's arguments select.
#[derive(Clone)]
pub struct Body {
    pub decl: Decl,
    /// The scope within it.
    pub scope: Scope,
    /// Another specialisation may be the right one.
    pub is_doubtful: bool,
}

/// A class and all its bases.
#[derive(Clone, Default)]
pub struct Lineage {
    /// Nearest first, each with its distance.
    pub classes: Rc<[(ClassId, u8)]>,
    /// A base is named that the tree does not declare.
    pub has_undeclared: bool,
    /// A base is not known for that or any other reason, as when it is a template's parameter.
    pub is_partial: bool,
}

impl Lineage {
    /// The classes, nearest first.
    pub fn ids(&self) -> impl Iterator<Item = ClassId> + Clone + use<'_> {
        self.classes.iter().map(|&(class, _)| class)
    }
}

/// Gives each distinct class, and each distinct list of types, a number.
#[derive(Default)]
pub struct Classes {
    pub all: Vec<Class>,
    pub ids: FxHashMap<Class, ClassId>,
    pub lists: Vec<Rc<[Ty]>>,
    pub list_ids: FxHashMap<Rc<[Ty]>, ListId>,
}

impl Classes {
    /// How many there are of both.
    pub fn len(&self) -> usize {
        self.all.len() + self.lists.len()
    }
}
