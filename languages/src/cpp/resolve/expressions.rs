//! The types of expressions, as far as lookup needs them.

use std::ops::Range;

use super::context::Context;
use super::locals::Source;
use super::model::{Base, Found, Scope, Ty, Value, Want};
use super::postfix::{CASTS, chain_start, operand_start, selector};
use super::resolver::Resolver;
use crate::cpp::parse::{Code, TypeId, is_decltype, looks_like_macro};

impl Resolver<'_> {
    /// What the name at `at` means, and what it is selected from.
    pub fn found_at(&mut self, context: &Context, at: usize, want: Want) -> (Found, Option<Value>) {
        let code = context.code;
        let Some(selector) = selector(code, at) else {
            let open = code.partner(at + 1);
            if code.text_before(at) == "," && code.text_before(open) == "offsetof" {
                let class = Value::Type(self.type_of(context, open + 1..at - 1));
                return (self.select(context, &class, at, want), Some(class));
            }
            return (self.unqualified(context, at, want), None);
        };
        let wanted = if code.text(selector) == "::" { Want::Type } else { Want::Anything };
        let left = match chain_start(code, at) {
            start if start == selector && wanted == Want::Type => Value::Namespace([].into()),
            start if start >= selector => Value::Object(self.designated(context, selector)),
            start => self.chain(context, start..selector, wanted),
        };
        let left = self.receiver(left, code.text(selector));
        (self.select(context, &left, at, want), Some(left))
    }

    fn unqualified(&mut self, context: &Context, at: usize, want: Want) -> Found {
        let local = context.locals.and_then(|locals| {
            let index = locals.find(context.code, at)?;
            let may_be_type = matches!(locals.all[index].source, Source::Template);
            (want == Want::Anything || may_be_type).then_some(index)
        });
        local.map_or_else(|| self.lookup(context.scope, context.code.text(at), want), Found::Local)
    }

    /// The type of the list in which `.name = value` stands.
    fn designated(&mut self, context: &Context, dot: usize) -> Ty {
        let code = context.code;
        let Some(open) = code.earlier(dot).find(|&at| matches!(code.text(at), "{" | ";")) else {
            return Ty::default();
        };
        let end = open - usize::from(code.text_before(open) == "=");
        match operand_start(code, end) {
            Some(start) if code.text(start) == "(" => self.type_of(context, code.inside(start)),
            Some(name) => {
                let found = self.nested(|this| this.found_at(context, name, Want::Anything).0);
                self.value_of(context, found, None).ty()
            }
            None if code.text(open) == "{" => self.nested(|this| this.designated(context, open)),
            None => Ty::default(),
        }
    }

    /// What `->` leads to, through any `operator->`.
    fn receiver(&mut self, left: Value, selector: &str) -> Value {
        const LONGEST_DETOUR: usize = 4;
        let mut ty = left.ty();
        if selector != "->" {
            return left;
        }
        for _ in 0..LONGEST_DETOUR {
            match self.operator(ty, "operator->").filter(|_| ty.pointers == 0) {
                Some(next) if next.is_known() => ty = next,
                Some(_) => return Value::Object(self.pointee(ty).indirect(1)),
                None => break,
            }
        }
        Value::Object(ty)
    }

    fn select(&mut self, context: &Context, left: &Value, at: usize, want: Want) -> Found {
        let (code, scope) = (context.code, context.scope);
        match left {
            // `object.Base::member`
            Value::Object(_) if code.text(code.after_term(at)) == "::" => {
                self.lookup(scope, code.text(at), Want::Type)
            }
            _ => self.member_of(left, code.text(at), want, scope),
        }
    }

    /// What `name` means in the namespace or the class of `left`.
    pub fn member_of(&mut self, left: &Value, name: &str, want: Want, scope: &Scope) -> Found {
        match (left, left.ty().class()) {
            (Value::Namespace(path), _) => self.qualified(path, name, want, scope).into(),
            (_, Some(class)) => self.member(class, name, want).into(),
            _ => Found::Nothing,
        }
    }

    /// A name, or an expression in brackets, with the selections, calls and subscripts after it.
    /// `want` applies to the last name.
    pub fn chain(&mut self, context: &Context, range: Range<usize>, want: Want) -> Value {
        let code = context.code;
        let (mut value, mut at) = self.chain_head(context, range.start);
        while at < range.end {
            (value, at) = match (code.text(at), value) {
                (selector @ ("." | "->" | "::"), left) => {
                    let name = code.skip(at + 1, "template");
                    let left = self.receiver(left.unwrap_or(Value::Namespace([].into())), selector);
                    self.chain_name(context, Some(&left), name..range.end, want)
                }
                (_, None) if code.is_identifier(at) => {
                    self.chain_name(context, None, at..range.end, want)
                }
                ("(", Some(callee)) | ("{", Some(callee @ Value::Type(_))) => (
                    Some(Value::Object(self.nested(|this| this.call(context, callee, at)))),
                    code.after(at),
                ),
                ("[", Some(left)) => {
                    let element = match left.ty() {
                        ty if ty.pointers > 0 => ty.indirect(-1),
                        ty => self.operator(ty, "operator[]").unwrap_or_default(),
                    };
                    (Some(Value::Object(element)), code.after(at))
                }
                ("++" | "--", value) => (value, at + 1),
                (_, value) => return value.unwrap_or_default(),
            };
        }
        value.unwrap_or_default()
    }

    /// What a chain starts with, unless that is a name, and where it ends.
    fn chain_head(&mut self, context: &Context, at: usize) -> (Option<Value>, usize) {
        let code = context.code;
        let (value, end) = match code.text(at) {
            "this" => {
                let class = context.scope.class().map(Ty::of_class).unwrap_or_default();
                (Value::Object(class.indirect(1)), at + 1)
            }
            "(" => (Value::Object(self.expression(context, code.inside(at))), code.after(at)),
            word if is_decltype(word) => {
                (Value::Type(self.expression(context, code.inside(at + 1))), code.after(at + 1))
            }
            cast if CASTS.contains(&cast) => {
                let end = code.after_term(at);
                (Value::Object(self.type_of(context, at + 2..end - 1)), code.after(end))
            }
            "[" => {
                let body = code.find(at..code.tokens.len(), &["{", ";"]);
                let result = match code.find(at..body, &["->"]) {
                    arrow if arrow < body => self.type_of(context, arrow + 1..body),
                    _ => self.expression(context, code.returned(code.inside(body)).unwrap_or(0..0)),
                };
                (Value::Object(self.function_returning(result)), code.after(body))
            }
            _ => return (None, at),
        };
        (Some(value), end)
    }

    fn chain_name(
        &mut self,
        context: &Context,
        left: Option<&Value>,
        range: Range<usize>,
        want: Want,
    ) -> (Option<Value>, usize) {
        let (code, at) = (context.code, range.start);
        if code.text(at) == "operator" {
            let open = code.find(code.after(at + 1)..range.end, &["("]);
            let class = left.map_or(context.scope.class(), |left| left.ty().class());
            let members = class
                .map(|class| self.member(class, &code.operator_name(at..open), Want::Anything));
            return (Some(self.value_of(context, members.unwrap_or_default().into(), None)), open);
        }
        let end = Some(code.after_term(at)).filter(|&end| end <= range.end).unwrap_or(at + 1);
        let want = match code.text(end) {
            _ if end == range.end => want,
            "::" => Want::Type,
            _ => Want::Anything,
        };
        let mut found = match left {
            Some(left) => self.select(context, left, at, want),
            None => self.unqualified(context, at, want),
        };
        if matches!(found, Found::Nothing)
            && looks_like_macro(code.text(at))
            && let Some(alias) =
                self.macros(code.text(at), false).into_iter().find(|alias| !alias.ty.is_empty())
        {
            return (Some(self.nested(|this| this.evaluate_name(&alias.ty, context.scope))), end);
        }
        if left.is_none() && code.text(end) == "(" && end < range.end {
            found = self.with_argument_lookup(context, found, at, end);
        }
        let arguments = (end > at + 1 && !matches!(found, Found::Nothing))
            .then(|| self.template_arguments(context, at + 2..end - 1));
        (Some(self.value_of(context, found, arguments)), end)
    }

    /// The type of the expression in `range`.
    pub fn expression(&mut self, context: &Context, range: Range<usize>) -> Ty {
        if range.is_empty() {
            Ty::default()
        } else {
            self.nested(|this| this.operation(context, range))
        }
    }

    fn operation(&mut self, context: &Context, range: Range<usize>) -> Ty {
        let code = context.code;
        let (start, end) = (range.start, range.end);
        let question = code.find(range.clone(), &["?", "="]);
        if question < end && code.text(question) == "?" {
            let colon = code.find(question..end, &[":"]);
            let arms =
                [question + 1..colon, colon + 1..end].map(|arm| self.expression(context, arm));
            return if arms[0].class().is_some() { arms[0] } else { arms[1] };
        }
        let rest = start + 1..end;
        match code.text(start) {
            "*" => {
                let operand = self.expression(context, rest);
                self.pointee(operand)
            }
            "&" => self.expression(context, rest).indirect(1),
            "++" | "--" | "-" | "+" | "~" => self.expression(context, rest),
            "co_await" => {
                let operand = self.expression(context, rest);
                let awaiter = self.operator(operand, "operator co_await").unwrap_or(operand);
                // What the operand's class does not tell is taken to be the operand.
                self.operator(awaiter, "await_resume").unwrap_or(operand)
            }
            "!" | "sizeof" => Ty::atom("int"),
            "new" => {
                let first = code.after_call(start);
                let Some(written) = TypeId::read(code, first..end) else { return Ty::default() };
                self.type_of(context, first..written.end).indirect(1)
            }
            "(" if code.after(start) < end && is_cast(code, start) => {
                self.type_of(context, code.inside(start))
            }
            _ if code.find(range.clone(), &["==", "!=", "&&", "||", "<=", ">="]) < end => {
                Ty::atom("bool")
            }
            // Arithmetic and streams mostly give the type of their left side.
            _ => match self.chain(context, range, Want::Anything) {
                Value::Functions(members, _) => {
                    let result = self.result_of(context, &members, &[], &[]);
                    self.function_returning(result)
                }
                value => value.ty(),
            },
        }
    }

    /// The type of `*x`.
    pub fn pointee(&mut self, ty: Ty) -> Ty {
        if ty.pointers > 0 || matches!(ty.base, Base::Function(_)) {
            return ty.indirect(-1);
        }
        match self.operator(ty, "operator*") {
            Some(pointee) => pointee.known().unwrap_or_else(|| self.held_by(ty)),
            None => ty,
        }
    }

    /// The type of the local numbered `index`.
    pub fn type_of_local(&mut self, context: &Context, index: usize) -> Ty {
        let Some(local) = context.locals.map(|locals| &locals.all[index]) else {
            return Ty::default();
        };
        if let Some(ty) = local.ty.get() {
            return ty;
        }
        local.ty.set(Some(Ty::default()));
        let mut ty = match &local.source {
            Source::Declared(range, pointers) => {
                self.type_of(context, range.clone()).indirect(*pointers)
            }
            Source::Template => Ty::default(),
            Source::Value(range) => self.expression(context, range.clone()),
            Source::Element(range) => {
                let range = self.expression(context, range.clone());
                self.element_of(range)
            }
        };
        if let Some(position) = local.position {
            ty = self.part_of(ty, position);
        }
        if local.is_callable {
            ty = self.function_returning(ty);
        }
        local.ty.set((!self.is_spent()).then_some(ty));
        ty
    }
}

/// Whether the brackets at `open` hold a type, and an operand follows them.
fn is_cast(code: &Code, open: usize) -> bool {
    let (inside, next) = (code.inside(open), code.after(open));
    TypeId::read(code, inside.clone()).is_some_and(|written| {
        let has_operand = code.is_word(next)
            || (written.end > written.name.end && matches!(code.text(next), "(" | "*" | "&"));
        written.end == inside.end && has_operand
    })
}
