//! Numbers classes and lists of types, and finds what a class derives from.

use std::rc::Rc;

use concord_model::{Kind, Name};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::class::{Body, Class, Classes, Lineage};
use super::resolver::Resolver;
use super::scope::Scope;
use super::ty::{Base, ClassId, Doubt, ListId, Ty};
use crate::resolve::Decl;

/// A template may derive from itself, with other arguments each time.
const LONGEST_LINEAGE: usize = 100;

impl Resolver<'_> {
    /// The class that has this id.
    pub fn class(&self, id: ClassId) -> &Class {
        &self.classes.all[id.0 as usize]
    }

    /// The one id of `decl` with these arguments, as a member of `outer`.
    pub fn intern(&mut self, decl: Decl, arguments: &[Ty], outer: Option<ClassId>) -> ClassId {
        let is_pattern = arguments.iter().any(|&ty| self.is_pattern(ty));
        let arguments = arguments.iter().map(|ty| ty.plain()).collect();
        let Classes { all, ids, .. } = &mut self.classes;
        *ids.entry(Class { decl, arguments, outer, is_pattern }).or_insert_with_key(|class| {
            all.push(class.clone());
            ClassId(all.len() as u32 - 1)
        })
    }

    /// The type of `decl` with these arguments, which is as doubtful as they are.
    pub fn instantiate(&mut self, decl: Decl, arguments: &[Ty], outer: Option<ClassId>) -> Ty {
        if arguments.iter().any(|ty| ty.base == Base::Invalid) {
            return Base::Invalid.into();
        }
        let doubt = arguments.iter().map(|ty| ty.doubt).max().unwrap_or(Doubt::None);
        Ty::from(self.intern(decl, arguments, outer)).doubted(doubt)
    }

    /// The types that have this id.
    pub fn list(&self, id: ListId) -> Rc<[Ty]> {
        self.classes.lists[id.0 as usize].clone()
    }

    /// The one id of `types`.
    pub fn list_of(&mut self, types: &[Ty]) -> ListId {
        let Classes { lists, list_ids, .. } = &mut self.classes;
        *list_ids.entry(types.into()).or_insert_with_key(|types| {
            lists.push(types.clone());
            ListId(lists.len() as u32 - 1)
        })
    }

    /// Whether some part of `ty` stands for a parameter that is yet to be deduced.
    pub fn is_pattern(&self, ty: Ty) -> bool {
        match ty.base {
            Base::Parameter(_) | Base::Rest(_) => true,
            Base::Class(class) => self.class(class).is_pattern,
            Base::Function(list) | Base::Pack(list) => {
                self.list(list).iter().any(|&part| self.is_pattern(part))
            }
            _ => false,
        }
    }

    /// The enum that `ty` is, if it is one.
    pub fn as_enum(&self, ty: Ty) -> Option<&Decl> {
        Some(&self.class(ty.object_class()?).decl).filter(|decl| decl.kind == Kind::Enum)
    }

    /// What `class` derives from directly, known or not.
    pub fn bases(&mut self, class: ClassId) -> Rc<[Ty]> {
        self.remembered(
            |memos| &mut memos.bases,
            class,
            |this| {
                let Body { decl, scope, .. } = this.body(class);
                let outside =
                    Scope { frames: scope.frames[..scope.frames.len() - 1].into(), ..scope };
                let named = |base: &Name| this.type_named(base, &outside);
                let bases = decl.bases.iter().map(named).collect_vec();
                this.unpacked(bases)
                    .into_iter()
                    .filter(|base| base.class() != Some(class))
                    .collect()
            },
        )
    }

    /// `class` and all its bases.
    pub fn lineage(&mut self, class: ClassId) -> Lineage {
        let alone = |_: &mut Self| Lineage { classes: [(class, 0)].into(), ..Lineage::default() };
        self.remembered_or(
            |memos| &mut memos.lineages,
            class,
            alone,
            |this, _| {
                let (mut classes, mut seen) = (vec![(class, 0)], FxHashSet::from_iter([class]));
                let (mut next, mut lineage) = (0, Lineage::default());
                while let Some(&(class, distance)) =
                    classes.get(next).filter(|_| next < LONGEST_LINEAGE)
                {
                    lineage.is_partial |= !this.body(class).decl.is_definition();
                    for base in this.bases(class).iter() {
                        lineage.has_undeclared |= matches!(base.base, Base::Opaque(_));
                        lineage.is_partial |= base.class().is_none();
                        classes.extend(
                            base.class().filter(|&base| seen.insert(base)).zip(Some(distance + 1)),
                        );
                    }
                    next += 1;
                }
                Lineage { classes: classes.into(), ..lineage }
            },
        )
    }
}
