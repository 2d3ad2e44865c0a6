//! Binds template parameters: by position, by default, and by matching a pattern.

use std::ops::Range;
use std::rc::Rc;

use concord_model::Name;
use itertools::{Either, Itertools};

use super::context::Context;
use super::model::{Base, Bindings, ClassId, Frame, Scope, Ty, path_of, with_bindings};
use super::resolver::Resolver;
use super::scopes::split_parameter;
use super::siblings::Siblings;
use crate::cpp::parse::{Code, TypeId};
use crate::resolve::Decl;

impl Resolver<'_> {
    /// `decl`'s parameters, with `arguments` for the first. A pack takes the rest, if any are given.
    pub fn bind(&mut self, decl: &Decl, arguments: &[Ty]) -> Bindings {
        let binding = |(index, parameter): (usize, &Name)| {
            let rest = arguments.get(index..).unwrap_or_default();
            let is_pack = parameter.starts_with('.') && !arguments.is_empty();
            let ty =
                if is_pack { self.pack(rest) } else { rest.first().copied().unwrap_or_default() };
            (split_parameter(parameter).0.into(), ty)
        };
        decl.parameters.iter().enumerate().map(binding).collect()
    }

    fn pack(&mut self, types: &[Ty]) -> Ty {
        let types = self.unpacked(types.iter().copied());
        Ty { base: Base::Pack(self.packs.number(types)), pointers: 0 }
    }

    /// `types`, with each pack's arguments in its place.
    pub fn unpacked(&self, types: impl IntoIterator<Item = Ty>) -> Vec<Ty> {
        let unpack = |ty: Ty| match ty.base {
            Base::Pack(pack) => self.packs.values[pack as usize].clone(),
            _ => vec![ty],
        };
        types.into_iter().flat_map(unpack).collect()
    }

    /// The template arguments in `list`. An empty list is an empty pack, which tells it from none.
    pub fn template_arguments(&mut self, context: &Context, list: Range<usize>) -> Vec<Ty> {
        let types =
            context.code.items(list).map(|argument| self.type_of(context, argument)).collect_vec();
        let types = self.unpacked(types);
        if types.is_empty() { vec![self.pack(&[])] } else { types }
    }

    /// Whether each of `types` fits its pattern in `list`, where a last `P...` takes the rest.
    fn all_match(
        &mut self,
        context: &Context,
        list: Range<usize>,
        types: &[Ty],
        bindings: &mut Bindings,
        is_exact: bool,
    ) -> bool {
        let types = self.unpacked(types.iter().copied());
        let mut is_match = true;
        for (index, pattern) in context.code.items(list.clone()).enumerate() {
            let is_pack = context.code.text(pattern.end - 1) == "...";
            let ty = if is_pack {
                Some(self.pack(types.get(index..).unwrap_or_default()))
            } else {
                types.get(index).copied()
            };
            is_match &= ty.is_some_and(|ty| {
                self.nested(|this| this.matches(context, pattern, ty, bindings, is_exact))
            });
        }
        is_match && (!list.is_empty() || types.is_empty())
    }

    /// Gives each parameter from number `first` on its default, unless it has a type.
    pub fn bind_defaults(
        &mut self,
        decl: &Decl,
        bindings: &mut Bindings,
        first: usize,
        around: &Scope,
    ) {
        for (index, parameter) in decl.parameters.iter().enumerate().skip(first) {
            let (_, default) = split_parameter(parameter);
            if !default.is_empty() && bindings.get(index).is_some_and(|(_, ty)| !ty.is_known()) {
                let scope = with_bindings(around, decl, bindings.clone());
                bindings[index].1 = self.nested(|this| this.type_named(default, &scope));
            }
        }
    }

    /// The definition that a class's arguments select, and the scope within it.
    pub fn body(&mut self, class: ClassId) -> (Decl, Scope) {
        if let Some(body) = &self.class(class).body {
            return body.clone();
        }
        let (primary, arguments) =
            (self.class(class).decl.clone(), self.class(class).arguments.clone());
        let around = match self.class(class).outer {
            Some(outer) => self.body(outer).1,
            None => self.nested(|this| this.scope_around(&primary)),
        };
        let within = |decl: &Decl, bindings| {
            let scope = with_bindings(&around, decl, bindings).with(Frame::Class(class));
            Some((decl.clone(), Scope { file: decl.file(), ..scope }))
        };
        // A default or a pattern may need the class itself, and then gets this much of it.
        let given = self.unpacked(arguments.iter().copied());
        let has_pack = primary.parameters.iter().any(|parameter| parameter.starts_with('.'));
        let bound = if given.is_empty() && !has_pack { &given } else { &arguments };
        let mut bindings = self.bind(&primary, bound);
        self.classes[class.0 as usize].body = within(&primary, bindings.clone());
        if !arguments.is_empty() {
            let siblings = self.siblings(&primary);
            // Defaults may stand on an earlier declaration only.
            let others = siblings.announced.iter().filter(|&other| *other != primary);
            for decl in [&primary].into_iter().chain(others) {
                let mut own = self.bind(decl, &bindings.iter().map(|&(_, ty)| ty).collect_vec());
                self.bind_defaults(decl, &mut own, given.len(), &around);
                bindings.iter_mut().zip(own).for_each(|(binding, (_, ty))| binding.1 = ty);
            }
            let all = bindings.iter().map(|&(_, ty)| ty).collect_vec();
            let (decl, bindings) = self
                .specialisation(&primary, &siblings, &all, &around)
                .unwrap_or((primary, bindings));
            self.classes[class.0 as usize].body = within(&decl, bindings);
        }
        self.class(class).body.clone().expect("it was just set")
    }

    fn siblings(&mut self, primary: &Decl) -> Rc<Siblings> {
        if let Some(known) = self.siblings.get(primary) {
            return known.clone();
        }
        let beside =
            primary.home.named(&primary.name).filter(|other| other.parent == primary.parent);
        let all = beside.chain(self.declared(&path_of(primary), &primary.name, true).to_vec());
        let siblings = Siblings::new(all.filter(|other| other.kind.is_class()).unique());
        self.siblings.entry(primary.clone()).or_insert(Rc::new(siblings)).clone()
    }

    /// The longest pattern that fits. A template with no definition of its own takes any.
    fn specialisation(
        &mut self,
        primary: &Decl,
        siblings: &Siblings,
        arguments: &[Ty],
        around: &Scope,
    ) -> Option<(Decl, Bindings)> {
        let candidates = match arguments.first().and_then(|first| first.class()) {
            Some(class) => Either::Left(siblings.for_class(&self.class(class).decl.name)),
            None => Either::Right(siblings.specialisations.iter()),
        };
        let mut nearest = None;
        for decl in candidates {
            if self.is_spent() {
                break;
            }
            let code = Code::of(&decl.ty);
            let context = Context::new(&code, around);
            let mut bindings = self.bind(decl, &[]);
            let patterns = 1..code.tokens.len().saturating_sub(1);
            if self.all_match(&context, patterns, arguments, &mut bindings, true) {
                return Some((decl.clone(), bindings));
            } else if !primary.is_definition() && !decl.parameters.is_empty() {
                nearest = Some((decl.clone(), bindings));
            }
        }
        nearest
    }

    /// Whether `ty` has the form of `pattern`, whose parameters it binds. Unless `is_exact`, a
    /// class stands for its bases too, as an argument does.
    pub fn matches(
        &mut self,
        context: &Context,
        pattern: Range<usize>,
        ty: Ty,
        bindings: &mut Bindings,
        is_exact: bool,
    ) -> bool {
        let code = context.code;
        let Some(written) = TypeId::read(code, pattern.clone()) else {
            return code.tokens.get(pattern.start).is_some_and(|token| Ty::atom(token.text) == ty);
        };
        let mut inner = ty.indirect(-written.pointers);
        if isize::from(ty.pointers) < written.pointers {
            return false;
        }
        if code.text(written.end) == "(" && written.end < pattern.end {
            let Base::Function(result) = ty.base else { return false };
            inner = self.results.values[result as usize].indirect(-written.pointers);
        }
        let last = code.last_term(written.name.clone());
        if written.name.len() == 1
            && let Some(binding) = bindings.iter_mut().find(|(name, _)| name == code.text(last))
        {
            // No type here is `const` or a reference, so such a pattern is for another type.
            let is_decorated = pattern.len() > 1
                && written.pointers == 0
                && !matches!(code.text(written.end), "(" | "...");
            let agrees = !binding.1.is_known() || binding.1 == inner;
            binding.1 = binding.1.known().unwrap_or(inner);
            return agrees && !(is_exact && is_decorated);
        }
        let Some(class) = inner.class() else {
            return inner.is_known() && self.type_of(context, pattern) == ty;
        };
        let classes = if is_exact { vec![class] } else { self.lineage(class) };
        let Some(class) =
            classes.into_iter().find(|&class| self.class(class).decl.name == code.text(last))
        else {
            return false;
        };
        let arguments = self.class(class).arguments.clone();
        let list = last + 2..written.name.end.saturating_sub(1);
        (inner.pointers == 0 || !is_exact)
            && (last + 1 == written.name.end
                || self.all_match(context, list, &arguments, bindings, is_exact))
    }
}
