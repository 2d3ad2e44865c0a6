//! The types of a function's parameters, and the template arguments that a call gives it.

use std::rc::Rc;

use concord_model::Name;
use itertools::Itertools;

use super::call::{Parameter, Signature};
use super::context::Context;
use super::patterns::{Deduced, Likeness};
use super::resolver::Resolver;
use super::scope::Member;
use super::templates::{is_pack, placeholders, with_arguments};
use super::ty::{Base, Doubt, Ty};
use crate::cpp::parse::{Code, Marks, Reference, TypeId};

/// The template arguments of a call.
pub struct Deduction {
    /// One for each parameter.
    pub arguments: Vec<Ty>,
    /// No condition was met that could not be evaluated.
    pub is_sure: bool,
}

impl Resolver<'_> {
    /// The parameters of `function`, where its template parameters are `arguments`.
    pub fn signature(&mut self, function: &Member, arguments: &[Ty]) -> Rc<Signature> {
        let key = (function.clone(), arguments.to_vec());
        self.remembered(
            |memos| &mut memos.signatures,
            key,
            |this| {
                let (decl, mut signature) = (&function.decl, Signature::default());
                let code = Code::of(if decl.arity.most == 0 { "" } else { &decl.signature });
                let scope = with_arguments(&this.scope_of(function), decl, arguments);
                let context = Context::new(&code, &scope);
                for item in code.items(code.all()) {
                    if code.text(item.start) == "..." {
                        signature.has_ellipsis = true;
                        break;
                    }
                    let ty = this.type_of(&context, item.clone());
                    let is_named =
                        TypeId::read(&code, item.clone()).is_some_and(|ty| ty.end < item.end);
                    // A parameter that is written as an array is a pointer.
                    let is_copy = ty.marks.reference == Reference::None && !ty.is_vague();
                    signature.parameters.push(Parameter {
                        name: if is_named {
                            code.text(item.end - 1).into()
                        } else {
                            Name::default()
                        },
                        ty: if is_copy { ty.decayed() } else { ty },
                        is_pack: code.find(item.clone(), &["..."]) < item.end,
                    });
                }
                Rc::new(signature)
            },
        )
    }

    /// The template arguments of `function` for a call. `None` if the call cannot be of it.
    pub fn deduce(&mut self, function: &Member, written: &[Ty], given: &[Ty]) -> Option<Deduction> {
        let decl = &function.decl;
        let written = self.unpacked(written.to_vec());
        if written.len() > decl.parameters.len() && !decl.parameters.iter().any(is_pack) {
            return None;
        }
        let mut fixed = self.by_parameter(decl, &written);
        fixed.truncate(written.len());
        let mut open = fixed.clone();
        open.extend(placeholders(decl).into_iter().skip(fixed.len()));
        let mut deduced = vec![None; decl.parameters.len()];
        deduced.iter_mut().zip(&fixed).for_each(|(slot, &ty)| *slot = Some(ty));

        for (at, parameter) in self.signature(function, &open).parameters.iter().enumerate() {
            let rest = given.get(at..).unwrap_or_default();
            let likeness = match (parameter.ty.base, rest.first()) {
                (Base::Rest(index), _) => {
                    let each =
                        rest.iter().map(|&ty| adjusted(parameter.ty.marks, ty)).collect_vec();
                    let pack = self.pack(&each);
                    self.bind_parameter(index, pack, &mut deduced)
                }
                (_, Some(&ty)) => self.deduce_from(parameter.ty, ty, &mut deduced),
                (_, None) => Likeness::Yes,
            };
            if likeness == Likeness::No {
                return None;
            }
        }
        self.with_undeduced(function, &deduced)
    }

    /// Gives the parameters that are left their defaults, among which are conditions.
    fn with_undeduced(&mut self, function: &Member, deduced: &Deduced) -> Option<Deduction> {
        let decl = &function.decl;
        let mut arguments = deduced.iter().map(|ty| ty.unwrap_or_default()).collect_vec();
        let mut is_sure = true;
        for index in deduced.iter().positions(Option::is_none) {
            let around = self.scope_of(function);
            let default = self.default_argument(decl, index, &arguments, &around);
            let name = decl.parameters[index].as_str();
            let is_mentioned = || {
                concord_model::words::words(&decl.signature)
                    .any(|word| &decl.signature[word] == name)
            };
            let ty = default.or_else(|| is_mentioned().then(Ty::default))?;
            if ty.base == Base::Invalid {
                return None;
            }
            is_sure &= ty.is_known() && ty.doubt == Doubt::None;
            arguments[index] = ty.plain();
        }
        Some(Deduction { arguments, is_sure })
    }

    /// Binds the parameters in `pattern` so that an argument of type `given` may convert to it.
    pub fn deduce_from(&mut self, pattern: Ty, given: Ty, deduced: &mut Deduced) -> Likeness {
        if !self.is_pattern(pattern) {
            return Likeness::Yes;
        }
        let ty = adjusted(pattern.marks, given);
        match (pattern.base, ty.base) {
            (Base::Class(list), Base::List(items))
                if self.class(list).decl.name == "initializer_list" =>
            {
                let (item, first) =
                    (self.class(list).arguments[0], self.list(items).first().copied());
                self.deduce_from(item, first.unwrap_or_default(), deduced)
            }
            // Nothing is deduced from a list in braces.
            (_, Base::List(_)) if pattern.marks.is_array => self.unknown_from(pattern, deduced),
            (Base::Parameter(index), Base::List(_)) => {
                deduced.get(usize::from(index)).is_some_and(Option::is_some).into()
            }
            (_, Base::List(_)) => Likeness::No,
            (Base::Parameter(index), _) if !pattern.is_pointer() => {
                self.bind_parameter(index, ty, deduced)
            }
            (Base::Parameter(index), _) if ty.marks.pointers >= pattern.marks.pointers => {
                let pointee = (0..pattern.marks.pointers).fold(ty, |ty, _| ty.pointee());
                let is_const = pointee.marks.is_const() && pattern.marks.consts & 1 == 0;
                self.bind_parameter(
                    index,
                    pointee.with_reference(Reference::None).with_const(is_const),
                    deduced,
                )
            }
            _ if ty.is_vague() => self.unknown_from(pattern, deduced),
            (Base::Class(wanted), Base::Class(class))
                if pattern.marks.pointers == ty.marks.pointers =>
            {
                let lineage = self.lineage(class);
                let template = self.class(wanted).decl.clone();
                match lineage.ids().find(|&base| self.class(base).decl == template) {
                    Some(base) => self.unify_classes(wanted, base, deduced),
                    None if lineage.is_partial => self.unknown_from(pattern, deduced),
                    None => Likeness::No,
                }
            }
            (Base::Function(_), Base::Function(_)) => self.unknown_from(pattern, deduced),
            _ => Likeness::No,
        }
    }

    fn unknown_from(&mut self, pattern: Ty, deduced: &mut Deduced) -> Likeness {
        self.bind_unknown(pattern, deduced);
        Likeness::Maybe
    }
}

/// What `T` becomes where a parameter with these `marks` is given an argument of type `given`.
fn adjusted(marks: Marks, given: Ty) -> Ty {
    let value = match given.base {
        Base::Truth(_) | Base::Number(_) => Ty { marks: given.marks, ..given.decayed() },
        _ => given,
    };
    let is_forwarding = marks == Marks { reference: Reference::Rvalue, ..Marks::default() };
    match marks.reference {
        Reference::None => given.decayed(),
        _ if is_forwarding && given.is_lvalue() => value,
        _ if marks.is_const() && marks.pointers == 0 => {
            value.with_reference(Reference::None).with_const(false)
        }
        _ => value.with_reference(Reference::None),
    }
}
