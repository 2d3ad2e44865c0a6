//! The language's implicit conversions, each with its rank.

use concord_model::Flags;

use super::builtin::Builtin;
use super::call::Call;
use super::fit::{Fit, Rank};
use super::patterns::Likeness;
use super::resolver::Resolver;
use super::scope::Member;
use super::ty::{Base, ClassId, Doubt, Ty};
use crate::cpp::parse::{Marks, Reference};

/// Within a rank, these cost more than a conversion to any base does.
const TO_VOID_POINTER: u8 = 200;
const POINTER_TO_BOOL: u8 = 201;

impl Resolver<'_> {
    /// How an expression of type `from` converts to `to`, if it may. Constructors and conversion
    /// functions count only if `by_user` is set.
    pub fn conversion(&mut self, from: Ty, to: Ty, by_user: bool) -> Option<Fit> {
        if to.base == Base::Invalid {
            return None;
        }
        let is_sure = to.doubt != Doubt::Condition;
        let (from, to) = (from.plain(), to.plain());
        let is_costly = from.class().is_some() || to.class().is_some();
        let fit = if is_costly {
            let unsettled = |_: &mut Self| Some(Fit::at_best(Rank::Exact));
            self.remembered_or(
                |memos| &mut memos.conversions,
                (from, to, by_user),
                unsettled,
                |this, _| this.implicit(from, to, by_user),
            )
        } else {
            self.implicit(from, to, by_user)
        };
        fit.map(|fit| fit.if_sure(is_sure))
    }

    fn implicit(&mut self, from: Ty, to: Ty, by_user: bool) -> Option<Fit> {
        if !from.is_known() || from.base == Base::Invalid || !to.is_known() {
            let is_ruled_out =
                from.is_pointer() && to.builtin().is_some_and(|to| to != Builtin::Bool);
            return (!is_ruled_out).then(|| Fit::at_best(Rank::Exact));
        }
        let (source, target) = (from.decayed(), to.decayed());
        if to.marks.is_array && !from.marks.is_array && to.marks.reference != Reference::None {
            return matches!(from.base, Base::List(_)).then(|| Fit::at_best(Rank::Exact));
        }
        let standard = match from.base {
            Base::List(items) => {
                self.nested(|this| this.list_conversion(&this.list(items), target))
            }
            Base::Number(0) if target.is_pointer() && !from.is_lvalue() => {
                Some(Fit::of(Rank::Conversion))
            }
            _ => self.standard(source, target),
        };
        // A reference is bound directly if the two are of one type, or a class and its base.
        let is_direct = standard.is_some_and(|fit| {
            !matches!(from.base, Base::List(_))
                && (source == target
                    || !fit.is_sure
                    || source.object_class().is_some() && target.object_class().is_some())
                && (!from.marks.is_array || to.marks.is_array)
        });
        let (fit, gives_lvalue) = match standard {
            Some(fit) => (fit, false),
            None if by_user => self.user_conversion(from, to)?,
            None => return None,
        };
        let is_const = to.marks.is_const();
        let (is_lvalue, was_const) =
            (is_direct && from.is_lvalue(), is_direct && from.marks.is_const());
        let is_loose = match to.marks.reference {
            Reference::None => return Some(fit),
            _ if was_const && !is_const => return None,
            Reference::Lvalue if !is_const => (is_lvalue || gives_lvalue).then_some(false)?,
            Reference::Lvalue => !is_lvalue || !was_const,
            Reference::Rvalue if is_lvalue && fit.is_sure => return None,
            Reference::Rvalue => is_const && !was_const,
        };
        Some(Fit { is_loosely_bound: Some(is_loose), ..fit })
    }

    /// The conversions that the language itself has. Both types are decayed.
    fn standard(&mut self, from: Ty, to: Ty) -> Option<Fit> {
        let to_bool = to.builtin() == Some(Builtin::Bool);
        match (from.base, to.base) {
            _ if from == to => {
                Some(Fit::of(Rank::Exact).costing(0).if_sure(!matches!(to.base, Base::Function(_))))
            }
            _ if from.is_pointer() && to_bool => {
                Some(Fit::of(Rank::Conversion).costing(POINTER_TO_BOOL))
            }
            _ if from.is_pointer() && to.is_pointer() => self.pointer_conversion(from, to),
            (Base::Builtin(Builtin::Null), Base::Function(_)) => Some(Fit::of(Rank::Conversion)),
            (Base::Builtin(Builtin::Null), _) if to.is_pointer() => Some(Fit::of(Rank::Conversion)),
            (Base::Function(_), Base::Function(_)) => Some(Fit::at_best(Rank::Exact)),
            (Base::Function(_), _)
                if to_bool || (to.is_pointer() && to.base == Base::Builtin(Builtin::Void)) =>
            {
                Some(Fit::at_best(Rank::Conversion))
            }
            _ if from.is_vague() || to.is_vague() => self.undeclared_conversion(from, to),
            _ if from.is_pointer() || to.is_pointer() => None,
            (Base::Class(class), Base::Class(base)) => self.base_conversion(class, base),
            (Base::Builtin(from), Base::Builtin(to))
                if from.is_arithmetic() && to.is_arithmetic() =>
            {
                let is_promotion =
                    from.promoted() == to || (from, to) == (Builtin::Float, Builtin::Double);
                Some(Fit::of(if is_promotion { Rank::Promotion } else { Rank::Conversion }))
            }
            (_, Base::Builtin(to)) if to.is_arithmetic() => self.enum_conversion(from, to),
            _ => None,
        }
    }

    /// What the tree does not declare may be an alias of any type but one of the tree's own.
    fn undeclared_conversion(&mut self, from: Ty, to: Ty) -> Option<Fit> {
        let is_foreign = |ty: Ty| matches!(ty.base, Base::Opaque(_));
        let (vague, other) = if from.is_vague() { (from, to) } else { (to, from) };
        if vague.marks.pointers > other.marks.pointers && !other.is_vague() {
            return None;
        }
        if is_foreign(from) && self.is_own_class(to) {
            return None;
        }
        match from.class().filter(|_| is_foreign(to) && self.is_own_class(from)) {
            Some(class)
                if self.lineage(class).is_partial
                    || self.as_enum(from).is_some()
                    || from.is_pointer() =>
            {
                Some(Fit::at_best(Rank::Promotion))
            }
            Some(_) => None,
            None => Some(Fit::at_best(Rank::Exact)),
        }
    }

    fn enum_conversion(&mut self, from: Ty, to: Builtin) -> Option<Fit> {
        self.as_enum(from).filter(|decl| decl.flags.contains(Flags::TRANSPARENT))?;
        let Some(underlying) = self.underlying_type(from).map_or(Some(Builtin::Int), Ty::builtin)
        else {
            return Some(Fit::at_best(Rank::Promotion));
        };
        Some(match to {
            _ if to == underlying => Fit::of(Rank::Promotion).costing(0),
            _ if to == underlying.promoted() => Fit::of(Rank::Promotion).costing(1),
            _ => Fit::of(Rank::Conversion),
        })
    }

    fn pointer_conversion(&mut self, from: Ty, to: Ty) -> Option<Fit> {
        let (source, target) = (from.pointee(), to.pointee());
        if source.marks.is_const() && !target.marks.is_const() && !target.is_vague() {
            return None;
        }
        let added_const = u8::from(target.marks.is_const() && !source.marks.is_const());
        let bare = |ty: Ty| Ty { marks: Marks { consts: 0, ..ty.marks }, ..ty };
        match (self.same(bare(source), bare(target)), source.object_class(), target.object_class())
        {
            (Likeness::Yes, ..) => Some(Fit::of(Rank::Exact).costing(1)),
            _ if target.builtin() == Some(Builtin::Void) => {
                Some(Fit::of(Rank::Conversion).costing(TO_VOID_POINTER - 1 + added_const))
            }
            (Likeness::Maybe, ..) => Some(Fit::at_best(Rank::Exact)),
            (_, Some(class), Some(base)) => {
                let fit = self.base_conversion(class, base)?;
                Some(Fit { cost: fit.cost.map(|cost| cost + added_const), ..fit })
            }
            (_, Some(class), None) if target.is_vague() => {
                self.lineage(class).is_partial.then(|| Fit::at_best(Rank::Conversion))
            }
            _ => None,
        }
    }

    fn base_conversion(&mut self, class: ClassId, base: ClassId) -> Option<Fit> {
        let (likeness, distance) = self.distance_to_base(class, base);
        let rank = if distance == 0 { Rank::Exact } else { Rank::Conversion };
        let fit = Fit::of(rank).costing(2 * distance.min(TO_VOID_POINTER / 3));
        (likeness != Likeness::No).then(|| fit.if_sure(likeness == Likeness::Yes))
    }

    /// Whether `base` is `class` or one of its bases, and how many steps up it is at least.
    pub fn distance_to_base(&mut self, class: ClassId, base: ClassId) -> (Likeness, u8) {
        let lineage = self.lineage(class);
        let mut each = lineage
            .classes
            .iter()
            .map(|&(one, distance)| (self.unify_classes(base, one, &mut []), distance));
        let found = each.find(|&(likeness, _)| likeness != Likeness::No);
        found.unwrap_or((if lineage.is_partial { Likeness::Maybe } else { Likeness::No }, 1))
    }

    /// By a constructor of `to`, or a conversion function of `from`, and whether that gives an lvalue.
    fn user_conversion(&mut self, from: Ty, to: Ty) -> Option<(Fit, bool)> {
        let (sure, unsure) = (Fit::of(Rank::User), (Fit::at_best(Rank::User), false));
        let mut ways = Vec::new();
        let is_implicit = |member: &&Member| !member.decl.flags.contains(Flags::EXPLICIT);
        if let Some(class) = to.object_class().filter(|_| self.as_enum(to).is_none()) {
            let call = Call { by_user: false, ..Call::of(std::slice::from_ref(&from)) };
            for constructor in self.constructors(class).iter().filter(is_implicit) {
                ways.extend(
                    self.candidate(constructor, &call)
                        .map(|one| (sure.if_sure(one.is_sure()), false)),
                );
            }
            ways.extend((!self.body(class).decl.is_definition()).then_some(unsure));
        } else if to.is_vague() && !to.is_pointer() {
            ways.push(unsure);
        }
        if let Some(class) = from.object_class() {
            for function in self.conversion_functions(class).iter().filter(is_implicit) {
                let result = self.declared_type(function, &[]);
                let Some(after) = self.conversion(result, to, false) else { continue };
                // Two uses of a conversion function differ by what follows it.
                let cost =
                    64 * after.rank.min(Rank::Conversion) as u8 + after.cost.unwrap_or(0).min(63);
                ways.push((
                    sure.if_sure(after.is_sure).costing(cost),
                    result.is_lvalue() || !result.is_known(),
                ));
            }
        } else if from.is_vague() && !from.is_pointer() {
            ways.push(unsure);
        }
        ways.into_iter().min_by_key(|&(fit, gives_lvalue)| (!fit.is_sure, fit.cost, !gives_lvalue))
    }

    /// How values in braces make a `to`.
    fn list_conversion(&mut self, items: &[Ty], to: Ty) -> Option<Fit> {
        let Some(class) = to.object_class().filter(|_| self.as_enum(to).is_none()) else {
            return match *items {
                _ if to.is_vague() => Some(Fit::at_best(Rank::Exact)),
                [] => Some(Fit::of(Rank::Exact)),
                [only] => self.conversion(only, to, false),
                _ => None,
            };
        };
        if self.class(class).decl.name == "initializer_list" {
            let item = self.class(class).arguments.first().copied().unwrap_or_default();
            let fits: Option<Vec<_>> =
                items.iter().map(|&from| self.conversion(from, item, true)).collect();
            return Some(
                Fit::of(Rank::InitializerList).if_sure(fits?.iter().all(|fit| fit.is_sure)),
            );
        } else if self.constructors(class).is_empty() {
            let takes_all = items.len() <= self.fields(class).len() || !self.is_own_class(to);
            return takes_all.then(|| Fit::of(Rank::User).if_sure(items.is_empty()));
        }
        let viable = self.list_constructors(class, items);
        (!viable.is_empty())
            .then(|| Fit::of(Rank::User).if_sure(viable.iter().any(|one| one.is_sure())))
    }
}
