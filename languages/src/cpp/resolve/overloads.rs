//! Chooses among functions of one name.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::model::{Base, Member, Ty};
use super::namesakes::MOST_COMPARED;
use super::resolver::Resolver;
use super::scopes::with_parameters;
use crate::cpp::parse::{Code, TypeId};
use crate::resolve::Decl;

// How well an argument fits its parameter. The overloads with the greatest sum are chosen.
const SAME_TYPE: i32 = 4;
const DIRECT_BASE: i32 = 3;
const REMOTE_BASE: i32 = 2;
const BUILTIN_CONVERSION: i32 = 1;
const NOT_KNOWN: i32 = 0;
/// A constructor or a conversion operator may make the one from the other.
const USER_CONVERSION: i32 = -1;
/// One is a pointer, and the other is not.
const POINTER_MISMATCH: i32 = -4;
/// A class may be made from anything, but a pointer to one only from a pointer to a derived class.
const UNRELATED_POINTER: i32 = -8;

/// The last name of each parameter's type, with its pointers.
fn parameter_types(function: &Decl) -> Vec<(&str, isize)> {
    let code = Code::of(&function.signature);
    let types = code.items(code.all()).filter_map(|parameter| TypeId::read(&code, parameter));
    types.map(|written| (code.text(code.last_term(written.name)), written.pointers)).collect()
}

/// Those of `functions` that have the parameters of one of `models`. As a type may be spelled
/// in several ways, their count decides if no types agree.
pub fn like_any(mut functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
    let counts: FxHashSet<_> = models.iter().map(|model| model.arity.most).collect();
    functions.retain(|function| counts.contains(&function.arity.most));
    if functions.len() > 1 {
        let wanted: FxHashSet<_> = models.iter().map(|model| parameter_types(model)).collect();
        let is_alike = |function: &&Decl| wanted.contains(&parameter_types(function));
        let alike = functions.iter().filter(is_alike).cloned().collect_vec();
        return if alike.is_empty() { functions } else { alike };
    }
    functions
}

impl Resolver<'_> {
    /// The overloads that best fit the arguments which open at `open`, or all if none does.
    pub fn fitting(&mut self, context: &Context, members: Vec<Member>, open: usize) -> Vec<Member> {
        let code = context.code;
        let count = code.items_inside(open).count();
        let fits =
            |member: &&Member| member.decl.kind.is_function() && member.decl.arity.takes(count);
        let fitting = members.iter().filter(fits).cloned().collect_vec();
        if fitting.is_empty() {
            return members;
        } else if fitting.len() > MOST_COMPARED
            || fitting.iter().map(|member| &member.decl.signature).all_equal()
        {
            return fitting;
        }
        let types = code.items_inside(open).map(|argument| match code.text(argument.start) {
            // A literal is of some built-in type, and a string points to one.
            text if code.is_literal(argument.start) => {
                Ty::atom("").indirect(text.ends_with('"').into())
            }
            _ => self.expression(context, argument),
        });
        let types = types.collect_vec();
        let scored = fitting.into_iter().map(|member| (self.score(&member, &types), member));
        let best = scored.max_set_by_key(|&(score, _)| score);
        best.into_iter().map(|(_, member)| member).collect()
    }

    /// The sum of how well each argument fits.
    fn score(&mut self, function: &Member, arguments: &[Ty]) -> i32 {
        let scope = with_parameters(self.scope_of(function), &function.decl);
        let code = Code::of(&function.decl.signature);
        let mut score = 0;
        for (parameter, &given) in code.items(code.all()).zip(arguments) {
            if given.is_known()
                && let Some(written) = TypeId::read(&code, parameter.clone())
            {
                let wanted =
                    self.type_of(&Context::new(&code, &scope), parameter.start..written.end);
                score += self.fit(given, wanted);
            }
        }
        score
    }

    fn fit(&mut self, given: Ty, wanted: Ty) -> i32 {
        match (given.base, wanted.base) {
            (_, Base::Unknown) => NOT_KNOWN,
            _ if given == wanted => SAME_TYPE,
            (Base::Class(class), Base::Class(base)) => {
                let lineage = self.lineage(class);
                let is_base = |&class: &_| self.class(class).decl == self.class(base).decl;
                match lineage.iter().position(is_base).filter(|_| given.pointers == wanted.pointers)
                {
                    Some(0 | 1) => DIRECT_BASE,
                    Some(_) => REMOTE_BASE,
                    None if wanted.pointers > 0 => UNRELATED_POINTER,
                    None => USER_CONVERSION,
                }
            }
            (Base::Atom(_), Base::Atom(_)) if given.pointers == wanted.pointers => {
                BUILTIN_CONVERSION
            }
            _ if (given.pointers > 0) == (wanted.pointers > 0) => USER_CONVERSION,
            _ => POINTER_MISMATCH,
        }
    }
}
