//! Binds a template's parameters, and finds the specialisation that a class's arguments select.

use std::ops::Range;
use std::rc::Rc;

use concord_model::{FileId, Name};
use itertools::{Either, Itertools};

use super::class::{Body, Class};
use super::context::Context;
use super::patterns::Likeness;
use super::resolver::Resolver;
use super::scope::{Bindings, Frame, Scope, path_of, with_bindings};
use super::scopes::split_parameter;
use super::siblings::Siblings;
use super::ty::{Base, ClassId, Ty};
use super::view::Sight;
use crate::cpp::parse::{Code, Reference};
use crate::resolve::Decl;

/// Whether a template parameter, as it is stored, is a pack.
pub fn is_pack(parameter: &Name) -> bool {
    parameter.starts_with('.')
}

/// What stands for each template parameter of `decl` in a pattern.
pub fn placeholders(decl: &Decl) -> Vec<Ty> {
    let placeholder = |(index, parameter)| match is_pack(parameter) {
        true => Base::Rest(index).into(),
        false => Base::Parameter(index).into(),
    };
    (0..=u8::MAX).zip(&decl.parameters).map(placeholder).collect()
}

/// `around`, and in it the template parameters of `decl` with one of `types` for each.
pub fn with_arguments(around: &Scope, decl: &Decl, types: &[Ty]) -> Scope {
    let names = decl.parameters.iter().map(|parameter| split_parameter(parameter).0.into());
    let bindings: Bindings =
        names.zip(types.iter().copied().chain(std::iter::repeat(Ty::default()))).collect();
    with_bindings(around, decl, bindings)
}

impl Resolver<'_> {
    /// A type for each of the first parameters of `decl`, as far as `written` goes. A pack takes the rest.
    pub fn by_parameter(&mut self, decl: &Decl, written: &[Ty]) -> Vec<Ty> {
        let mut types = self.unpacked(written.to_vec());
        match decl.parameters.iter().position(is_pack).filter(|&pack| pack <= types.len()) {
            Some(pack) => {
                let rest = types.split_off(pack);
                types.push(self.pack(&rest));
            }
            None => types.truncate(decl.parameters.len()),
        }
        types
    }

    /// A type for each parameter of the first of `decls`: those that are `written`, and then the
    /// defaults that any of them gives.
    pub fn with_defaults(&mut self, decls: &[&Decl], written: &[Ty], around: &Scope) -> Vec<Ty> {
        let mut types = self.by_parameter(decls[0], written);
        for index in types.len()..decls[0].parameters.len() {
            let mut defaults =
                decls.iter().filter_map(|decl| self.default_argument(decl, index, &types, around));
            let default = defaults.next().unwrap_or_default();
            types.push(default);
        }
        types
    }

    /// The default of the parameter numbered `index`, if it has one, where the others are `types`.
    pub fn default_argument(
        &mut self,
        decl: &Decl,
        index: usize,
        types: &[Ty],
        around: &Scope,
    ) -> Option<Ty> {
        let parameter = decl.parameters.get(index)?;
        let (_, default) = split_parameter(parameter);
        if default.is_empty() {
            return is_pack(parameter).then(|| self.pack(&[]));
        }
        let code = Code::of(default);
        let scope = Scope { file: decl.file(), ..with_arguments(around, decl, types) };
        Some(self.nested(|this| this.template_argument(&Context::new(&code, &scope), code.all())))
    }

    /// The pack that holds `types`.
    pub fn pack(&mut self, types: &[Ty]) -> Ty {
        match self.unpacked(types.to_vec())[..] {
            [only] if matches!(only.base, Base::Rest(_)) => only,
            ref types => Base::Pack(self.list_of(types)).into(),
        }
    }

    /// `types`, with each pack's arguments in its place.
    pub fn unpacked(&self, types: Vec<Ty>) -> Vec<Ty> {
        if !types.iter().any(|ty| matches!(ty.base, Base::Pack(_))) {
            return types;
        }
        let unpack = |ty: Ty| match ty.base {
            Base::Pack(pack) => self.list(pack).iter().map(|part| part.marked(ty.marks)).collect(),
            _ => vec![ty],
        };
        types.into_iter().flat_map(unpack).collect()
    }

    /// The template arguments in `list`. An empty list is an empty pack, which tells it from none.
    pub fn template_arguments(&mut self, context: &Context, list: Range<usize>) -> Vec<Ty> {
        let types =
            context.code.items(list).map(|argument| self.template_argument(context, argument));
        let types = types.collect_vec();
        let types = self.unpacked(types);
        if types.is_empty() { vec![self.pack(&[])] } else { types }
    }

    /// The definition that a class's arguments select.
    pub fn body(&mut self, class: ClassId) -> Body {
        let within = |around: &Scope, decl: &Decl, types: &[Ty]| {
            let scope = with_arguments(around, decl, types).with(Frame::Class(class));
            let scope = Scope { file: decl.file(), is_const: false, ..scope };
            Body { decl: decl.clone(), scope, is_doubtful: false }
        };
        // A default or a pattern may need the class itself, and then gets this much of it.
        let as_written = |this: &mut Self| {
            let Class { decl, arguments, .. } = this.class(class).clone();
            let around = this.scope_outside(class);
            let types = match &around.frames[..] {
                _ if !arguments.is_empty() => this.by_parameter(&decl, &arguments),
                // `template <class T> class List<T>::Node` repeats the parameters of its outer class.
                [.., Frame::Parameters(_, outer), Frame::Class(_)]
                    if !decl.qualifier.is_empty() =>
                {
                    outer.iter().map(|&(_, ty)| ty).collect()
                }
                _ => Vec::new(),
            };
            within(&around, &decl, &types)
        };
        self.remembered_or(
            |memos| &mut memos.bodies,
            class,
            as_written,
            |this, as_written| {
                let Class { decl: primary, arguments, outer, is_pattern } =
                    this.class(class).clone();
                if arguments.is_empty() || is_pattern {
                    return as_written.clone();
                }
                let (around, siblings) = (this.scope_outside(class), this.siblings(&primary));
                // Defaults may stand on an earlier declaration only.
                let decls = [&primary].into_iter().chain(&siblings.announced).collect_vec();
                let types = this.with_defaults(&decls, &arguments, &around);
                let (chosen, is_doubtful) =
                    this.specialisation(&primary, outer, &siblings, &types, &around);
                let (decl, types) = chosen.unwrap_or((primary, types));
                if !this.is_seen_from_parts(class, &decl) {
                    this.taints += 1;
                }
                Body { is_doubtful, ..within(&around, &decl, &types) }
            },
        )
    }

    fn scope_outside(&mut self, class: ClassId) -> Scope {
        let Class { decl, outer, .. } = self.class(class).clone();
        self.nested(|this| match outer {
            Some(outer) => this.body(outer).scope,
            None => this.scope_around(&decl),
        })
    }

    /// Whether whoever can name `class` also sees `specialisation`.
    fn is_seen_from_parts(&mut self, class: ClassId, specialisation: &Decl) -> bool {
        let parts = self.class(class).arguments.iter().filter_map(|ty| ty.class()).chain([class]);
        let files: Vec<FileId> = parts.map(|part| self.class(part).decl.file()).collect();
        files.into_iter().any(|file| self.sees(file, specialisation))
    }

    /// They are those that the reader sees. A program gives an instance one meaning in all its files,
    /// so that taints nothing until one of them is chosen.
    fn siblings(&mut self, primary: &Decl) -> Rc<Siblings> {
        let taints = self.taints;
        let siblings = self.remembered(
            |memos| &mut memos.siblings,
            primary.clone(),
            |this| {
                this.taints += 1;
                let beside = primary
                    .home
                    .named(&primary.name)
                    .filter(|other| other.parent == primary.parent);
                let sights = [primary.file(), this.reader.id].map(Sight::of);
                let others =
                    sights.map(|sight| this.declared(&path_of(primary), &primary.name, sight));
                let all = beside.chain(others.iter().flat_map(|decls| decls.iter().cloned()));
                Rc::new(Siblings::new(all.filter(|other| other.kind.is_class()).unique()))
            },
        );
        self.taints = taints;
        siblings
    }

    /// What a specialisation takes, where its own parameters are `types`.
    fn pattern(&mut self, decl: &Decl, types: &[Ty], around: &Scope) -> Vec<Ty> {
        let code = Code::of(&decl.ty);
        let scope = Scope { file: decl.file(), ..with_arguments(around, decl, types) };
        self.template_arguments(
            &Context::new(&code, &scope),
            1..code.tokens.len().saturating_sub(1),
        )
    }

    /// The most specialised that surely fits, and whether another might. A template with no
    /// definition of its own takes one that only may fit.
    fn specialisation(
        &mut self,
        primary: &Decl,
        outer: Option<ClassId>,
        siblings: &Siblings,
        arguments: &[Ty],
        around: &Scope,
    ) -> (Option<(Decl, Vec<Ty>)>, bool) {
        let candidates = match arguments.first().and_then(|first| first.class()) {
            Some(class) => Either::Left(siblings.for_class(&self.class(class).decl.name)),
            None => Either::Right(siblings.specialisations.iter()),
        };
        let is_variadic = primary.parameters.iter().any(is_pack);
        let mut fitting = Vec::new();
        for decl in candidates {
            let key = (decl.clone(), outer);
            let pattern = self.remembered(
                |memos| &mut memos.patterns,
                key,
                |this| this.pattern(decl, &placeholders(decl), around).into(),
            );
            if pattern.is_empty() {
                break;
            }
            let mut deduced = vec![None; decl.parameters.len()];
            let mut likeness = self.unify_all(&pattern, arguments, is_variadic, &mut deduced);
            let types = deduced.iter().map(|ty| ty.unwrap_or_default()).collect_vec();
            // A condition can be evaluated only now that the parameters are known.
            if likeness == Likeness::Maybe && !types.is_empty() {
                let filled = self.nested(|this| this.pattern(decl, &types, around));
                likeness = self.unify_all(&filled, arguments, false, &mut []);
            }
            if likeness != Likeness::No {
                let is_reference = |ty: Ty| u32::from(ty.marks.reference != Reference::None);
                let weight: u32 =
                    pattern.iter().map(|&ty| self.weight(ty) + is_reference(ty)).sum();
                fitting.push((likeness, weight, decl, types));
            }
        }
        let is_doubtful = fitting
            .iter()
            .max_by_key(|one| (one.1, one.0))
            .is_some_and(|one| one.0 == Likeness::Maybe);
        fitting.retain(|one| one.0 == Likeness::Yes || !primary.is_definition());
        let best = fitting.into_iter().rev().max_by_key(|one| (one.0, one.1));
        (best.map(|(_, _, decl, types)| (decl.clone(), types)), is_doubtful)
    }
}
