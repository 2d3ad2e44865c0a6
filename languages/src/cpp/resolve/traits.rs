//! The standard library's type traits. The built-in model declares each in terms of a name that
//! starts with `__trait_`, and that is evaluated here.

use concord_model::{Flags, Kind};

use super::builtin::Builtin;
use super::library::PREDICATES;
use super::patterns::Likeness;
use super::resolver::Resolver;
use super::scope::{Value, Want};
use super::ty::{Base, ClassId, Doubt, Ty};
use crate::cpp::parse::{Marks, Reference};
use crate::resolve::Decl;

impl Resolver<'_> {
    /// What the trait `name` gives for `arguments`.
    pub fn evaluate_trait(&mut self, name: &str, arguments: &[Ty]) -> Value {
        let arguments = self.unpacked(arguments.to_vec());
        if arguments.iter().any(|ty| ty.base == Base::Invalid) {
            return Value::Type(Base::Invalid.into());
        }
        let is_pattern = arguments.iter().any(|&ty| self.is_pattern(ty));
        if PREDICATES.split_whitespace().any(|predicate| predicate == name) {
            let is_sure = !is_pattern && !arguments.iter().any(|ty| ty.is_guess());
            Value::Object(Ty::of_truth(if is_sure {
                self.predicate(name, &arguments)
            } else {
                None
            }))
        } else {
            Value::Type(if is_pattern { Ty::default() } else { self.transform(name, &arguments) })
        }
    }

    fn transform(&mut self, name: &str, arguments: &[Ty]) -> Ty {
        let argument = |index: usize| arguments.get(index).copied();
        let ty = argument(0).unwrap_or_default();
        let with = |marks: Marks| ty.marked(marks);
        let referring = |reference| with(Marks { reference, ..Marks::default() });
        match name {
            "void" if arguments.iter().all(|ty| ty.is_known() && ty.doubt == Doubt::None) => {
                Builtin::Void.into()
            }
            "void" => Ty::from(Builtin::Void).doubted(Doubt::Condition),
            "enable_if" => match (ty.truth(), argument(1).unwrap_or(Builtin::Void.into())) {
                (Some(true), enabled) => enabled,
                (Some(false), _) => Base::Invalid.into(),
                (None, enabled) => enabled.doubted(Doubt::Condition),
            },
            "conditional" => {
                let (yes, no) = (argument(1).unwrap_or_default(), argument(2).unwrap_or_default());
                match ty.truth() {
                    Some(truth) => {
                        if truth {
                            yes
                        } else {
                            no
                        }
                    }
                    None if yes.base == no.base => no,
                    None => no.known().unwrap_or(yes).doubted(Doubt::Guess),
                }
            }
            // What `get<1>` or `get<Row>` takes from the other arguments.
            "element" => match ty.base {
                Base::Number(index) => argument(index as usize + 1).unwrap_or_default(),
                _ => ty,
            },
            "decay" => ty.decayed(),
            "remove_const" | "remove_cv" if ty.marks.reference == Reference::None => {
                ty.with_const(false)
            }
            "remove_cvref" => ty.with_reference(Reference::None).with_const(false),
            "remove_reference" => ty.with_reference(Reference::None),
            "remove_pointer" if ty.is_pointer() => ty.pointee().with_reference(Reference::None),
            "add_const" => with(Marks { consts: 1, ..Marks::default() }),
            "add_pointer" => ty.address(),
            "add_lvalue_reference" => referring(Reference::Lvalue),
            "add_rvalue_reference" => referring(Reference::Rvalue),
            "underlying_type" => self.underlying_type(ty).unwrap_or_default(),
            _ => ty,
        }
    }

    fn predicate(&mut self, name: &str, arguments: &[Ty]) -> Option<bool> {
        match (name, arguments) {
            ("conjunction" | "disjunction", _) => {
                let decisive = name == "disjunction";
                let values: Vec<_> = arguments.iter().map(|&ty| self.value_member(ty)).collect();
                let is_decided = values.contains(&Some(decisive));
                (is_decided || !values.contains(&None)).then_some(is_decided == decisive)
            }
            ("negation", &[ty]) => self.value_member(ty).map(|truth| !truth),
            ("is_same", &[a, b]) => self.same(a, b).truth(),
            ("is_base_of", &[base, ty]) if !base.is_vague() && !ty.is_vague() => {
                let Some((base, class)) = base.object_class().zip(ty.object_class()) else {
                    return Some(false);
                };
                self.distance_to_base(class, base).0.truth()
            }
            ("is_convertible", &[from, to]) | ("is_constructible", &[to, from]) => {
                match self.conversion(from, to, true) {
                    Some(fit) => fit.is_sure.then_some(true),
                    // An explicit constructor may still do it.
                    None => (name == "is_convertible").then_some(false),
                }
            }
            ("is_invocable", &[ty, ..])
                if !ty.is_vague() && !matches!(ty.base, Base::Function(_)) =>
            {
                let calls =
                    ty.object_class().map(|class| self.member(class, "operator()", Want::Anything));
                calls.is_none_or(|calls| calls.is_empty()).then_some(false)
            }
            ("is_invocable", _) => None,
            (_, &[ty]) => self.property(name, ty),
            _ => None,
        }
    }

    fn property(&mut self, name: &str, ty: Ty) -> Option<bool> {
        let is_value = ty.marks.reference == Reference::None;
        let builtin = ty.builtin().filter(|_| is_value);
        Some(match name {
            _ if !ty.is_known() => return None,
            "is_const" => is_value && ty.marks.is_const(),
            "is_reference" => !is_value,
            "is_lvalue_reference" => ty.is_lvalue(),
            "is_rvalue_reference" => ty.marks.reference == Reference::Rvalue,
            _ if ty.is_vague() && !ty.is_pointer() => return None,
            "is_pointer" => is_value && ty.is_pointer() && !ty.marks.is_array,
            "is_array" => is_value && ty.marks.is_array,
            "is_void" => builtin == Some(Builtin::Void),
            "is_integral" => builtin.is_some_and(Builtin::is_integral),
            "is_arithmetic" => builtin.is_some_and(Builtin::is_arithmetic),
            "is_floating_point" => builtin.is_some_and(|builtin| builtin >= Builtin::Float),
            "is_unsigned" => builtin.is_some_and(Builtin::is_unsigned),
            "is_signed" => {
                builtin.is_some_and(|builtin| builtin.is_arithmetic() && !builtin.is_unsigned())
            }
            "is_enum" => is_value && self.as_enum(ty).is_some(),
            "is_class" => is_value && ty.object_class().is_some() && self.as_enum(ty).is_none(),
            "is_function" if matches!(ty.base, Base::Function(_)) => return None,
            "is_function" => false,
            _ => return self.is_trivial(ty).truth(),
        })
    }

    fn value_member(&mut self, ty: Ty) -> Option<bool> {
        let class = ty.object_class().filter(|&class| !self.body(class).is_doubtful)?;
        let value = self.member(class, "value", Want::Anything).first()?.clone();
        self.declared_type(&value, &[]).truth()
    }

    /// Whether a copy of it is a copy of its bytes, and it needs no destructor.
    fn is_trivial(&mut self, ty: Ty) -> Likeness {
        match ty.object_class() {
            _ if ty.is_vague() && !ty.is_pointer() => Likeness::Maybe,
            Some(class) if !self.is_own_class(ty) && self.class(class).decl.name != "pair" => {
                Likeness::Maybe
            }
            Some(class) if self.as_enum(ty).is_none() => {
                self.nested(|this| this.has_trivial_parts(class))
            }
            _ => Likeness::Yes,
        }
    }

    fn has_trivial_parts(&mut self, class: ClassId) -> Likeness {
        let body = self.body(class).decl;
        let copies = |member: &Decl| {
            member.name == body.name
                && member.arity.most == 1
                && member.signature.contains(&format!("{} &", body.name))
        };
        let is_special = |member: Decl| {
            let has_code = member.flags.contains(Flags::HAS_CODE) || !member.is_definition();
            member.flags.contains(Flags::VIRTUAL)
                || (member.kind == Kind::Method
                    && has_code
                    && (member.name.starts_with('~') || copies(&member)))
        };
        if body.children().any(is_special) {
            return Likeness::No;
        }
        let fields = self.fields(class);
        let mut parts = self.bases(class).to_vec();
        parts.extend(fields.iter().map(|field| self.declared_type(field, &[])));
        let own = if body.is_definition() { Likeness::Yes } else { Likeness::Maybe };
        parts
            .into_iter()
            .filter(|part| !part.is_lvalue())
            .map(|part| self.is_trivial(part))
            .fold(own, Ord::min)
    }
}
