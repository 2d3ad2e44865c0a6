//! From a place in a file to the declarations that its name means.

use concord_model::{Basis, Budget, Flags, Kind, Name, Place, Result};
use itertools::Itertools;

use super::context::Context;
use super::excerpt::{Excerpt, Excerpts, lines_around};
use super::guesses::Guesses;
use super::model::{Found, Member, Value, Want};
use super::namesakes::{MOST_COMPARED, shortlist};
use super::postfix::selector;
use super::resolver::{LIBRARY_FILE, Resolver};
use super::types::likeliest;
use crate::cpp::analyse;
use crate::cpp::parse::{
    Code, Token, for_each_token, is_class_key, looks_like_macro, tokenize_without_tables,
};
use crate::limits;
use crate::quota::Quota;
use crate::resolve::{
    Clues, Codebase, Decl, Error, Family, Fit, Meaning, NEARBY_TOKENS, SourceFile, nearest,
    records_named,
};

/// How many headers of the tree's own standard library are read for one name.
const LIBRARY_HEADERS: usize = 2;

/// The meaning of the name at each of `places`, which are in order.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<Meaning>, Error> {
    let (Some(first), Some(last)) = (places.first(), places.last()) else { return Ok(Vec::new()) };
    let symbols = codebase.symbols(file.id)?;
    let lines = lines_around(&symbols, first.line).0..=lines_around(&symbols, last.line).1;
    let (first_line, text) = codebase.text(file.id, lines)?;
    let quota = Quota::new(limits::cpp_cost(text.len()));
    let Ok(tokens) = tokenize_without_tables(&text, first_line - 1, places, &quota) else {
        // The file has no symbols for the same reason, and a note that says so.
        return Ok(places.iter().map(|_| Meaning::default()).collect());
    };

    let mut excerpts = Excerpts::new(tokens, symbols, places);
    let mut resolver = Resolver::new(codebase, file.id)?.until(budget);
    let mut meanings = Vec::new();
    for &place in places {
        meanings.push(match excerpts.holding(place) {
            Some((excerpt, at)) => resolver.answer(|resolver| resolver.meaning(excerpt, at))?,
            None => Meaning::default(),
        });
        budget.check()?;
    }
    Ok(meanings)
}

impl Resolver<'_> {
    fn meaning(&mut self, excerpt: &mut Excerpt, mut at: usize) -> Meaning {
        let code = &excerpt.code;
        // A destructor's name starts at its `~`.
        if code.text_before(at) == "~" && code.text(at + 1) == "(" && code.text(at + 2) == ")" {
            at -= 1;
        }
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
            self.reference(&context, code.skip(at, "~"), code.text(at) == "~")
        } else {
            self.declared_here(spelled)
        };
        // A macro's argument may name something, and also be pasted into new names.
        if !meaning.basis().is_certain() && !made.is_empty() {
            meaning = Meaning::resolved(made);
        } else if meaning.decls.first().is_none_or(|first| first.kind != Kind::Macro) {
            meaning.decls.extend(made);
        }
        meaning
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

    /// The meaning of a name where it is used.
    fn reference(&mut self, context: &Context, at: usize, is_destructor: bool) -> Meaning {
        let code = context.code;
        let name = code.text(at);
        if let Some(local) = self.macro_parameter(context, at).or_else(|| self.label(context, at)) {
            return Meaning::resolved(vec![local]);
        } else if name == "operator" {
            return self.operator_reference(context, at);
        }
        let call = call_after(code, at);
        let may_call = call.is_some() || code.tokens[at].in_directive;
        // A macro goes first if the name is spelled as one, and else after what is in sight.
        if looks_like_macro(name)
            && let macros @ [_, ..] = &self.macros(name, may_call)[..]
        {
            return Meaning::resolved(macros.into());
        }
        let (mut meaning, left) = self.looked_up(context, at, is_destructor);
        if !meaning.decls.first().is_some_and(|decl| self.sees(decl)) {
            if left.is_none()
                && let macros @ [_, ..] = &self.macros(name, may_call)[..]
            {
                return Meaning::resolved(macros.into());
            }
            meaning = self.out_of_sight(context, at, meaning, left.as_ref());
        }
        let end = code.after_term(at);
        meaning.is_construction = call.is_some()
            || code.text(end) == "{"
            || (code.is_identifier(end) && matches!(code.text(end + 1), "(" | "{"));
        meaning
    }

    /// What lookup finds for the name at `at`, and what the name is selected from.
    fn looked_up(
        &mut self,
        context: &Context,
        at: usize,
        is_destructor: bool,
    ) -> (Meaning, Option<Value>) {
        let (code, call) = (context.code, call_after(context.code, at));
        let is_type = code.text(code.after_term(at)) == "::"
            || code.is_identifier(at + 1)
            || is_class_key(code.text_before(at))
            || matches!(code.text_before(at), "typename" | "namespace" | "new");
        let want = if is_type { Want::Type } else { Want::Anything };
        let (mut found, mut left) = self.found_at(context, at, want);
        if is_type && matches!(found, Found::Nothing) {
            (found, left) = self.found_at(context, at, Want::Anything);
        }
        if let Some(open) = call.filter(|_| left.is_none()) {
            found = self.with_argument_lookup(context, found, at, open);
        }
        let only = |decl: Option<Decl>| Meaning::resolved(Vec::from_iter(decl));
        let meaning = match (found, call) {
            (Found::Local(index), _) => only(self.local(context, index)),
            (Found::Parameter(of, _), _) => only(self.template_parameter(&of, code.text(at))),
            (Found::Members(members), Some(open)) if members.len() > 1 => {
                let fitting = self.fitting(context, members, open);
                let meaning = self.chosen(fitting, is_destructor);
                // Of so many, some were left off the shortlist, and any may be meant.
                let is_narrowed = meaning.decls.len() <= MOST_COMPARED;
                let overloads = if is_narrowed { meaning.decls.clone() } else { Vec::new() };
                meaning.with_overloads(overloads)
            }
            (Found::Members(members), _) => self.chosen(members, is_destructor),
            (Found::Nothing | Found::Argument(_), _) => Meaning::default(),
        };
        (meaning, left)
    }

    /// For a name that nothing in sight declares: a record that fits, or what was `found`, or guesses.
    fn out_of_sight(
        &mut self,
        context: &Context,
        at: usize,
        found: Meaning,
        left: Option<&Value>,
    ) -> Meaning {
        /// How many records that agree only in name follow the guesses.
        const GUESSED_RECORDS: usize = 3;
        // The built-in model declares it, and the tree does not.
        if found.decls.is_empty() && found.basis().is_certain() {
            return found;
        }
        let is_member = matches!(context.code.text_before(at), "." | "->");
        let may_be_record = !is_member && self.guesses(context.code.text(at)).has_records;
        let records = if may_be_record { self.records(context, at) } else { Vec::new() };
        match records.first() {
            Some((fit, record)) if *fit != Fit::None => Meaning::resolved(vec![record.clone()]),
            _ if !found.decls.is_empty() => found,
            _ => {
                let mut guesses = self.guess(context, at, left);
                let records = records.into_iter().map(|(_, record)| record);
                guesses.decls.extend(records.take(GUESSED_RECORDS));
                guesses
            }
        }
    }

    /// The TableGen records that the name may mean, whose generated code need not be in the tree.
    fn records(&mut self, context: &Context, at: usize) -> Vec<(Fit, Decl)> {
        let code = context.code;
        let is_qualified = code.text_before(at) == "::";
        let scopes = if is_qualified {
            vec![code.text(at.wrapping_sub(2)).into()]
        } else {
            self.open_namespaces(context.scope)
        };
        let scopes = scopes.iter().map(Name::as_str).collect_vec();
        let records = records_named(self.codebase, self.reader, &scopes, code.text(at));
        let mut records = self.or_fail(records);
        // With no qualifier, a file's name is too little to go by, and the global scope takes only aliases.
        for (fit, record) in records.iter_mut().filter(|_| !is_qualified) {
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
        let (owner, name) = (path.last().map_or("", Name::as_str), &member.decl.name);
        let mut holders = self.or_fail(self.codebase.holders(self.reader.tree, owner, name));
        holders.retain(|holder| self.visible.files.contains(&holder.file));
        holders.sort_by_key(|holder| holder.role as u8);
        let is_it = |decl: &Decl| decl.written_path() == path && decl.kind != Kind::Using;
        let mut likeliest = holders.iter().take(LIBRARY_HEADERS);
        let found = likeliest.find_map(|holder| self.symbols(holder.file)?.named(name).find(is_it));
        Meaning::resolved(Vec::from_iter(found))
    }

    fn operator_reference(&mut self, context: &Context, at: usize) -> Meaning {
        let code = context.code;
        let name =
            code.operator_name(at..code.find(code.after(at + 1)..code.tokens.len(), &["(", ";"]));
        let found = match self.found_at(context, at, Want::Anything).1 {
            Some(left) => self.member_of(&left, &name, Want::Anything, context.scope),
            None => self.lookup(context.scope, &name, Want::Anything),
        };
        let Found::Members(members) = found else { return Meaning::default() };
        self.chosen(members, false)
    }

    fn guess(&mut self, context: &Context, at: usize, left: Option<&Value>) -> Meaning {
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
        let nearby = code.tokens[at.saturating_sub(NEARBY_TOKENS)..at].iter().rev();
        let (codebase, reader, visible) = (self.codebase, self.reader, self.visible.clone());
        let clues = Clues {
            is_member: matches!(selector, Some("." | "->")),
            qualifier: (selector == Some("::")).then(|| code.text(at.wrapping_sub(2))),
            arguments: call_after(code, at).map(|open| code.items_inside(open).count()),
            nearby: nearby.filter(|token| token.is_word()).map(|token| token.text).collect(),
            visible: Some(&visible.files),
            embedded: None,
        };
        let guesses = self.guesses(code.text(at)).get(codebase, reader, code.text(at), &clues);
        Meaning::new(self.or_fail(guesses), Basis::Name)
    }

    fn guesses(&mut self, name: &str) -> &mut Guesses {
        if !self.guesses.contains_key(name) {
            let guesses = self.or_fail(Guesses::new(self.codebase, name));
            self.guesses.insert(name.into(), guesses);
        }
        self.guesses.entry(name.into()).or_default()
    }

    /// The definitions of a macro in the nearest file in sight. One with parameters needs `may_call`.
    pub fn macros(&mut self, name: &str, may_call: bool) -> Vec<Decl> {
        let key = (Name::from(name), may_call);
        if let Some(known) = self.macros.get(&key) {
            return known.clone();
        }
        let macros = shortlist(self.all_macros(name, may_call));
        self.macros.entry(key).or_insert(macros).clone()
    }

    fn all_macros(&mut self, name: &str, may_call: bool) -> Vec<Decl> {
        let (codebase, reader) = (self.codebase, self.reader);
        let mut holders = self.or_fail(codebase.holders(reader.tree, "", name));
        holders.retain(|one| one.kind == Kind::Macro && self.visible.files.contains(&one.file));
        let nearest =
            nearest(codebase, reader.id, &holders.iter().map(|one| one.file).collect_vec());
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
        let code = context.code;
        Some(self.local_at(&code.tokens[local.at], Kind::Variable, code.line(local.end)))
    }

    /// The parameter of the `#define` in which the name stands.
    fn macro_parameter(&self, context: &Context, at: usize) -> Option<Decl> {
        let (code, tokens) = (context.code, &context.code.tokens);
        let before = if tokens[at].in_directive { &tokens[..at] } else { &[] };
        let hash = before.iter().rposition(Token::starts_directive)?;
        let has_list = code.text(hash + 1) == "define"
            && analyse::directives::opens_parameters(tokens.get(hash + 3..)?);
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
fn call_after(code: &Code, at: usize) -> Option<usize> {
    Some(code.after_term(at)).filter(|&open| code.text(open) == "(")
}
