//! The types of expressions: operators by their precedence, casts, and local variables.

use std::ops::Range;

use super::builtin::Builtin;
use super::choice::{Candidate, Choice};
use super::context::Context;
use super::locals::Source;
use super::resolver::Resolver;
use super::scope::{Value, Want};
use super::ty::{Base, Ty};
use crate::cpp::parse::{Code, Marks, Precedence, Reference, Sign, TypeId, is_builtin_type};

/// What was read, and the token after it. It is `None` where a type's name starts a declaration.
type Operand = (Option<Ty>, usize);

impl Resolver<'_> {
    /// The type of the expression that starts `range`. It ends at a comma, if not sooner.
    pub fn expression(&mut self, context: &Context, range: Range<usize>) -> Ty {
        if range.is_empty() {
            return Ty::default();
        }
        self.nested(|this| this.binary(context, range, None).0).unwrap_or_default()
    }

    /// Operands, with the operators between them that bind more tightly than `floor`.
    fn binary(
        &mut self,
        context: &Context,
        range: Range<usize>,
        floor: Option<Precedence>,
    ) -> Operand {
        let (code, end) = (context.code, range.end);
        let (first, mut at) = self.unary(context, range);
        let Some(mut left) = first else { return (None, at) };
        while at < end && !self.is_spent() {
            let sign = Sign::read(code, at);
            let Some(precedence) =
                sign.precedence().filter(|&own| own > floor.unwrap_or(Precedence::Comma))
            else {
                break;
            };
            let colon = if sign.text == "?" { matching_colon(code, at..end) } else { sign.end - 1 };
            // Assignments and conditionals group to the right.
            let floor = Some(precedence).filter(|&own| own != Precedence::Assignment);
            let (right, next) = self
                .nested(|this| Some(this.binary(context, colon + 1..end, floor)))
                .unwrap_or((None, end));
            let right = right.unwrap_or_default();
            left = match sign.text {
                "?" if colon == at + 1 => self.either(left, right),
                "?" => {
                    let middle = self.expression(context, at + 1..colon);
                    self.either(middle, right)
                }
                text => self.operate(context, Some(at), text, &[left, right]),
            };
            at = next;
        }
        (Some(left), at)
    }

    /// The type of `c ? a : b`.
    fn either(&mut self, a: Ty, b: Ty) -> Ty {
        let is_null = |ty: Ty| ty.base == Base::Number(0) || ty.builtin() == Some(Builtin::Null);
        match () {
            () if a == b && a.truth().is_none() => a,
            () if a.is_lvalue()
                && a.with_const(true) == b.with_const(true)
                && a.truth().is_none() =>
            {
                a.with_const(true)
            }
            () if a.decayed() == b.decayed() => a.decayed(),
            () if let Some(common) = self.common_arithmetic(a, b) => common,
            () if !a.is_known() || is_null(a) => {
                if is_null(b) {
                    Ty::default()
                } else {
                    b.decayed()
                }
            }
            () if !b.is_known()
                || is_null(b)
                || self.conversion(b, a.decayed(), true).is_some() =>
            {
                a.decayed()
            }
            () => b.decayed(),
        }
    }

    fn unary(&mut self, context: &Context, range: Range<usize>) -> Operand {
        let (code, at, end) = (context.code, range.start, range.end);
        let operand = |this: &mut Self, start: usize| {
            let (ty, next) =
                this.nested(|this| Some(this.unary(context, start..end))).unwrap_or((None, end));
            (ty.unwrap_or_default(), next)
        };
        let (ty, next) = match code.text(at) {
            _ if at >= end => return (None, end),
            sign @ ("*" | "&" | "++" | "--" | "-" | "+" | "~" | "!") => {
                let (ty, next) = operand(self, at + 1);
                (self.operate(context, Some(at), sign, &[ty]), next)
            }
            "co_await" => {
                let (ty, next) = operand(self, at + 1);
                let awaiter = self.method_result(ty, "operator co_await").unwrap_or(ty);
                // What the operand's class does not tell is taken to be the operand.
                (self.method_result(awaiter, "await_resume").unwrap_or(ty), next)
            }
            "sizeof" | "alignof" | "_Alignof" | "__alignof__" | "offsetof"
            | "__builtin_offsetof" => {
                let open = code.skip(at + 1, "...");
                let next =
                    if code.text(open) == "(" { code.after(open) } else { operand(self, open).1 };
                // A condition may ask for the size of something only to see that it exists.
                let is_tried =
                    context.locals.is_none() && code.text(at) == "sizeof" && open == at + 1;
                let tried = if is_tried { operand(self, open).0 } else { Ty::default() };
                match tried.base {
                    Base::Invalid => (tried, next),
                    _ if tried.is_known() && code.spell(next..end) == ">= 0" => {
                        (Base::Truth(true).into(), end)
                    }
                    _ => (Builtin::UnsignedLong.into(), next),
                }
            }
            "new" if !code.is_identifier(at) => {
                let first = code.after_call(at);
                let Some(written) = TypeId::read(code, first..end) else {
                    return (Some(Ty::default()), end);
                };
                let has_brackets = matches!(code.text(written.end), "(" | "{" | "[");
                let next = if has_brackets { code.after(written.end) } else { written.end };
                (self.type_of(context, first..written.end).address(), next)
            }
            "(" if self.is_cast(context, at..end) => {
                (self.type_of(context, code.inside(at)), operand(self, code.after(at)).1)
            }
            _ => match self.chain(context, range, Want::Anything) {
                (Value::Type(ty), next)
                    if matches!(ty.base, Base::Invalid | Base::Parameter(_) | Base::Rest(_)) =>
                {
                    (ty, next)
                }
                (Value::Type(ty), next) if ty.is_known() => return (None, next),
                (Value::Functions(callee), next) if !callee.members.is_empty() => {
                    let candidates = callee.members.iter().map(Candidate::untried).collect();
                    let result = self.result_of(&Choice { candidates, is_guess: false });
                    (self.function_returning(result), next)
                }
                (value, next) => (value.ty(), next),
            },
        };
        (Some(ty), next)
    }

    /// Whether the brackets that start `range` hold a type, and an operand follows them.
    fn is_cast(&mut self, context: &Context, range: Range<usize>) -> bool {
        let (code, open) = (context.code, range.start);
        let (inside, next) = (code.inside(open), code.after(open));
        let is_operand =
            code.is_word(next) || code.is_literal(next) || matches!(code.text(next), "!" | "~");
        if next >= range.end
            || !(is_operand || matches!(code.text(next), "(" | "*" | "&" | "-" | "+" | "::"))
        {
            return false;
        }
        let Some(written) = TypeId::read(code, inside.clone()) else { return false };
        if written.end < inside.end {
            return code.text(written.end) == "("
                && code.text(written.end + 1) == "*"
                && code.text(written.end + 2) == ")";
        }
        is_operand
            || written.name != inside
            || is_builtin_type(code.text(inside.start))
            || matches!(
                self.nested(|this| this.chain(context, inside, Want::Anything).0),
                Value::Type(_)
            )
    }

    /// The type with which the local numbered `index` is declared.
    pub fn type_of_local(&mut self, context: &Context, index: usize) -> Ty {
        let Some(local) = context.locals.map(|locals| &locals.all[index]) else {
            return Ty::default();
        };
        if let Some(ty) = local.ty.get() {
            return ty;
        }
        local.ty.set(Some(Ty::default()));
        let cuts = self.cuts;
        let mut ty = self.nested(|this| match &local.source {
            Source::Declared(name) => {
                let ty = this.type_at(context, name.clone()).marked(local.marks);
                let has_brackets = matches!(context.code.text(local.at + 1), "(" | "{");
                if has_brackets {
                    this.with_deduced_arguments(context, ty, local.at + 1)
                } else {
                    ty
                }
            }
            Source::Template => Ty::default(),
            Source::Value(range) => deduced(local.marks, this.expression(context, range.clone())),
            Source::Element(range) => {
                let range = this.expression(context, range.clone());
                deduced(local.marks, this.element_of(context, range))
            }
        });
        if let Some(position) = local.position {
            ty = self.part_of(ty, position);
        }
        if local.is_callable {
            ty = self.function_returning(ty);
        }
        local.ty.set((self.cuts == cuts).then_some(ty));
        ty
    }
}

/// The type of an `auto` with `marks`, which is given a `value`.
fn deduced(marks: Marks, value: Ty) -> Ty {
    let is_bound = marks.reference != Reference::None && value.truth().is_none();
    let mut ty = if is_bound { value.with_reference(Reference::None) } else { value.decayed() };
    for _ in 0..marks.pointers {
        ty = ty.pointee().with_reference(Reference::None);
    }
    ty.marked(marks)
}

/// The `:` of the `?` that starts `range`.
fn matching_colon(code: &Code, range: Range<usize>) -> usize {
    let mut depth = 0;
    let closes = |&at: &usize| {
        depth += i32::from(code.text(at) == "?") - i32::from(code.text(at) == ":");
        depth == 0 || code.text(at) == ";"
    };
    code.terms(range.clone()).find(closes).unwrap_or(range.end)
}
