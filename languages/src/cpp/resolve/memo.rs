//! What the resolver remembers, within one file and from one file to the next.
//!
//! Most answers are about headers, and hold whichever file is being read. Those are kept for the
//! next file. Each step that looks at the reader counts a *taint*, and an answer during whose making
//! the count rose is dropped with the reader.

use std::rc::Rc;

use concord_model::Name;
use rustc_hash::FxHashMap;

use super::call::Signature;
use super::class::{Body, Lineage};
use super::fit::Fit;
use super::scope::{Member, Members, Scope, Want};
use super::siblings::Siblings;
use super::ty::{ClassId, Ty};
use crate::resolve::Decl;

/// The answers to one sort of question.
pub struct Memo<K, V> {
    pub shared: FxHashMap<K, V>,
    /// Those that hold for the present reader only, and those that are still being worked out.
    pub own: FxHashMap<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { shared: FxHashMap::default(), own: FxHashMap::default() }
    }
}

macro_rules! memos {
    ($($(#[$doc:meta])* $name:ident: $key:ty => $value:ty,)*) => {
        /// A memo for each sort of question.
        #[derive(Default)]
        pub struct Memos {
            $($(#[$doc])* pub $name: Memo<$key, $value>,)*
        }

        impl Memos {
            /// Drops what holds for the present reader only.
            pub fn forget_reader(&mut self) {
                $(self.$name.own = FxHashMap::default();)*
            }
        }
    };
}

memos! {
    scopes_within: Decl => Scope,
    scopes_around: Decl => Scope,
    primaries: Decl => Option<Decl>,
    /// By the primary template.
    siblings: Decl => Rc<Siblings>,
    /// What each specialisation takes.
    patterns: (Decl, Option<ClassId>) => Rc<[Ty]>,
    bodies: ClassId => Body,
    bases: ClassId => Rc<[Ty]>,
    lineages: ClassId => Lineage,
    members: (ClassId, Name, Want) => Members,
    constructors: ClassId => Members,
    conversion_functions: ClassId => Members,
    /// By a declaration and its template arguments.
    declared_types: (Member, Vec<Ty>) => Ty,
    signatures: (Member, Vec<Ty>) => Rc<Signature>,
    /// By the argument, the parameter, and whether a class's own conversions count.
    conversions: (Ty, Ty, bool) => Option<Fit>,
}
