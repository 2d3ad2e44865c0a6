//! From a token of a file to what it means: a declaration, a name in use, a sign or a construction.

use concord_model::{Kind, Usage};
use itertools::Itertools;

use super::constructors::may_construct;
use super::context::Context;
use super::excerpt::{Excerpt, Setting};
use super::macros::Passed;
use super::postfix::opens_condition;
use super::resolver::Resolver;
use crate::cpp::parse::{Code, Sign};
use crate::resolve::{Decl, Meaning, Sought};

/// Of the copies that a macro makes of its argument, so many are resolved.
const COPIES: usize = 8;

impl Resolver<'_> {
    /// The meaning of the name or the sign at `at`.
    pub fn meaning(&mut self, excerpt: &mut Excerpt, at: usize) -> Meaning {
        let at = start_of_name(&excerpt.code, at);
        let code = &excerpt.code;
        if code.is_literal(at)
            || (code.is_word(at) && !code.is_identifier(at) && code.text(at) != "operator")
        {
            return Meaning::default();
        }
        let setting = excerpt.setting(self, at);
        let code = &excerpt.code;
        let (spelled, made): (Vec<_>, Vec<_>) =
            setting.declared.iter().cloned().partition(|decl| {
                decl.name == code.text(at)
                    || (!code.is_identifier(at) && decl.name.starts_with(code.text(at)))
            });
        let mut meaning = if spelled.is_empty() {
            self.used(excerpt, &setting, at)
        } else {
            self.declared_here(spelled)
        };
        if setting.is_in_class_head && meaning.usage == Usage::Type && is_base(code, at) {
            meaning.usage = Usage::Base;
        }
        // A macro's argument may name something, and also be pasted into new names.
        if !meaning.basis().is_certain() && !made.is_empty() {
            meaning = Meaning::resolved(made);
        } else if meaning.decls.first().is_none_or(|first| first.kind != Kind::Macro) {
            meaning.decls.extend(made);
        }
        meaning
    }

    /// The calls that the token at `at` makes, of those that are `sought`.
    pub fn calls(&mut self, excerpt: &mut Excerpt, at: usize, sought: &Sought) -> Vec<Meaning> {
        if start_of_name(&excerpt.code, at) != at {
            return Vec::new();
        }
        let setting = excerpt.setting(self, at);
        if (setting.body.is_none() && !excerpt.code.tokens[at].in_directive)
            || setting.is_in_class_head
        {
            return Vec::new();
        }
        let code = &excerpt.code;
        let mut meanings = Vec::new();
        if may_construct(code, at) {
            let class = if let Sought::Constructions(class) = sought { Some(*class) } else { None };
            let construction = |this: &mut Self, context: &Context, at| {
                this.construction(context, at, &setting.declared, class)
            };
            meanings.push(self.in_either_reading(excerpt, &setting, at, construction));
        }
        if !matches!(sought, Sought::Constructions(_))
            && setting.declared.is_empty()
            && meanings.iter().all(|one| one.decls.is_empty())
        {
            let is_named =
                code.is_identifier(at) || code.text(at) == "operator" || !code.is_word(at);
            meanings.extend(is_named.then(|| self.used(excerpt, &setting, at)));
        }
        let is_call = |one: &Meaning| {
            one.decls.first().is_some_and(|decl| {
                decl.kind == Kind::Macro || (decl.kind.is_function() && one.usage == Usage::Call)
            })
        };
        meanings.retain(is_call);
        meanings
    }

    /// The meaning of a name where it is declared. A constructor's is also that of its class.
    fn declared_here(&mut self, decls: Vec<Decl>) -> Meaning {
        let mut all = decls.clone();
        if decls[0].kind.is_function()
            && let Some(class) = self.scope_around(&decls[0]).class()
            && self.class(class).decl.name == decls[0].name.trim_start_matches('~')
        {
            all.push(self.class(class).decl.clone());
        }
        Meaning::resolved(all).with_overloads(decls)
    }

    fn used<'a>(&mut self, excerpt: &Excerpt<'a>, setting: &Setting<'a>, at: usize) -> Meaning {
        self.in_either_reading(excerpt, setting, at, |this, context, at| match context.code {
            code if code.is_word(at) => this.reference(context, at, false),
            code if is_destructor(code, at) => this.reference(context, at + 1, true),
            _ => this.sign(context, at),
        })
    }

    /// What `resolve` makes of the token at `at`. The body's macros are expanded only if the token
    /// is passed to one, or if the code as it stands leaves a doubt.
    fn in_either_reading<'a>(
        &mut self,
        excerpt: &Excerpt<'a>,
        setting: &Setting<'a>,
        at: usize,
        resolve: impl Fn(&mut Self, &Context, usize) -> Meaning,
    ) -> Meaning {
        let (code, context) = (&excerpt.code, setting.context(&excerpt.code));
        let plain = resolve(self, &context, at);
        let first = plain.decls.first();
        if code.tokens[at].in_directive || first.is_some_and(|first| first.kind == Kind::Macro) {
            return plain;
        }
        let is_local = first.is_some_and(Decl::is_local);
        let passed = if code.is_word(at) { self.passed_to_macro(&context, at) } else { None };
        let is_doubtful = plain.overloads.len() > 1 || !plain.basis().is_certain();
        let body = setting
            .body
            .as_ref()
            .filter(|body| is_doubtful || body.is_headed || passed == Some(Passed::ToKnown));
        let Some(expansion) = body.and_then(|body| excerpt.expansion(self, body)) else {
            let is_type = plain.usage == Usage::Type;
            return plain
                .doubted_if(passed.is_some() && !is_local && !is_type && setting.body.is_some());
        };
        let expanded =
            Context { code: &expansion.code, locals: Some(&expansion.locals), ..context };
        let copies =
            expansion.by_place.get(&code.tokens[at].start()).into_iter().flatten().take(COPIES);
        let is_pasted = |copy: usize| expansion.code.text(copy) != code.text(at);
        let meanings =
            copies.map(|&copy| (resolve(self, &expanded, copy), is_pasted(copy))).collect_vec();
        let doubts = |(one, is_pasted): &(Meaning, bool)| {
            (std::cmp::Reverse(one.basis()), *is_pasted, one.overloads.len() > 1, one.usage)
        };
        match meanings.into_iter().min_by_key(doubts) {
            Some((best, is_pasted))
                if is_pasted
                    || !best.decls.is_empty()
                        && (passed.is_some() || best.basis() >= plain.basis()) =>
            {
                best.doubted_if(passed == Some(Passed::ToUnknown) && !is_local)
            }
            // The macro drops it, or makes a string of it.
            _ => plain.doubted_if(passed.is_some() && !is_local),
        }
    }

    /// The function that the operator at `at` calls, if it calls one.
    fn sign(&mut self, context: &Context, at: usize) -> Meaning {
        let code = context.code;
        let start = expression_start(code, at);
        if context.notes().is_some_and(|mut notes| notes.evaluated.insert(start)) {
            self.expression(
                context,
                start..code.enclosing(at).map_or(code.tokens.len(), |open| code.partner(open)),
            );
        }
        let noted = context.notes().and_then(|notes| notes.operators.get(&at).cloned());
        let Some((choice, object)) = noted else { return Meaning::resolved(Vec::new()) };
        if choice.candidates.is_empty() {
            return Meaning::default();
        }
        let meaning = self.chosen_functions(&choice, Some(object)).with_usage(Usage::Call);
        // The language's own operator may be the one that is meant.
        meaning
            .doubted_if(choice.is_guess || choice.candidates.iter().any(|one| one.member.is_none()))
    }

    /// The constructor that is called at the word `at`, if it is of a class with the name `wanted`.
    fn construction(
        &mut self,
        context: &Context,
        at: usize,
        declared: &[Decl],
        wanted: Option<&str>,
    ) -> Meaning {
        let made = self.made_at(context, at, declared);
        let is_wanted = |this: &mut Self, class| {
            wanted
                .is_none_or(|name| this.constructors(class).iter().any(|one| one.decl.name == name))
        };
        let Some((class, start)) = made.filter(|&(class, _)| is_wanted(self, class)) else {
            return Meaning::resolved(Vec::new());
        };
        let choice = self.constructor_at(context, class, start);
        let is_implicit = choice.candidates.iter().any(|one| one.member.is_none());
        self.chosen_functions(&choice, None).with_usage(Usage::Call).doubted_if(is_implicit)
    }
}

/// Whether the token at `at` is the `~` of a destructor's name.
fn is_destructor(code: &Code, at: usize) -> bool {
    code.text(at) == "~"
        && code.is_identifier(at + 1)
        && code.text(at + 2) == "("
        && code.text(at + 3) == ")"
        && (code.text(at + 4) == ";"
            || matches!(code.text_before(at), "." | "->" | "::")
            || !matches!(code.text_before(at), "(" | "=" | "&" | "|" | "," | "return"))
}

/// The first token of the name or the sign that `at` is part of.
fn start_of_name(code: &Code, at: usize) -> usize {
    let before = at.wrapping_sub(1);
    let is_later_part = is_destructor(code, before)
        || (at > 0
            && !code.is_word(at)
            && (code.text(before) == "operator" || Sign::read(code, before).end > at));
    if is_later_part { before } else { at }
}

/// Whether the type's name at `at`, in a class's head, is a base and not a template argument.
fn is_base(code: &Code, at: usize) -> bool {
    let colon = code
        .earlier(at)
        .find(|&at| matches!(code.text(at), ":" | ";" | "{" | "class" | "struct" | "enum"));
    colon.is_some_and(|colon| {
        code.text(colon) == ":"
            && code.text(colon.wrapping_sub(2)) != "enum"
            && code.terms(colon..at + 1).contains(&at)
    })
}

/// Where the expression starts in which the sign at `at` stands, within the nearest brackets.
fn expression_start(code: &Code, at: usize) -> usize {
    /// A longer statement is read from its middle, which bounds the work for each of its signs.
    const LONGEST: usize = 2_000;
    let open = code.enclosing(at);
    let earlier = code
        .earlier(at)
        .take(LONGEST)
        .take_while(|&other| Some(other) > open && code.text(other) != ";");
    let first = earlier.last().map_or(at, |first| code.partner(first).min(first));
    let ends_what_precedes = |&term: &usize| match code.text(term) {
        "," | ":" | "?" | "return" | "else" | "do" | "case" | "throw" | "delete" | "co_return"
        | "co_yield" => true,
        "=" => Sign::read(code, term.wrapping_sub(1)).end == term,
        "{" => !code.is_identifier(term.wrapping_sub(1)) && code.text_before(term) != ">",
        "(" => {
            let is_call = code.is_identifier(term.wrapping_sub(1));
            opens_condition(code, term) || (is_call && code.is_word(code.after(term)))
        }
        _ => false,
    };
    code.terms(first..at).filter(ends_what_precedes).last().map_or(first, |term| code.after(term))
}
