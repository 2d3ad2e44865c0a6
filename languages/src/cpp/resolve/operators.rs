//! What an operator does with its operands: a function's work, or the language's own.

use concord_model::{Flags, Name};
use itertools::Itertools;

use super::builtin::Builtin;
use super::call::Call;
use super::choice::{Candidate, Choice};
use super::context::Context;
use super::fit::{Fit, Rank};
use super::resolver::Resolver;
use super::scope::{Member, Scope, Want};
use super::ty::{Base, Ty};
use super::view::Sight;

impl Resolver<'_> {
    /// The result of the operator `sign`. If a function does it, that is noted for the token `at`.
    /// A postfix `++` has a second operand, as its function does.
    pub fn operate(
        &mut self,
        context: &Context,
        at: Option<usize>,
        sign: &str,
        operands: &[Ty],
    ) -> Ty {
        if operands.iter().any(|ty| ty.base == Base::Invalid) {
            return Base::Invalid.into();
        }
        let is_overloadable = operands.iter().any(|ty| ty.object_class().is_some());
        let mut choice = Choice::default();
        if is_overloadable {
            choice = self.operator_function(context.scope, sign, operands);
            // `a != b` may be `!(a == b)`, and `a < b` may be `(a <=> b) < 0`.
            let rewritten = match sign {
                "!=" => Some("=="),
                "<" | ">" | "<=" | ">=" => Some("<=>"),
                _ => None,
            };
            if let Some(rewritten) = rewritten.filter(|_| choice.candidates.is_empty()) {
                choice = self.operator_function(context.scope, rewritten, operands);
            }
        }
        let first = choice.candidates.first();
        let result = match first {
            Some(Candidate { member: Some(_), .. }) if !is_comparison(sign) => {
                self.result_of(&choice)
            }
            Some(Candidate { member: None, fits, .. }) if sign != "=" => {
                self.built_in(sign, &fits.iter().map(|&(ty, _)| ty).collect_vec())
            }
            _ => self.built_in(sign, operands),
        };
        let result = match (sign, operands) {
            ("*", &[iterator]) if result.is_vague() && !result.is_pointer() && is_overloadable => {
                self.held_by(iterator)
            }
            _ => result.resting_on(operands[0]),
        };
        let is_declared = first.is_some_and(|first| first.member.is_some());
        let is_open = operands.iter().any(|ty| !ty.is_known());
        if let Some((at, mut notes)) = at
            .filter(|_| is_declared || (is_open && first.is_none() && sign != "[]"))
            .zip(context.notes())
        {
            // With no class on its left, only the other operand suggested the function.
            choice.is_guess |= operands[0].is_guess() || !operands[0].is_known();
            notes.operators.insert(at, (choice, operands[0]));
        }
        result
    }

    fn operator_function(&mut self, scope: &Scope, sign: &str, operands: &[Ty]) -> Choice {
        let name = Name::from("operator") + sign;
        let (object, rest) = (operands[0], &operands[1..]);
        let mut viable = Vec::new();
        let members = object.object_class().map(|class| self.member(class, &name, Want::Anything));
        let members = members.unwrap_or_default();
        let only_methods = matches!(sign, "=" | "()" | "[]" | "->");
        if only_methods && sign != "=" {
            let methods =
                members.iter().filter(|one| one.decl.arity.takes(rest.len())).collect_vec();
            return self.choose(&methods, &Call { object: Some(object), ..Call::of(rest) });
        }
        // A class's own `operator=`, declared or not, hides those of its bases.
        let is_hidden = |member: &Member| {
            sign == "="
                && members.iter().all(|one| one.owner != object.class())
                && member.owner.is_some()
        };
        for method in members.iter().filter(|member| !is_hidden(member)) {
            let Some(mut candidate) =
                self.candidate(method, &Call { object: Some(object), ..Call::of(rest) })
            else {
                continue;
            };
            // Against a function outside the class, the object counts as an argument does.
            let this = method.owner.map(Ty::from).unwrap_or_default();
            let this = this.with_const(method.decl.flags.contains(Flags::CONST)).lvalue();
            candidate.fits[0] = (
                this,
                self.conversion(object.lvalue(), this, false).unwrap_or(candidate.fits[0].1),
            );
            viable.push(candidate);
        }
        if sign == "=" {
            let class = object.object_class().filter(|_| self.as_enum(object).is_none());
            let copy = class.and_then(|class| self.implicit_copy(class, &members, rest[0], true));
            viable.extend(copy.map(|copy| {
                Candidate::built_in(vec![(Ty::default(), Fit::of(Rank::Exact)), copy.fits[0]])
            }));
        } else {
            for function in self.free_operators(scope, &name, operands) {
                viable.extend(self.candidate(&function, &Call::of(operands)));
            }
            viable.extend(self.built_in_candidate(sign, operands));
        }
        // An enum has the language's operators unless another is sure to take it.
        if operands.iter().all(|&ty| ty.object_class().is_none() || self.as_enum(ty).is_some()) {
            let takes_enum = |one: &Candidate| {
                one.fits
                    .iter()
                    .any(|&(ty, fit)| self.as_enum(ty).is_some() && fit.rank == Rank::Exact)
            };
            viable.retain(|one| one.member.is_none() || (takes_enum(one) && !one.is_conditional));
        }
        Choice::among(viable, operands)
    }

    /// The functions outside classes: those of the innermost namespace that has any, and those that
    /// the operands lead to.
    fn free_operators(&mut self, scope: &Scope, name: &str, operands: &[Ty]) -> Vec<Member> {
        let mut each = scope
            .namespaces()
            .rev()
            .map(|path| self.in_namespace(path, name, Want::Anything, Sight::of(scope.file)));
        let mut found = each.find(|members| !members.is_empty()).unwrap_or_default().to_vec();
        found.retain(|member| member.decl.arity.takes(operands.len()));
        let mut all = self.with_associated(found, name, operands, scope);
        all.retain(|member| !member.decl.flags.contains(Flags::SPECIALIZATION));
        all
    }

    /// The language's own operator, if each operand is or converts to a number or a pointer.
    fn built_in_candidate(&mut self, sign: &str, operands: &[Ty]) -> Option<Candidate> {
        let tests_truth = matches!(sign, "!" | "&&" | "||");
        let changes_left =
            matches!(sign, "++" | "--") || (sign.ends_with('=') && !is_comparison(sign));
        let mut fits = Vec::new();
        for (at, &ty) in operands.iter().enumerate() {
            fits.push(match ty.object_class() {
                None if ty.is_vague() && !ty.is_pointer() => (ty, Fit::at_best(Rank::Exact)),
                None => (ty.decayed(), Fit::of(Rank::Exact)),
                Some(_) if self.as_enum(ty).is_some() => (ty.decayed(), Fit::of(Rank::Promotion)),
                Some(_) if at == 0 && changes_left => return None,
                Some(class) => {
                    let functions = self.conversion_functions(class);
                    let usable = functions
                        .iter()
                        .filter(|one| tests_truth || !one.decl.flags.contains(Flags::EXPLICIT));
                    let results = usable.map(|one| self.declared_type(one, &[])).collect_vec();
                    let is_scalar = |ty: &Ty| {
                        ty.builtin().is_some() || ty.is_pointer() || self.as_enum(*ty).is_some()
                    };
                    (results.into_iter().find(is_scalar)?.decayed(), Fit::of(Rank::User))
                }
            });
        }
        let has_pointer = fits.iter().any(|(ty, _)| ty.is_pointer());
        let takes_pointer = tests_truth
            || is_comparison(sign)
            || matches!(sign, "+" | "-" | "+=" | "-=" | "++" | "--")
            || (sign == "*" && fits.len() == 1);
        (takes_pointer || !has_pointer).then(|| Candidate::built_in(fits))
    }

    /// The result of the language's own operator.
    fn built_in(&mut self, sign: &str, operands: &[Ty]) -> Ty {
        let truths = operands.iter().map(|ty| ty.truth()).collect_vec();
        match (sign, operands) {
            ("!", _) => Ty::of_truth(truths[0].map(|truth| !truth)),
            ("&&" | "||", _) => {
                let decisive = sign == "||";
                let is_decided = truths.contains(&Some(decisive));
                Ty::of_truth(
                    (is_decided || !truths.contains(&None)).then_some(is_decided == decisive),
                )
            }
            ("==" | "!=", &[a, b]) if !truths.contains(&None) => {
                Ty::of_truth(Some((a.base == b.base) == (sign == "==")))
            }
            _ if is_comparison(sign) => Builtin::Bool.into(),
            ("&", &[ty]) if matches!(ty.base, Base::Function(_)) => ty,
            ("&", &[ty]) => ty.address(),
            ("*", &[ty]) | ("[]", &[ty, ..]) if ty.is_pointer() => ty.pointee(),
            ("*", &[ty]) if matches!(ty.base, Base::Function(_)) => ty,
            ("*", &[_]) | ("[]" | "()" | ".*" | "->*" | "<=>", _) => Ty::default(),
            ("++" | "--", &[ty, _]) => ty.decayed(),
            ("++" | "--", &[ty]) => ty,
            (_, &[ty, _]) if sign.ends_with('=') => ty,
            ("-", &[a, b]) if a.is_pointer() && b.is_pointer() => Builtin::Long.into(),
            ("+" | "-", &[ty, _] | &[_, ty]) if ty.is_pointer() => ty.decayed(),
            ("<<" | ">>", &[ty, _]) | (_, &[ty]) => {
                self.promoted(ty).map(Ty::from).unwrap_or_default()
            }
            (_, &[a, b]) => self.common_arithmetic(a, b).unwrap_or_default(),
            _ => Ty::default(),
        }
    }

    fn promoted(&mut self, ty: Ty) -> Option<Builtin> {
        let builtin = match self.as_enum(ty) {
            Some(_) => self.underlying_type(ty).map_or(Some(Builtin::Int), Ty::builtin),
            None => ty.builtin(),
        };
        builtin.filter(|builtin| builtin.is_arithmetic()).map(Builtin::promoted)
    }

    /// The type in which arithmetic on `a` and `b` is done, if both are numbers.
    pub fn common_arithmetic(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        Some(self.promoted(a)?.max(self.promoted(b)?).into())
    }
}

fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=")
}
