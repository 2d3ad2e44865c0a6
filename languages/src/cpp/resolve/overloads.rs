//! Chooses among functions of one name.

use itertools::Itertools;

use super::context::Context;
use super::model::{Base, Member, Ty};
use super::resolver::Resolver;
use super::scopes::with_parameters;
use crate::cpp::parse::{Code, TokenKind, TypeId};
use crate::resolve::Decl;

/// With more overloads than this that take the arguments' count, their types are not compared.
const MOST_COMPARED: usize = 100;

/// The last name of each parameter's type, with its pointers.
fn parameter_types(function: &Decl) -> Vec<(&str, isize)> {
    let code = Code::of(&function.signature);
    let types = code.items(code.all()).filter_map(|parameter| TypeId::read(&code, parameter));
    types
        .map(|written| {
            (code.terms(written.name).last().map_or("", |last| code.text(last)), written.pointers)
        })
        .collect()
}

/// Those of `functions` that have the parameters of one of `models`. As a type may be spelled
/// in several ways, their count decides if no types agree.
pub fn like_any(mut functions: Vec<Decl>, models: &[&Decl]) -> Vec<Decl> {
    functions.retain(|function| models.iter().any(|model| model.arity.most == function.arity.most));
    if functions.len() > 1 {
        let wanted = models.iter().map(|model| parameter_types(model)).collect_vec();
        let alike = functions
            .iter()
            .filter(|function| wanted.contains(&parameter_types(function)))
            .cloned()
            .collect_vec();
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
        let types = code.items_inside(open).map(|argument| match code.tokens.get(argument.start) {
            Some(token) if token.kind == TokenKind::Literal => {
                Ty::atom("").indirect(token.text.ends_with('"').into())
            }
            _ => self.expression(context, argument),
        });
        let types = types.collect_vec();
        let scores = fitting.iter().map(|member| self.score(member, &types)).collect_vec();
        let best = scores.iter().max().copied();
        fitting
            .into_iter()
            .zip(scores)
            .filter(|&(_, score)| Some(score) == best)
            .map(|(member, _)| member)
            .collect()
    }

    /// Higher is better. What is not known counts for nothing.
    fn score(&mut self, function: &Member, arguments: &[Ty]) -> i32 {
        let scope = with_parameters(self.scope_of(function), &function.decl);
        let code = Code::of(&function.decl.signature);
        let score = |(parameter, given): (std::ops::Range<usize>, &Ty)| {
            let end = TypeId::read(&code, parameter.clone())
                .filter(|_| given.is_known())
                .map(|written| written.end);
            let Some(end) = end else { return 0 };
            let wanted = self.type_of(&Context::new(&code, &scope), parameter.start..end);
            match (given.base, wanted.base) {
                (_, Base::Unknown) => 0,
                _ if *given == wanted => 4,
                (Base::Class(given_class), Base::Class(wanted_class)) => {
                    let wanted_decl = self.class(wanted_class).decl.clone();
                    let lineage = self.lineage(given_class);
                    match lineage.iter().position(|&class| self.class(class).decl == wanted_decl) {
                        Some(steps) if given.pointers == wanted.pointers => {
                            3 - i32::from(steps > 1)
                        }
                        // A class may be made from anything, but a pointer only from its kin.
                        _ => {
                            if wanted.pointers > 0 {
                                -8
                            } else {
                                -1
                            }
                        }
                    }
                }
                (Base::Atom(_), Base::Atom(_)) if given.pointers == wanted.pointers => 1,
                _ => {
                    if (given.pointers > 0) == (wanted.pointers > 0) {
                        -1
                    } else {
                        -4
                    }
                }
            }
        };
        code.items(code.all()).zip(arguments).map(score).sum()
    }
}
