//! Compares types, and deduces the template parameters that one of them holds.

use super::library::LIBRARY_FILE;
use super::resolver::Resolver;
use super::ty::{Base, ClassId, Doubt, Ty};
use crate::cpp::parse::{Marks, Reference};

/// Whether a type fits a pattern, or is the same as another.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    No,
    /// Some part of one of them is not known.
    #[default]
    Maybe,
    Yes,
}

impl From<bool> for Likeness {
    fn from(is_alike: bool) -> Self {
        if is_alike { Self::Yes } else { Self::No }
    }
}

impl Likeness {
    /// The answer, if there is one.
    pub fn truth(self) -> Option<bool> {
        (self != Self::Maybe).then_some(self == Self::Yes)
    }
}

/// What each template parameter is deduced to be so far.
pub type Deduced = [Option<Ty>];

impl Resolver<'_> {
    /// Whether `a` and `b` are one type.
    pub fn same(&mut self, a: Ty, b: Ty) -> Likeness {
        self.unify(a, b, &mut [])
    }

    /// Whether `ty` is just what `pattern` describes, whose parameters it binds.
    pub fn unify(&mut self, pattern: Ty, ty: Ty, deduced: &mut Deduced) -> Likeness {
        if let Base::Parameter(index) | Base::Rest(index) = pattern.base {
            return match without(ty, pattern.marks) {
                Some(rest) => self.bind_parameter(index, rest, deduced),
                None if ty.is_vague() => self.bind_parameter(index, Ty::default(), deduced),
                None => Likeness::No,
            };
        } else if pattern.base == Base::Invalid || ty.base == Base::Invalid {
            return Likeness::No;
        } else if !pattern.is_known() || !ty.is_known() {
            self.bind_unknown(pattern, deduced);
            return Likeness::Maybe;
        } else if pattern.is_vague() || ty.is_vague() {
            return self.unify_undeclared(pattern, ty, deduced);
        } else if pattern.marks != ty.marks {
            return Likeness::No;
        }
        let likeness = match (pattern.base, ty.base) {
            (Base::Class(a), Base::Class(b)) => self.unify_classes(a, b, deduced),
            (Base::Function(a), Base::Function(b)) => {
                self.nested(|this| this.unify_all(&this.list(a), &this.list(b), true, deduced))
            }
            (Base::Truth(_) | Base::Number(_), Base::Truth(_) | Base::Number(_)) => {
                let number = |base| {
                    if let Base::Number(n) = base { n } else { (base == Base::Truth(true)).into() }
                };
                (number(pattern.base) == number(ty.base)).into()
            }
            (a, b) => (a == b).into(),
        };
        if pattern.doubt == Doubt::Condition { likeness.min(Likeness::Maybe) } else { likeness }
    }

    /// What the tree does not declare may be an alias, but hardly of one of the tree's own classes.
    fn unify_undeclared(&mut self, pattern: Ty, ty: Ty, deduced: &mut Deduced) -> Likeness {
        if pattern.base == ty.base {
            (pattern.marks == ty.marks).into()
        } else if [pattern, ty].iter().any(|one| self.is_own_class(*one)) {
            Likeness::No
        } else {
            self.bind_unknown(pattern, deduced);
            Likeness::Maybe
        }
    }

    /// Whether it is or points to a class that the tree declares.
    pub fn is_own_class(&self, ty: Ty) -> bool {
        ty.class().is_some_and(|class| self.class(class).decl.file() != LIBRARY_FILE)
    }

    /// Whether two classes are of one template, with arguments that agree.
    pub fn unify_classes(
        &mut self,
        pattern: ClassId,
        class: ClassId,
        deduced: &mut Deduced,
    ) -> Likeness {
        let (a, b) = (self.class(pattern), self.class(class));
        if pattern == class && !a.is_pattern {
            return Likeness::Yes;
        } else if a.decl != b.decl {
            // Two files may each announce a class that none defines.
            let is_announced = !a.decl.is_definition() || !b.decl.is_definition();
            return if is_announced && a.decl.name == b.decl.name {
                Likeness::Maybe
            } else {
                Likeness::No
            };
        } else if a.arguments.is_empty() != b.arguments.is_empty() {
            self.bind_unknown(pattern.into(), deduced);
            return Likeness::Maybe;
        }
        let is_variadic = a.decl.parameters.iter().any(|parameter| parameter.starts_with('.'));
        let (patterns, types, outers) =
            (a.arguments.clone(), b.arguments.clone(), a.outer.zip(b.outer));
        self.nested(|this| {
            let own = this.unify_all(&patterns, &types, is_variadic, deduced);
            outers.map_or(own, |(a, b)| own.min(this.unify_classes(a, b, deduced)))
        })
    }

    /// Unless the lists must be `whole`, what one has beyond the other is taken to be a default.
    pub fn unify_all(
        &mut self,
        patterns: &[Ty],
        types: &[Ty],
        whole: bool,
        deduced: &mut Deduced,
    ) -> Likeness {
        let (patterns, types) = (self.unpacked(patterns.to_vec()), self.unpacked(types.to_vec()));
        let mut likeness = Likeness::Yes;
        for (at, &pattern) in patterns.iter().enumerate() {
            if let Base::Rest(index) = pattern.base {
                let rest = self.pack(types.get(at..).unwrap_or_default());
                return likeness.min(self.bind_parameter(index, rest, deduced));
            }
            match types.get(at) {
                Some(&ty) => likeness = likeness.min(self.unify(pattern, ty, deduced)),
                None => self.bind_unknown(pattern, deduced),
            }
            if likeness == Likeness::No {
                break;
            }
        }
        if whole && patterns.len() != types.len() { Likeness::No } else { likeness }
    }

    /// Notes that the parameter numbered `index` is `ty`, and tells whether that agrees with the rest.
    pub fn bind_parameter(&mut self, index: u8, ty: Ty, deduced: &mut Deduced) -> Likeness {
        match deduced.get_mut(usize::from(index)) {
            Some(&mut Some(earlier)) if earlier.is_known() => self.same(earlier, ty),
            Some(slot) => {
                *slot = Some(ty);
                Likeness::Yes
            }
            None => Likeness::Maybe,
        }
    }

    /// Notes that the parameters in `pattern` are deduced from something that is not known.
    pub fn bind_unknown(&mut self, pattern: Ty, deduced: &mut Deduced) {
        let parts = match pattern.base {
            Base::Parameter(index) | Base::Rest(index) => {
                if let Some(slot) = deduced.get_mut(usize::from(index)) {
                    slot.get_or_insert_default();
                }
                return;
            }
            Base::Class(class) if self.class(class).is_pattern => {
                self.class(class).arguments.clone()
            }
            Base::Function(list) => self.list(list),
            _ => return,
        };
        parts.iter().for_each(|&part| self.nested(|this| this.bind_unknown(part, deduced)));
    }

    /// How much `pattern` says of a type. Of two that fit, the weightier is the more specialised.
    pub fn weight(&self, pattern: Ty) -> u32 {
        let Marks { pointers, consts, is_array, .. } = pattern.marks;
        let marks = 2 * u32::from(pointers) + consts.count_ones() + u32::from(is_array);
        marks
            + match pattern.base {
                Base::Rest(_) => 0,
                Base::Parameter(_) => 1,
                Base::Class(class) if self.class(class).is_pattern => {
                    8 + self
                        .class(class)
                        .arguments
                        .iter()
                        .map(|&part| self.weight(part))
                        .sum::<u32>()
                }
                Base::Unknown | Base::Function(_) => 8,
                _ => 64,
            }
    }
}

/// The `T` for which `T` with `marks` is `ty`, if there is one.
fn without(ty: Ty, marks: Marks) -> Option<Ty> {
    if marks == Marks::default() {
        return Some(ty);
    }
    let pointers = ty.marks.pointers.checked_sub(marks.pointers)?;
    let kept = 1_u8.checked_shl(pointers.into()).unwrap_or(0).wrapping_sub(1);
    let shared = if marks.consts & 1 == 0 { kept << 1 | 1 } else { kept };
    let is_array = ty.marks.is_array && marks.pointers == 0;
    let rest =
        Marks { pointers, consts: ty.marks.consts & shared, reference: Reference::None, is_array };
    let rest = Ty { marks: rest, ..ty };
    (rest.marked(marks).marks == ty.marks).then_some(rest)
}
