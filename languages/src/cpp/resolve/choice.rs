//! Chooses among functions of one name, by how well the arguments fit each.
//!
//! Some types may not be known. But a valid call has one best function, which no other beats on any
//! argument. So a function is ruled out as soon as another is known to beat it on one, and what is
//! left may be several.

use itertools::Itertools;

use super::fit::{Fit, Rank};
use super::namesakes::MOST_COMPARED;
use super::scope::Member;
use super::ty::Ty;

/// A function that may take a call.
#[derive(Clone, Default)]
pub struct Candidate {
    /// `None` for one that the language provides.
    pub member: Option<Member>,
    /// Its template arguments.
    pub arguments: Vec<Ty>,
    /// For the object, if there is one, and for each argument: the parameter, and how it fits.
    pub fits: Vec<(Ty, Fit)>,
    /// It has a condition that could not be evaluated.
    pub is_conditional: bool,
    /// How specialised it is, if it is a template.
    pub weight: Option<u32>,
}

/// The functions that a call may mean.
#[derive(Clone, Default)]
pub struct Choice {
    /// Likeliest first.
    pub candidates: Vec<Candidate>,
    /// A rule of thumb had a part in it.
    pub is_guess: bool,
}

impl Candidate {
    /// One whose parameters were not compared with the arguments.
    pub fn untried(member: &Member) -> Self {
        Self { member: Some(member.clone()), ..Self::default() }
    }

    /// One that the language provides.
    pub fn built_in(fits: Vec<(Ty, Fit)>) -> Self {
        Self { fits, ..Self::default() }
    }

    /// Whether it is known to take the call.
    pub fn is_sure(&self) -> bool {
        !self.is_conditional && self.fits.iter().all(|(_, fit)| fit.is_sure)
    }

    /// Whether `other` cannot be the best while this one is there.
    fn rules_out(&self, other: &Self) -> bool {
        let mut may_lose = false;
        let mut wins = false;
        for (&(own_type, own), &(other_type, others)) in self.fits.iter().zip(&other.fits) {
            if own_type == other_type && own_type.is_known() {
                continue;
            } else if !own.is_sure {
                return false;
            }
            // Conversions by different classes do not compare.
            let compares = own.rank != Rank::User
                || others.rank != Rank::User
                || own_type.base == other_type.base
                || own.cost.and(others.cost).is_some();
            wins |= compares && own.is_better_than(others);
            may_lose |= compares && others.is_better_than(own);
        }
        // A plain function goes before a template, and a template before one that says less.
        let precedence = |one: &Self| (one.member.is_some(), one.weight.unwrap_or(u32::MAX));
        !self.is_conditional && (wins || (!may_lose && precedence(self) >= precedence(other)))
    }

    /// Whether both are one function, declared twice.
    fn is_repeated_by(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (&self.member, &other.member) else { return false };
        let types = |one: &Self| one.fits.iter().map(|&(ty, _)| ty).collect_vec();
        a.owner.is_none()
            && a.decl.arity.most == b.decl.arity.most
            && self.weight == other.weight
            && (self.weight.is_none()
                || a.decl.ty == b.decl.ty && a.decl.parameters == b.decl.parameters)
            && types(self) == types(other)
            && types(self).iter().all(|ty| ty.is_known())
            && a.decl.written_path() == b.decl.written_path()
    }
}

impl Choice {
    /// The declared ones among the candidates.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.candidates.iter().filter_map(|candidate| candidate.member.as_ref())
    }

    /// Those of `viable` that no other rules out, for a call with `operands`.
    pub fn among(viable: Vec<Candidate>, operands: &[Ty]) -> Self {
        let is_guess = viable.len() > 1 && operands.iter().any(|ty| ty.is_guess());
        let is_out = |one: &Candidate| {
            viable.iter().any(|other| other.rules_out(one) && !one.rules_out(other))
        };
        let mut left =
            viable.iter().filter(|one| viable.len() > MOST_COMPARED || !is_out(one)).collect_vec();
        if left.is_empty() {
            left = viable.iter().collect();
        }
        left.sort_by_key(|one| {
            let worst = one.fits.iter().map(|(_, fit)| fit.rank).max();
            (!one.is_sure(), worst, one.is_conditional, one.weight.is_some())
        });
        let is_repeat = |(at, one): &(usize, &&Candidate)| *at > 0 && left[0].is_repeated_by(one);
        let distinct = left.iter().enumerate().filter(|one| !is_repeat(one));
        Self { candidates: distinct.map(|(_, &one)| one.clone()).collect(), is_guess }
    }
}
