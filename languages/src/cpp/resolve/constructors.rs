//! Where an object is made, and by which constructor.

use concord_model::{Flags, Kind, Role};
use itertools::Itertools;

use super::call::Call;
use super::choice::{Candidate, Choice};
use super::context::Context;
use super::locals::Source;
use super::postfix::chain_start;
use super::resolver::Resolver;
use super::scope::{Found, Member, Value, Want};
use super::templates::placeholders;
use super::ty::{Base, ClassId, Doubt, Ty};
use crate::cpp::parse::{Code, Reference};
use crate::resolve::Decl;

/// Whether the tokens alone allow that an object is made at the word `at`.
pub fn may_construct(code: &Code, at: usize) -> bool {
    let follows_type =
        code.is_word(at.wrapping_sub(1)) || matches!(code.text_before(at), ">" | "," | "::" | ")");
    let is_name = code.is_identifier(at) || code.text(at) == "static_cast";
    is_name
        && !matches!(code.text_before(at), "." | "->" | "~")
        && match code.text(code.after_term(at)) {
            "(" | "{" => true,
            "=" | ";" | "," | ")" => follows_type,
            _ => false,
        }
}

impl Resolver<'_> {
    /// The class of which an object is made at the word `at`, and the token at which its initialiser
    /// starts. `declared` is what the file's symbols declare there.
    pub fn made_at(
        &mut self,
        context: &Context,
        at: usize,
        declared: &[Decl],
    ) -> Option<(ClassId, usize)> {
        let (code, locals) = (context.code, context.locals?);
        let end = code.after_term(at);
        let ty = if let Some(decl) = declared.first() {
            let is_variable = decl.kind == Kind::Variable
                || (decl.kind == Kind::Field && code.text(end) != ";" && code.text(end) != ",");
            (is_variable && decl.role == Role::Definition).then_some(())?;
            self.declared_type(&Member { decl: decl.clone(), owner: None }, &[])
        } else if let Some(local) =
            locals.find(code, at).filter(|&local| locals.all[local].at == at)
        {
            let is_made = !locals.all[local].is_parameter
                && !matches!(locals.all[local].source, Source::Element(_));
            is_made.then(|| self.type_of_local(context, local))?
        } else if code.text(at) == "static_cast" {
            self.type_of(context, at + 2..end - 1)
        } else {
            let start = chain_start(code, at);
            // `new (place) Row`
            let start =
                if code.text_before(start) == ")" { code.partner(start - 1) } else { start };
            let before = code.text_before(start);
            let is_made = before == "new"
                || (matches!(code.text(end), "(" | "{") && before != "->" && before != "~");
            let found = is_made.then(|| self.found_at(context, at, Want::Anything).0)?;
            let written = (end > at + 1).then(|| self.template_arguments(context, at + 2..end - 1));
            match (&found.clone(), self.value_of(context, found, written)) {
                (_, Value::Type(ty)) => self.with_deduced_arguments(context, ty, end),
                (Found::Members(fields), Value::Object(_)) if locals.is_initialised(at) => {
                    self.declared_type(&fields[0], &[])
                }
                _ => return None,
            }
        };
        let is_object = ty.marks.reference == Reference::None && self.as_enum(ty).is_none();
        ty.object_class().filter(|_| is_object).zip(Some(end))
    }

    /// The constructor of `class` that the initialiser at `start` calls.
    pub fn constructor_at(&mut self, context: &Context, class: ClassId, start: usize) -> Choice {
        let code = context.code;
        let open = code.skip(start, "=");
        let arguments = match code.text(open) {
            "{" => self.arguments(context, open),
            _ if open > start => Some(vec![self.expression(context, open..code.tokens.len())]),
            "(" => self.arguments(context, open),
            _ => Some(Vec::new()),
        };
        let mut all = self.constructors(class).to_vec();
        let Some(arguments) = arguments else {
            return Choice {
                candidates: all.iter().map(Candidate::untried).collect(),
                is_guess: false,
            };
        };
        // A value that was just made is not copied.
        if let [only] = arguments[..]
            && only.marks.reference == Reference::None
            && only
                .object_class()
                .is_some_and(|other| self.class(other).decl == self.class(class).decl)
            && self.same(only.decayed(), class.into()).truth() != Some(false)
        {
            return Choice::default();
        }
        let viable = match code.text(open) {
            "{" => self.list_constructors(class, &arguments),
            _ => {
                all.retain(|one| open == start || !one.decl.flags.contains(Flags::EXPLICIT));
                self.viable_constructors(
                    class,
                    &all,
                    &Call { by_user: open == start, ..Call::of(&arguments) },
                )
            }
        };
        if viable.is_empty() && open == start {
            let fitting = all.iter().filter(|one| one.decl.arity.takes(arguments.len()));
            return Choice {
                candidates: fitting.map(Candidate::untried).collect(),
                is_guess: false,
            };
        }
        Choice::among(viable, &arguments)
    }

    /// The constructors that take `items` in braces. Those that take them as one list go first.
    pub fn list_constructors(&mut self, class: ClassId, items: &[Ty]) -> Vec<Candidate> {
        let all = self.constructors(class);
        let takes_list =
            |one: &&Member| !items.is_empty() && one.decl.signature.contains("initializer_list");
        let list = [Ty::from(Base::List(self.list_of(items)))];
        let whole = all
            .iter()
            .filter(takes_list)
            .filter_map(|one| self.candidate(one, &Call::of(&list)))
            .collect_vec();
        if whole.is_empty() {
            self.viable_constructors(class, &all, &Call::of(items))
        } else {
            whole
        }
    }

    fn viable_constructors(
        &mut self,
        class: ClassId,
        all: &[Member],
        call: &Call,
    ) -> Vec<Candidate> {
        // A base's way of copying itself is not inherited.
        let is_base_copy = |one: &Candidate| {
            let owner = one.member.as_ref().and_then(|member| member.owner);
            owner != Some(class) && matches!(one.fits[..], [(ty, _)] if ty.object_class() == owner)
        };
        let mut viable = all.iter().filter_map(|one| self.candidate(one, call)).collect_vec();
        viable.retain(|one| !is_base_copy(one));
        if let [only] = *call.arguments {
            viable.extend(self.implicit_copy(class, all, only, false));
        }
        viable
    }

    /// The copy or move that the language gives `class`, if none of `declared` is one and it may take
    /// `argument`.
    pub fn implicit_copy(
        &mut self,
        class: ClassId,
        declared: &[Member],
        argument: Ty,
        by_user: bool,
    ) -> Option<Candidate> {
        for member in
            declared.iter().filter(|one| one.owner == Some(class) && one.decl.parameters.is_empty())
        {
            let first = self.signature(member, &[]).parameters.first().map(|first| first.ty);
            let taken = first.and_then(Ty::object_class).filter(|_| member.decl.arity.takes(1));
            if taken.is_some_and(|taken| self.class(taken).decl == self.class(class).decl) {
                return None;
            }
        }
        let parameter = match argument.is_lvalue() || argument.marks.is_const() {
            true => Ty::from(class).with_const(true).lvalue(),
            false => Ty::from(class).with_reference(Reference::Rvalue),
        };
        Some(Candidate::built_in(vec![(parameter, self.conversion(argument, parameter, by_user)?)]))
    }

    /// `ty`, with the template arguments that its initialiser at `open` gives it if none are written.
    pub fn with_deduced_arguments(&mut self, context: &Context, ty: Ty, open: usize) -> Ty {
        let Some(class) =
            ty.object_class().filter(|class| !context.scope.classes().contains(class))
        else {
            return ty;
        };
        let template = self.class(class).clone();
        if !template.arguments.is_empty() || template.decl.parameters.is_empty() {
            return ty;
        }
        let given = self.arguments(context, open).unwrap_or_default();
        let pattern =
            self.intern(template.decl.clone(), &placeholders(&template.decl), template.outer);
        for constructor in
            self.constructors(pattern).iter().filter(|one| one.decl.arity.takes(given.len()))
        {
            let mut deduced = vec![None; template.decl.parameters.len()];
            let signature = self.signature(constructor, &[]);
            let mut pairs = signature.parameters.iter().zip(&given);
            if pairs
                .all(|(one, &ty)| self.deduce_from(one.ty, ty, &mut deduced).truth() == Some(true))
                && let arguments @ [_, ..] = &deduced.into_iter().while_some().collect_vec()[..]
            {
                // Its deduction guides are not read.
                return self
                    .instantiate(template.decl, arguments, template.outer)
                    .marked(ty.marks)
                    .doubted(Doubt::Guess);
            }
        }
        ty
    }
}
