//! From a place in a file to the declarations that its name means.

use concord_model::{Basis, Deadline, Flags, Kind, Name, Place, Result};
use itertools::Itertools;

use super::context::Context;
use super::excerpt::{Excerpt, lines_around};
use super::model::{Found, Member, Value, Want};
use super::postfix::selector;
use super::resolver::{LIBRARY_FILE, Resolver};
use super::types::likeliest;
use crate::cpp::analyse;
use crate::cpp::parse::{Token, looks_like_macro, tokenize};
use crate::resolve::{
    Clues, Codebase, Decl, Error, Family, Fit, Holder, Meaning, NEARBY_TOKENS, SourceFile,
    distance, guess, records_named,
};

/// The meaning of the name at each of `places`, which are in order.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    deadline: &Deadline,
) -> Result<Vec<Meaning>, Error> {
    let (Some(first), Some(last)) = (places.first(), places.last()) else { return Ok(Vec::new()) };
    let symbols = codebase.symbols(file.id)?;
    let lines = lines_around(&symbols, first.line).0..=lines_around(&symbols, last.line).1;
    let (first_line, text) = codebase.text(file.id, lines)?;
    let mut tokens = tokenize(&text);
    tokens.iter_mut().for_each(|token| token.line += first_line - 1);

    // What no reading holds is in a directive or under `#if 0`, and is read as it stands.
    let mut excerpts: Vec<Excerpt> = Vec::new();
    let read = |choice| {
        let reading = if choice < analyse::READINGS {
            analyse::reading(&tokens, choice).0
        } else {
            tokens.clone()
        };
        Excerpt::new(reading, &symbols)
    };
    let mut resolver = Resolver::new(codebase, file.id)?;
    let mut meanings = Vec::new();
    for &place in places {
        deadline.check()?;
        let found = (0..=analyse::READINGS).find_map(|choice| {
            excerpts.extend((choice == excerpts.len()).then(|| read(choice)));
            Some((choice, excerpts[choice].token_at(place)?))
        });
        meanings.push(match found {
            Some((choice, at)) => {
                resolver.answer(|resolver| resolver.meaning(&mut excerpts[choice], at))?
            }
            None => Meaning::default(),
        });
    }
    Ok(meanings)
}

impl Resolver<'_> {
    fn meaning(&mut self, excerpt: &mut Excerpt, mut at: usize) -> Meaning {
        let code = &excerpt.code;
        let is_destructor =
            code.text_before(at) == "~" && code.text(at + 1) == "(" && code.text(at + 2) == ")";
        at -= usize::from(is_destructor);
        if !code.is_identifier(at) && !matches!(code.text(at), "~" | "operator") {
            return Meaning::default();
        }
        let setting = excerpt.setting(self, at);
        let code = &excerpt.code;
        let (spelled, made): (Vec<_>, Vec<_>) = setting.declared.into_iter().partition(|decl| {
            decl.name == code.text(at)
                || (!code.is_identifier(at) && decl.name.starts_with(code.text(at)))
        });
        let mut meaning = if spelled.is_empty() {
            let locals = setting.body.as_ref().map(|body| &body.locals);
            let context = Context { code, scope: &setting.scope, locals };
            self.reference(&context, code.skip(at, "~"), is_destructor || code.text(at) == "~")
        } else {
            // A constructor's name is also that of its class.
            let class = spelled[0]
                .kind
                .is_function()
                .then(|| self.scope_around(&spelled[0]).class())
                .flatten();
            let class = class.map(|class| self.class(class).decl.clone());
            let class = class.filter(|class| class.name == spelled[0].name.trim_start_matches('~'));
            Meaning::resolved(spelled.iter().cloned().chain(class).collect())
                .with_overloads(spelled)
        };
        // A macro's argument may name something, and also be pasted into new names.
        if !meaning.basis().is_certain() && !made.is_empty() {
            meaning = Meaning::resolved(made);
        } else if meaning.decls.first().is_none_or(|first| first.kind != Kind::Macro) {
            meaning.decls.extend(made);
        }
        meaning
    }

    fn reference(&mut self, context: &Context, at: usize, is_destructor: bool) -> Meaning {
        let code = context.code;
        let name = code.text(at);
        if let Some(local) = self.macro_parameter(context, at).or_else(|| self.label(context, at)) {
            return Meaning::resolved(vec![local]);
        } else if name == "operator" {
            return self.operator_reference(context, at);
        }
        let end = code.after_term(at);
        let call = [at + 1, end].into_iter().find(|&open| code.text(open) == "(");
        let macros =
            |this: &mut Self| this.macros(name, call.is_some() || code.tokens[at].in_directive);
        if looks_like_macro(name)
            && let macros @ [_, ..] = &macros(self)[..]
        {
            return Meaning::resolved(macros.into());
        }
        let is_tagged = matches!(
            code.text_before(at),
            "struct" | "class" | "union" | "enum" | "typename" | "namespace" | "new"
        );
        let is_type = code.text(end) == "::"
            || code.is_identifier(at + 1)
            || (is_tagged && code.text(end) != "::");
        let (mut found, mut left) =
            self.found_at(context, at, if is_type { Want::Type } else { Want::Anything });
        if is_type && matches!(found, Found::Nothing) {
            (found, left) = self.found_at(context, at, Want::Anything);
        }
        if let Some(open) = call.filter(|_| left.is_none()) {
            found = self.with_argument_lookup(context, found, at, open);
        }
        let count = call.map(|open| code.items_inside(open).count());
        let mut meaning = match found {
            Found::Local(index) => {
                Meaning::resolved(self.local(context, index).into_iter().collect())
            }
            Found::Parameter(of, _) => {
                Meaning::resolved(self.template_parameter(&of, name).into_iter().collect())
            }
            Found::Members(members) => match call {
                Some(open) if members.len() > 1 => {
                    let fitting = self.fitting(context, members, open);
                    let meaning = self.chosen(fitting, is_destructor);
                    let overloads = meaning.decls.clone();
                    meaning.with_overloads(overloads)
                }
                _ => self.chosen(members, is_destructor),
            },
            Found::Nothing | Found::Argument(_) => Meaning::default(),
        };
        let is_in_sight = |decl: &Decl| self.visible.files.contains(&decl.file());
        if !meaning.decls.first().is_some_and(is_in_sight)
            && left.is_none()
            && let macros @ [_, ..] = &macros(self)[..]
        {
            return Meaning::resolved(macros.into());
        }
        let is_member = matches!(code.text_before(at), "." | "->");
        let is_settled = meaning
            .decls
            .first()
            .map_or(meaning.basis().is_certain(), |decl| self.visible.files.contains(&decl.file()));
        let records = if is_settled || is_member { Vec::new() } else { self.records(context, at) };
        if let Some((_, record)) = records.first().filter(|(fit, _)| *fit != Fit::None) {
            meaning = Meaning::resolved(vec![record.clone()]);
        } else if meaning.decls.is_empty() && !meaning.basis().is_certain() {
            meaning = self.guess(context, at, left.as_ref(), count);
            meaning.decls.extend(records.into_iter().map(|(_, record)| record).take(3));
        }
        meaning.is_construction = call.is_some()
            || code.text(end) == "{"
            || (code.is_identifier(end) && matches!(code.text(end + 1), "(" | "{"));
        meaning
    }

    /// The TableGen records that the name may mean, whose generated code need not be in the tree.
    fn records(&mut self, context: &Context, at: usize) -> Vec<(Fit, Decl)> {
        let code = context.code;
        let mut scopes = vec![Name::from(code.text(at.wrapping_sub(2)))];
        if code.text_before(at) != "::" {
            scopes = self.open_namespaces(context.scope);
        }
        let records = records_named(
            self.codebase,
            self.reader,
            &scopes.iter().map(Name::as_str).collect_vec(),
            code.text(at),
        );
        let mut records = self.or_fail(records);
        // With no qualifier, a file's name is too little to go by, and the global scope takes only aliases.
        for (fit, record) in records.iter_mut().filter(|_| code.text_before(at) != "::") {
            let is_global_alias =
                record.flags.contains(Flags::ALIAS) && record.qualifier.is_empty();
            *fit =
                if *fit == Fit::Namespace || is_global_alias { Fit::Namespace } else { Fit::None };
        }
        records
    }

    fn chosen(&mut self, members: Vec<Member>, is_destructor: bool) -> Meaning {
        let mut best = likeliest(&members).decl.clone();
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
        }
        let is_rival = |decl: &Decl| {
            decl.family() == Family::Function
                && decl.file() != LIBRARY_FILE
                && best.kind.is_function()
        };
        let rivals = members.into_iter().map(|member| member.decl).filter(is_rival).collect_vec();
        Meaning::resolved([best].into_iter().chain(rivals).unique().collect())
    }

    /// The tree's own standard library, if it has one, declares what the built-in model stood for.
    fn in_real_library(&mut self, member: &Member) -> Meaning {
        let mut path = member.decl.written_path().into_iter().map_into().collect_vec();
        if let Some(owner) = member.owner {
            path = self.class(owner).decl.member_path();
        }
        let holders = self.or_fail(self.codebase.holders(
            self.reader.tree,
            path.last().map_or("", |last| last),
            &member.decl.name,
        ));
        let is_library = |holder: &&Holder| self.visible.files.contains(&holder.file);
        let files = holders
            .iter()
            .filter(is_library)
            .sorted_by_key(|holder| holder.role as u8)
            .take(2)
            .map(|holder| holder.file)
            .collect_vec();
        let symbols = files.into_iter().filter_map(|file| self.symbols(file)).collect_vec();
        let decls =
            symbols.iter().flat_map(|symbols| symbols.named(&member.decl.name).collect_vec());
        Meaning::resolved(
            decls
                .filter(|decl| decl.written_path() == path && decl.kind != Kind::Using)
                .take(1)
                .collect(),
        )
    }

    fn operator_reference(&mut self, context: &Context, at: usize) -> Meaning {
        let code = context.code;
        let name =
            code.operator_name(at..code.find(code.after(at + 1)..code.tokens.len(), &["(", ";"]));
        let members = match self.found_at(context, at, Want::Anything).1 {
            Some(Value::Namespace(path)) => {
                self.qualified(&path, &name, Want::Anything, context.scope).into()
            }
            Some(left) => left
                .ty()
                .class()
                .map(|class| self.member(class, &name, Want::Anything))
                .unwrap_or_default()
                .into(),
            None => self.lookup(context.scope, &name, Want::Anything),
        };
        if let Found::Members(members) = members {
            self.chosen(members, false)
        } else {
            Meaning::default()
        }
    }

    fn guess(
        &mut self,
        context: &Context,
        at: usize,
        left: Option<&Value>,
        count: Option<usize>,
    ) -> Meaning {
        let code = context.code;
        let selector = selector(code, at).map(|selector| code.text(selector));
        let class =
            left.and_then(|left| left.ty().class()).map(|class| self.class(class).decl.clone());
        // What the built-in model leaves out of a standard class is not some other class's member.
        if let Some(decl) = class.filter(|decl| decl.file() == LIBRARY_FILE) {
            let member =
                Decl::local(LIBRARY_FILE, code.text(at), Kind::Method, Place::default(), (0, 0));
            let owner = Some(self.generic_class(&decl));
            return self.in_real_library(&Member { decl: member, owner });
        }
        let nearby = code.tokens[at.saturating_sub(NEARBY_TOKENS)..at]
            .iter()
            .rev()
            .filter(|token| token.is_word());
        let clues = Clues {
            is_member: matches!(selector, Some("." | "->")),
            qualifier: (selector == Some("::")).then(|| code.text(at.wrapping_sub(2))),
            arguments: count,
            nearby: nearby.map(|token| token.text).collect(),
            visible: Some(&self.visible.files),
            embedded: None,
        };
        let guesses = guess(self.codebase, self.reader, code.text(at), &clues);
        Meaning::new(self.or_fail(guesses), Basis::Inferred)
    }

    pub fn macros(&mut self, name: &str, may_call: bool) -> Vec<Decl> {
        let (codebase, reader) = (self.codebase, self.reader);
        let holders = self.or_fail(self.codebase.holders(reader.tree, "", name)).into_iter();
        let files = holders.filter(|holder| {
            holder.kind == Kind::Macro && self.visible.files.contains(&holder.file)
        });
        let nearest = files
            .map(|holder| holder.file)
            .min_by_key(|&file| distance(reader, codebase.file(file)));
        let Some(symbols) = nearest.and_then(|file| self.symbols(file)) else { return Vec::new() };
        let is_used = |decl: &Decl| {
            decl.kind == Kind::Macro && (may_call || !decl.flags.contains(Flags::CALLABLE))
        };
        symbols.named(name).filter(is_used).collect()
    }

    fn local_at(&self, token: &Token, kind: Kind, last_line: u32) -> Decl {
        Decl::local(self.reader.id, token.text, kind, token.start(), (token.line, last_line))
    }

    fn local(&self, context: &Context, index: usize) -> Option<Decl> {
        let local = &context.locals?.all[index];
        Some(self.local_at(
            &context.code.tokens[local.at],
            Kind::Variable,
            context.code.line(local.end),
        ))
    }

    /// The parameter of the `#define` in which the name stands.
    fn macro_parameter(&self, context: &Context, at: usize) -> Option<Decl> {
        let (code, tokens) = (context.code, &context.code.tokens);
        let hash = tokens[at]
            .in_directive
            .then(|| tokens[..at].iter().rposition(Token::starts_directive))??;
        let has_list = code.text(hash + 1) == "define"
            && analyse::directives::opens_parameters(tokens.get(hash + 3..)?);
        let parameter =
            code.inside(hash + 3).find(|&other| has_list && code.text(other) == code.text(at))?;
        let last = tokens[at..].iter().take_while(|token| !token.starts_line).last()?;
        Some(self.local_at(&tokens[parameter], Kind::Variable, last.line))
    }

    fn label(&self, context: &Context, at: usize) -> Option<Decl> {
        let code = context.code;
        let range = context.locals?.range.clone();
        let is_label = |other: usize| {
            code.text(other + 1) == ":" && matches!(code.text_before(other), ";" | "{" | "}")
        };
        if code.text_before(at) != "goto" && !is_label(at) {
            return None;
        }
        let label = &code.tokens
            [range.clone().find(|&other| is_label(other) && code.text(other) == code.text(at))?];
        Some(Decl::local(
            self.reader.id,
            label.text,
            Kind::Label,
            label.start(),
            (code.line(range.start), code.line(range.end)),
        ))
    }

    /// A template parameter is the first word of its name in the declaration's head.
    fn template_parameter(&mut self, of: &Decl, name: &str) -> Option<Decl> {
        let file = self.codebase.file(Some(of.file()).filter(|&file| file != LIBRARY_FILE)?);
        let text = self.codebase.text(file.id, of.first_line..=of.line);
        let (first_line, text) = self.or_fail(text);
        let tokens = tokenize(&text);
        let token = tokens
            .iter()
            .find(|token| token.line + first_line > of.first_line && token.text == name)?;
        Some(Decl::local(
            file.id,
            name,
            Kind::Typedef,
            Place::new(token.line + first_line - 1, token.column),
            (of.first_line, of.last_line),
        ))
    }
}
