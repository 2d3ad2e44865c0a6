//! What calls, operators and loops over ranges give.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::context::Context;
use super::model::{Base, Bindings, Found, Frame, Member, Scope, Ty, Value, Want, with_bindings};
use super::resolver::Resolver;
use crate::cpp::parse::{Code, TypeId};

impl Resolver<'_> {
    /// The result of calling `callee` with the arguments that open at `open`.
    pub fn call(&mut self, context: &Context, callee: Value, open: usize) -> Ty {
        match callee {
            Value::Type(ty) => ty,
            Value::Object(Ty { base: Base::Function(result), .. }) => {
                self.results.values[result as usize]
            }
            Value::Object(ty) => self.operator(ty, "operator()").unwrap_or_default(),
            Value::Namespace(_) => Ty::default(),
            Value::Functions(members, written) => {
                let arguments = context.code.items_inside(open).collect_vec();
                // The choice among overloads matters here only if their results differ.
                let is_plain = members.iter().all(|member| member.decl.parameters.is_empty());
                let overloads =
                    if is_plain && members.iter().map(|member| &member.decl.ty).all_equal() {
                        members
                    } else {
                        self.fitting(context, members, open)
                    };
                self.result_of(context, &overloads, &written, &arguments)
            }
        }
    }

    /// The result of the first overload for which it can be told.
    pub fn result_of(
        &mut self,
        context: &Context,
        overloads: &[Member],
        written: &[Ty],
        arguments: &[Range<usize>],
    ) -> Ty {
        const OVERLOADS_TRIED: usize = 4;
        let is_template = |member: &Member| {
            !member.decl.parameters.is_empty() || member.decl.ty.starts_with("decltype")
        };
        let overloads = overloads.iter().filter(|member| member.decl.kind.is_function());
        let overloads = overloads
            .sorted_by_key(|member| !written.is_empty() && member.decl.parameters.is_empty())
            .collect_vec();
        let typed =
            if overloads.iter().any(|member| is_template(member)) { arguments } else { &[] };
        let types = typed.iter().map(|range| self.expression(context, range.clone())).collect_vec();

        // `cast<T>(x)` and its like reach `T` through traits that are too deep to follow.
        let is_reference = types.first().is_some_and(|ty| ty.class().is_some() && ty.pointers == 0);
        let target = written.first().filter(|ty| ty.class().is_some() && arguments.len() == 1);
        let converted =
            target.map(|&ty| Ty { pointers: ty.pointers.max(u8::from(!is_reference)), ..ty });
        if let Some(converted) = converted
            && overloads.iter().any(|member| member.decl.ty.starts_with("decltype"))
        {
            return converted;
        }
        let mut results = overloads
            .iter()
            .take(OVERLOADS_TRIED)
            .map(|member| self.nested(|this| this.result(member, written, &types)));
        let result = results.find(|ty| ty.is_known()).or(converted);
        // A template that takes a range and gives something unknown most likely adapts it.
        let range = types.first().copied().filter(|_| result.is_none());
        result
            .or_else(|| range.filter(|&ty| self.operator(ty, "begin").is_some()))
            .unwrap_or_default()
    }

    fn result(&mut self, function: &Member, written: &[Ty], types: &[Ty]) -> Ty {
        let decl = &function.decl;
        let names_values = decl.ty.contains("decltype");
        if decl.parameters.is_empty() && !names_values {
            return self.declared_type(function);
        }
        let around = self.scope_of(function);
        let mut bindings = self.bind(decl, written);
        let mut named = Bindings::new();
        let code = Code::of(&decl.signature);
        let context = Context::new(&code, &around);
        for (index, parameter) in code.items(code.all()).enumerate() {
            let Some(written) = TypeId::read(&code, parameter.clone()) else { continue };
            let pattern = parameter.start..written.end;
            let given = types.get(index).copied().unwrap_or_default();
            self.matches(&context, pattern.clone(), given, &mut bindings, false);
            if names_values {
                let scope = with_bindings(&around, decl, bindings.clone());
                let ty = self.type_of(&Context::new(&code, &scope), pattern).known();
                named.push((code.text(parameter.end - 1).into(), ty.unwrap_or(given)));
            }
        }
        self.bind_defaults(decl, &mut bindings, written.len(), &around);
        let scope = with_bindings(&around, decl, bindings).with(Frame::Arguments(Rc::new(named)));
        self.type_named(&decl.ty, &scope)
    }

    /// What the member function `name` gives with no arguments known, if the class has one.
    pub fn operator(&mut self, ty: Ty, name: &str) -> Option<Ty> {
        let mut members =
            self.member(ty.class().filter(|_| ty.pointers == 0)?, name, Want::Anything);
        // A binary `*` is a product.
        members.retain(|member| name != "operator*" || member.decl.arity.most == 0);
        let (code, scope) = (Code::new(Vec::new()), Scope::default());
        (!members.is_empty())
            .then(|| self.result_of(&Context::new(&code, &scope), &members, &[], &[]))
    }

    /// The type of `x` in `for (auto x : range)`.
    pub fn element_of(&mut self, range: Ty) -> Ty {
        if range.pointers > 0 {
            return range.indirect(-1);
        }
        let element = self.operator(range, "begin").map(|iterator| self.pointee(iterator));
        element.and_then(Ty::known).unwrap_or_else(|| self.held_by(range))
    }

    /// What an iterator or a container holds, where its own declarations are too deep to follow:
    /// what its first argument yields, if that is an iterator too, or else that argument.
    pub fn held_by(&mut self, holder: Ty) -> Ty {
        let arguments = holder.class().map(|class| &self.class(class).arguments);
        let first = arguments.and_then(|all| all.first().copied()).unwrap_or_default();
        let is_iterator = self.operator(first, "operator++").is_some();
        if is_iterator { self.nested(|this| this.pointee(first)) } else { first }
    }

    /// The type of the name numbered `position` in `auto [a, b] = whole`.
    pub fn part_of(&mut self, whole: Ty, position: usize) -> Ty {
        let Some(class) = whole.class() else { return whole.indirect(-1) };
        match self.fields(class).get(position) {
            Some(field) => self.declared_type(field),
            None => self.class(class).arguments.get(position).copied().unwrap_or_default(),
        }
    }

    /// Adds the functions of the arguments' namespaces, unless `found` has one that takes them.
    pub fn with_argument_lookup(
        &mut self,
        context: &Context,
        found: Found,
        name: usize,
        open: usize,
    ) -> Found {
        let code = context.code;
        let count = code.items_inside(open).count();
        let is_free = |member: &Member| member.owner.is_none() && member.decl.kind.is_function();
        let mut members = match found {
            Found::Nothing => Vec::new(),
            Found::Members(members) if members.iter().all(is_free) => members,
            found => return found,
        };
        let is_answered = |Member { decl, .. }: &Member| decl.arity.takes(count) && self.sees(decl);
        if members.iter().any(is_answered) {
            return members.into();
        }
        for argument in code.items_inside(open) {
            if let Some(class) = self.expression(context, argument).class() {
                let path = self.body(class).1.namespace();
                let near =
                    self.in_namespace(&path, code.text(name), Want::Anything, context.scope, true);
                members
                    .splice(0..0, near.into_iter().filter(|member| member.decl.kind.is_function()));
            }
        }
        members.into()
    }
}
