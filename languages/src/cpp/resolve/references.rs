//! What a name means where it is used, and how sure that is.

use concord_model::{Flags, Kind, Place};
use itertools::Itertools;

use super::chains::{Named, name_at};
use super::choice::Choice;
use super::context::Context;
use super::library::LIBRARY_FILE;
use super::namesakes::MOST_COMPARED;
use super::postfix::selector;
use super::resolver::Resolver;
use super::scope::{Found, Member, Value, Want};
use super::ty::Ty;
use super::types::likeliest;
use super::usage::usage;
use crate::cpp::analyse::directives::opens_parameters;
use crate::cpp::parse::{Code, Reference, Token, for_each_token, is_class_key, looks_like_macro};
use crate::resolve::{Decl, Family, Meaning};

impl Resolver<'_> {
    /// The meaning of the name at `at`, which follows a `~` if it `is_destructor`.
    pub fn reference(&mut self, context: &Context, at: usize, is_destructor: bool) -> Meaning {
        let meaning = self.named(context, at, is_destructor);
        match meaning.decls.first().map(|first| usage(context, at, first)) {
            Some(usage) => meaning.with_usage(usage),
            None => meaning,
        }
    }

    fn named(&mut self, context: &Context, at: usize, is_destructor: bool) -> Meaning {
        let code = context.code;
        let name = code.text(at);
        if let Some(local) = self.macro_parameter(context, at).or_else(|| self.label(context, at)) {
            return Meaning::resolved(vec![local]);
        }
        let is_called = call_after(code, at).is_some() || code.tokens[at].in_directive;
        // A macro goes first if the name is spelled as one, and else after what is in sight.
        if looks_like_macro(name)
            && let macros @ [_, ..] = &self.usable_macros(name, is_called)[..]
        {
            return Meaning::resolved(macros.into());
        }
        let (meaning, left) = self.looked_up(context, at, is_destructor);
        let reader = self.reader.id;
        if meaning.decls.first().is_some_and(|decl| self.sees(reader, decl)) {
            return meaning;
        } else if left.is_none()
            && let macros @ [_, ..] = &self.usable_macros(name, is_called)[..]
        {
            return Meaning::resolved(macros.into());
        }
        self.out_of_sight(context, at, meaning, left.as_ref())
    }

    /// What lookup finds for the name at `at`, and what the name is selected from.
    fn looked_up(
        &mut self,
        context: &Context,
        at: usize,
        is_destructor: bool,
    ) -> (Meaning, Option<Value>) {
        let code = context.code;
        let is_type = code.text(code.after_term(at)) == "::"
            || (code.is_identifier(at + 1) && code.text(at) != "operator")
            || is_class_key(code.text_before(at))
            || matches!(code.text_before(at), "typename" | "namespace" | "new");
        let want = if is_type { Want::Type } else { Want::Anything };
        let (mut found, mut left) = self.found_at(context, at, want);
        if is_type && matches!(found, Found::Nothing) {
            (found, left) = self.found_at(context, at, Want::Anything);
        }
        let only = |decl: Option<Decl>| Meaning::resolved(Vec::from_iter(decl));
        let is_function = |members: &[Member]| likeliest(members).decl.kind.is_function();
        let mut meaning = match (&found, call_after(code, at)) {
            (&Found::Local(index), _) => {
                let twin = context.locals.and_then(|locals| locals.twin(code, index, at));
                let decls =
                    twin.into_iter().chain([index]).filter_map(|index| self.local(context, index));
                return (Meaning::resolved(decls.collect()).doubted_if(twin.is_some()), left);
            }
            (Found::Parameter(of, _), _) => only(self.template_parameter(of, code.text(at))),
            (Found::Members(members), Some(open)) if is_function(members) => {
                self.called(context, at..open, &left, &found)
            }
            (Found::Nothing, Some(open)) if left.is_none() => {
                self.called(context, at..open, &left, &found)
            }
            (Found::Members(members), _) => self.chosen(members, is_destructor),
            (Found::Nothing | Found::Argument(_), _) => Meaning::default(),
        };
        meaning.receiver.take_if(|_| self.is_bound_early(context, at));
        let is_doubted = match &left {
            Some(left) => left.ty().is_guess(),
            None => meaning.decls.first().is_some_and(|first| self.may_be_hidden(context, first)),
        };
        (meaning.doubted_if(is_doubted), left)
    }

    /// Whether the call at `at` is of that very method, as `Base::run()` and one on a local object are.
    fn is_bound_early(&mut self, context: &Context, at: usize) -> bool {
        let (code, object) = (context.code, at.wrapping_sub(2));
        let is_named = code.text_before(at) == "." && selector(code, object).is_none();
        let local =
            context.locals.filter(|_| is_named).and_then(|locals| locals.find(code, object));
        let is_object =
            |local| self.type_of_local(context, local).marks.reference == Reference::None;
        code.text_before(at) == "::"
            || local
                .filter(|&local| {
                    context.locals.is_some_and(|locals| locals.all[local].position.is_none())
                })
                .is_some_and(is_object)
    }

    /// Whether a base that the tree does not declare may have a member that hides `decl`.
    fn may_be_hidden(&mut self, context: &Context, decl: &Decl) -> bool {
        if !matches!(decl.kind, Kind::Function | Kind::Variable) || decl.is_local() {
            return false;
        }
        context.scope.classes().any(|class| self.lineage(class).has_undeclared) && {
            let namesakes = self.or_fail(self.codebase.namesakes(&decl.name));
            let is_member = |kind| matches!(kind, Kind::Method | Kind::Field);
            namesakes
                .iter()
                .any(|(_, holder)| is_member(holder.kind) && self.reader.tree.contains(holder.file))
        }
    }

    /// The function that is called by the tokens of `name`, which end at the call's `(`.
    fn called(
        &mut self,
        context: &Context,
        name: std::ops::Range<usize>,
        left: &Option<Value>,
        found: &Found,
    ) -> Meaning {
        let (text, name_end) = name_at(context.code, name.start);
        let is_overloaded = !matches!(found, Found::Members(members) if members.len() == 1 && members[0].owner.is_some());
        let written = (name_end < name.end && is_overloaded)
            .then(|| self.template_arguments(context, name_end + 1..name.end - 1));
        let named = Named { name: &text, written, want: Want::Anything, is_called: true };
        let Value::Functions(callee) =
            self.value_after(context, left.as_ref(), found.clone(), named)
        else {
            return Meaning::default();
        };
        let choice = self.overloads_at(context, &callee, name.end, false);
        if choice.candidates.is_empty() {
            Meaning::default()
        } else {
            self.chosen_functions(&choice, callee.object)
        }
    }

    /// The meaning of a call of what was chosen, on `object` if it is a method.
    pub fn chosen_functions(&mut self, choice: &Choice, object: Option<Ty>) -> Meaning {
        let Some(first) = choice.candidates.first().and_then(|first| first.member.as_ref()) else {
            return Meaning::resolved(Vec::new());
        };
        if first.decl.file() == LIBRARY_FILE {
            return self.in_real_library(first);
        }
        let decls = choice
            .members()
            .map(|member| member.decl.clone())
            .filter(|decl| decl.file() != LIBRARY_FILE);
        let decls = decls.unique().collect_vec();
        let is_open = !choice.members().map(|member| member.decl.owner_name()).all_equal();
        // Of so many, some were left off the shortlist, and any may be meant.
        let overloads = if decls.len() <= MOST_COMPARED { decls.clone() } else { Vec::new() };
        let mut meaning = Meaning::resolved(decls).with_overloads(overloads).doubted_if(is_open);
        meaning.is_overload_guessed = choice.is_guess;
        let is_method =
            first.decl.kind == Kind::Method && !first.decl.flags.contains(Flags::STATIC);
        meaning.receiver = object
            .and_then(Ty::class)
            .filter(|_| is_method)
            .map(|class| self.class(class).decl.clone());
        meaning
    }

    fn chosen(&mut self, members: &[Member], is_destructor: bool) -> Meaning {
        let mut best = likeliest(members).decl.clone();
        if best.kind.is_class() || best.kind == Kind::Enum {
            best = self.primary(&best);
        }
        if is_destructor {
            let name = format!("~{}", best.name);
            let destructor = best.home.named(&name).find(|decl| decl.parent == Some(best.index));
            best = destructor.unwrap_or(best);
        }
        if best.file() == LIBRARY_FILE {
            return self.in_real_library(&members[0]);
        } else if !best.kind.is_function() {
            return Meaning::resolved(vec![best]);
        }
        let is_rival =
            |decl: &&Decl| decl.family() == Family::Function && decl.file() != LIBRARY_FILE;
        let rivals = members.iter().map(|member| &member.decl).filter(is_rival);
        Meaning::resolved([&best].into_iter().chain(rivals).unique().cloned().collect())
    }

    fn local_at(&self, token: &Token, kind: Kind, last_line: u32) -> Decl {
        Decl::local(self.reader.id, token.text, kind, token.start(), (token.line, last_line))
    }

    fn local(&self, context: &Context, index: usize) -> Option<Decl> {
        let local = &context.locals?.all[index];
        let code = context.code;
        Some(self.local_at(&code.tokens[local.at], Kind::Variable, code.line(local.end)))
    }

    /// The parameter of the `#define` in which the name stands.
    fn macro_parameter(&self, context: &Context, at: usize) -> Option<Decl> {
        let (code, tokens) = (context.code, &context.code.tokens);
        let before = if tokens[at].in_directive { &tokens[..at] } else { &[] };
        let hash = before.iter().rposition(Token::starts_directive)?;
        let has_list = code.text(hash + 1) == "define" && opens_parameters(tokens.get(hash + 3..)?);
        let parameter =
            code.inside(hash + 3).find(|&other| has_list && code.text(other) == code.text(at))?;
        let last = tokens[at..].iter().take_while(|token| !token.starts_line).last()?;
        Some(self.local_at(&tokens[parameter], Kind::Variable, last.line))
    }

    fn label(&self, context: &Context, at: usize) -> Option<Decl> {
        let (code, locals) = (context.code, context.locals?);
        let label = code.tokens[locals.label(code, at)?];
        let lines = (code.line(locals.range.start), code.line(locals.range.end));
        Some(Decl::local(self.reader.id, label.text, Kind::Label, label.start(), lines))
    }

    /// A template parameter is the first word of its name in the declaration's head.
    fn template_parameter(&mut self, of: &Decl, name: &str) -> Option<Decl> {
        let file = self.codebase.file(Some(of.file()).filter(|&file| file != LIBRARY_FILE)?);
        let text = self.codebase.text(file.id, of.first_line..=of.line);
        let (first_line, text) = self.or_fail(text);
        let mut first = None;
        for_each_token(&text, |token| {
            let place = Place::new(token.line + first_line - 1, token.column);
            if place.line >= of.first_line && token.text == name {
                first.get_or_insert(place);
            }
        });
        Some(Decl::local(file.id, name, Kind::Typedef, first?, (of.first_line, of.last_line)))
    }
}

/// The `(` that calls the name at `at`, if one does.
pub fn call_after(code: &Code, at: usize) -> Option<usize> {
    let end = name_at(code, at).1;
    Some(code.after_angles(end).unwrap_or(end)).filter(|&open| code.text(open) == "(")
}
