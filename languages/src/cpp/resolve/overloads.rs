//! Finds the functions that may take a call, and how each argument fits.

use concord_model::{Flags, Kind};
use itertools::Itertools;

use super::call::Call;
use super::choice::{Candidate, Choice};
use super::fit::{Fit, Rank};
use super::namesakes::MOST_COMPARED;
use super::resolver::Resolver;
use super::scope::Member;
use super::templates::placeholders;
use super::ty::{Base, Doubt, Ty};

impl Resolver<'_> {
    /// The best of `functions` for `call`. If none seems to fit, they are all left.
    pub fn choose(&mut self, functions: &[&Member], call: &Call) -> Choice {
        if functions.len() > MOST_COMPARED {
            return Choice {
                candidates: functions.iter().copied().map(Candidate::untried).collect(),
                is_guess: false,
            };
        }
        let mut viable = functions.iter().filter_map(|one| self.candidate(one, call)).collect_vec();
        // A field may be `mutable`, which is not kept.
        if viable.is_empty()
            && let Some(object) = call.object.filter(|object| object.marks.is_const())
        {
            return self
                .choose(functions, &Call { object: Some(object.with_const(false)), ..*call });
        }
        if viable.is_empty() {
            let written = call.written.unwrap_or_default();
            let mut untried = |one: &&Member| Candidate {
                arguments: self.by_parameter(&one.decl, written),
                ..Candidate::untried(one)
            };
            viable = functions.iter().map(&mut untried).collect();
            return Choice { candidates: viable, is_guess: false };
        }
        Choice::among(viable, call.arguments)
    }

    /// `function`, if it may take `call`.
    pub fn candidate(&mut self, function: &Member, call: &Call) -> Option<Candidate> {
        let decl = &function.decl;
        if !decl.arity.takes(call.arguments.len())
            || (call.written.is_some() && decl.parameters.is_empty())
        {
            return None;
        }
        let mut candidate = Candidate::untried(function);
        if let Some(object) = call.object {
            let is_const = decl.flags.contains(Flags::CONST);
            let has_this = decl.kind == Kind::Method && !decl.flags.contains(Flags::STATIC);
            if has_this && object.marks.is_const() && !is_const {
                return None;
            }
            let fit = if has_this {
                Fit::of_object(is_const && !object.marks.is_const())
            } else {
                Fit::of(Rank::Exact)
            };
            candidate.fits.push((Ty::default(), fit));
        }
        if !decl.parameters.is_empty() {
            self.specialise(function, call, &mut candidate)?;
        }
        let signature = self.signature(function, &candidate.arguments);
        let types = self.unpacked(signature.types());
        let has_open_pack = signature
            .parameters
            .last()
            .is_some_and(|last| last.is_pack && !matches!(last.ty.base, Base::Pack(_)));
        for (at, &argument) in call.arguments.iter().enumerate() {
            candidate.fits.push(match types.get(at) {
                _ if has_open_pack && at + 1 >= types.len() => {
                    (Ty::default(), Fit::at_best(Rank::Exact))
                }
                Some(&ty) => (ty.plain(), self.conversion(argument, ty, call.by_user)?),
                None if signature.has_ellipsis => (Ty::default(), Fit::of(Rank::Ellipsis)),
                None if self.is_spent() => (Ty::default(), Fit::at_best(Rank::Exact)),
                None => return None,
            });
        }
        // A parameter that is left to its default may hold a condition.
        for unused in types.iter().skip(call.arguments.len()) {
            candidate.is_conditional |= unused.doubt == Doubt::Condition;
            if unused.base == Base::Invalid {
                return None;
            }
        }
        Some(candidate)
    }

    /// Gives `candidate` the template arguments for `call`, unless there can be none.
    fn specialise(
        &mut self,
        function: &Member,
        call: &Call,
        candidate: &mut Candidate,
    ) -> Option<()> {
        let decl = &function.decl;
        let deduction = self.deduce(function, call.written.unwrap_or_default(), call.arguments)?;
        (candidate.arguments, candidate.is_conditional) = (deduction.arguments, !deduction.is_sure);
        if decl.ty.contains('<') && !decl.ty.starts_with("decltype") {
            let result = self.declared_type(function, &candidate.arguments);
            candidate.is_conditional |= result.doubt == Doubt::Condition;
            (result.base != Base::Invalid).then_some(())?;
        }
        let pattern = self.signature(function, &placeholders(decl));
        let used = pattern.parameters.iter().take(call.arguments.len().max(1));
        // `T &` says more than `T &&` does.
        candidate.weight =
            Some(used.map(|one| 2 * self.weight(one.ty) + u32::from(one.ty.is_lvalue())).sum());
        Some(())
    }
}
