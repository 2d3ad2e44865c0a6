//! The tokens around a name, and the declaration that it stands in.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use bumpalo::Bump;
use concord_model::{Flags, Kind, Place, Role, Symbol};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::locals::{Locals, declaration_end};
use super::resolver::Resolver;
use super::scope::{Frame, Scope};
use super::scopes::with_parameters;
use crate::cpp::analyse::{self, READINGS};
use crate::cpp::parse::{Code, Token};
use crate::resolve::{Decl, Symbols, Table};

/// The readings of some lines of a file, each made when a place first needs it.
pub struct Excerpts<'a> {
    tokens: Vec<Token<'a>>,
    spans: &'a Spans,
    arena: &'a Bump,
    /// The last has all the tokens as they stand, for what is in a directive or under `#if 0`.
    readings: [Option<Excerpt<'a>>; READINGS + 1],
}

/// One reading: see [`analyse::reading`].
pub struct Excerpt<'a> {
    pub code: Code<'a>,
    spans: &'a Spans,
    /// Holds what macros expand to.
    arena: &'a Bump,
    bodies: FxHashMap<Decl, Rc<Body<'a>>>,
    /// The line of each `#endif`, in order.
    endifs: Rc<[u32]>,
}

/// The symbols of a table that span each of the lines in question.
pub struct Spans {
    symbols: Symbols,
    lines: Rc<[u32]>,
    /// In the order of their names.
    by_line: FxHashMap<u32, Vec<Decl>>,
}

/// What a function or an initialiser declares.
pub struct Body<'a> {
    pub locals: Locals<'a>,
    types: Option<Spans>,
    scope: Scope,
    /// Its head is the use of a macro.
    pub is_headed: bool,
    expansion: OnceCell<Option<Expansion<'a>>>,
}

/// A body with its macros expanded.
pub struct Expansion<'a> {
    pub code: Code<'a>,
    pub locals: Locals<'a>,
    /// The words and signs that come from each place. A macro's own stand at its name.
    pub by_place: FxHashMap<Place, Vec<usize>>,
}

/// Where a token stands.
pub struct Setting<'a> {
    pub scope: Scope,
    pub body: Option<Rc<Body<'a>>>,
    /// What is declared at the token itself, under its own name or one that a macro makes of it.
    pub declared: Vec<Decl>,
    /// It is between a class's name and its `{`.
    pub is_in_class_head: bool,
}

impl<'a> Setting<'a> {
    /// For evaluating the `code` that it is in.
    pub fn context<'c>(&'c self, code: &'c Code<'a>) -> Context<'c> {
        Context { code, scope: &self.scope, locals: self.body.as_ref().map(|body| &body.locals) }
    }
}

fn holds_members(symbol: &Symbol) -> bool {
    symbol.kind.is_class() || matches!(symbol.kind, Kind::Namespace | Kind::Enum)
}

/// The token that covers `place`.
fn token_at(tokens: &[Token], place: Place) -> Option<usize> {
    let at = tokens.partition_point(|token| token.start() <= place).checked_sub(1)?;
    let Token { line, column, text, .. } = tokens[at];
    (line == place.line && place.column < column + text.len() as u32).then_some(at)
}

impl Spans {
    /// `lines` are in order.
    pub fn new(symbols: &Symbols, lines: Rc<[u32]>) -> Self {
        let mut by_line: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, symbol) in (0..).zip(&symbols.table.symbols) {
            let later = &lines[lines.partition_point(|&line| line < symbol.first_line)..];
            for &line in later.iter().take_while(|&&line| line <= symbol.last_line) {
                by_line.entry(line).or_default().push(symbols.get(index));
            }
        }
        by_line.values_mut().for_each(|decls| decls.sort_by_key(|decl| decl.place()));
        Self { symbols: symbols.clone(), lines, by_line }
    }

    /// The runs of lines that are needed to resolve the names on its lines, in order. Each starts
    /// with a declaration or with the file, and so outside any comment.
    pub fn stretches(&self) -> Vec<RangeInclusive<u32>> {
        /// A statement outside any declaration is taken to be no longer than this.
        const MARGIN: u32 = 20;
        let starts = OnceCell::new();
        let around = |&line: &u32| {
            let spanning = self.by_line.get(&line).into_iter().flatten();
            let spanning = spanning.filter(|decl| !holds_members(decl) && decl.kind != Kind::Macro);
            let extents = spanning.map(|decl| (decl.first_line, decl.last_line));
            extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_else(|| {
                let all =
                    self.symbols.table.symbols.iter().filter(|symbol| symbol.kind != Kind::Macro);
                let starts: &Vec<u32> =
                    starts.get_or_init(|| all.map(|symbol| symbol.first_line).sorted().collect());
                let earlier = &starts[..starts.partition_point(|&start| start <= line)];
                (earlier.last().copied().unwrap_or(0).max(1), line.saturating_add(MARGIN))
            })
        };
        let sorted = self.lines.iter().map(around).sorted();
        let merged =
            sorted.coalesce(|a, b| if b.0 <= a.1 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) });
        merged.map(|(first, last)| first..=last).collect()
    }

    /// Those that span the line of `place`: with their names before it, at it, and after it.
    fn around(&self, place: Place) -> [&[Decl]; 3] {
        let all = self.by_line.get(&place.line).map_or(&[][..], Vec::as_slice);
        let (before, rest) = all.split_at(all.partition_point(|decl| decl.place() < place));
        let (here, after) = rest.split_at(rest.partition_point(|decl| decl.place() == place));
        [before, here, after]
    }
}

/// Macros and unnamed enums are no scopes.
fn may_be_scope(decl: &&Decl) -> bool {
    decl.kind != Kind::Macro && (decl.kind != Kind::Enum || !decl.name.is_empty())
}

impl<'a> Excerpts<'a> {
    /// `spans` cover the lines of all the places that will be asked for.
    pub fn new(tokens: Vec<Token<'a>>, spans: &'a Spans, arena: &'a Bump) -> Self {
        Self { tokens, spans, arena, readings: Default::default() }
    }

    /// The first reading that has a token at `place`, and that token.
    pub fn holding(&mut self, place: Place) -> Option<(&mut Excerpt<'a>, usize)> {
        let in_directive = self.tokens[token_at(&self.tokens, place)?].in_directive;
        let readings = self.readings.iter_mut().enumerate();
        readings.skip(if in_directive { READINGS } else { 0 }).find_map(|(choice, excerpt)| {
            let excerpt = excerpt.get_or_insert_with(|| {
                let code = Code::new(match choice {
                    READINGS => self.tokens.clone(),
                    _ => analyse::reading(&self.tokens, choice).0,
                });
                let endifs =
                    self.tokens.iter().filter(|token| token.in_directive && token.text == "endif");
                let endifs = endifs.map(|token| token.line).collect();
                Excerpt {
                    code,
                    spans: self.spans,
                    arena: self.arena,
                    bodies: FxHashMap::default(),
                    endifs,
                }
            });
            token_at(&excerpt.code.tokens, place).map(|at| (excerpt, at))
        })
    }
}

impl<'a> Excerpt<'a> {
    /// The innermost of the declarations named `before` the token that ends after it.
    fn enclosing(&self, before: &[Decl], at: usize) -> Option<Decl> {
        let ends_after = |decl: &&Decl| {
            let name = || token_at(&self.code.tokens, decl.place());
            decl.last_line > self.code.line(at)
                || name().is_none_or(|name| at < declaration_end(&self.code, name))
        };
        before.iter().rev().filter(may_be_scope).find(ends_after).cloned()
    }

    /// Where the token at `at` stands.
    pub fn setting(&mut self, resolver: &mut Resolver, at: usize) -> Setting<'a> {
        let place = self.code.tokens[at].start();
        let [before, here, mut after] = self.spans.around(place);
        let mut declared = here.to_vec();
        // A variable's initialiser belongs to the token of its name.
        let variable = here.iter().find(|decl| matches!(decl.kind, Kind::Variable | Kind::Field));
        let mut enclosing = variable.cloned().or_else(|| self.enclosing(before, at));
        let with_body = enclosing.as_ref().filter(|decl| !holds_members(decl));
        let body = with_body.map(|decl| self.body(resolver, decl));
        let mut scope = match (&body, &enclosing) {
            (Some(body), _) => body.scope.clone(),
            (_, Some(decl)) => resolver.scope_within(decl),
            _ => Scope::global(self.spans.symbols.file),
        };
        if let Some(types) = body.as_ref().and_then(|body| body.types.as_ref()) {
            let [before, here, later] = types.around(place);
            after = later;
            declared.retain(|decl| decl.kind == Kind::Macro || Some(decl) == variable);
            declared.extend_from_slice(here);
            if let Some(decl) = self.enclosing(before, at) {
                scope = resolver.scope_within(&decl);
                enclosing = Some(decl);
            }
        }
        // A template's parameters also serve what stands before its name.
        if let Some(ahead) = after.iter().find(may_be_scope) {
            scope = with_parameters(scope, ahead);
        }
        declared.retain(|decl| decl.role != Role::Lookup);
        let name = enclosing
            .filter(holds_members_itself)
            .and_then(|class| token_at(&self.code.tokens, class.place()));
        let is_in_class_head = name.is_some_and(|name| self.code.find(name..at, &["{", ";"]) == at);
        Setting { scope, body, declared, is_in_class_head }
    }

    fn body(&mut self, resolver: &mut Resolver, decl: &Decl) -> Rc<Body<'a>> {
        if let Some(body) = self.bodies.get(decl) {
            return body.clone();
        }
        let code = &self.code;
        let name = code.tokens.partition_point(|token| token.start() < decl.place());
        // A function that a macro makes is named by one of the macro's arguments.
        let call = code.enclosing(name).filter(|&open| {
            decl.kind.is_function()
                && code.text(code.after(open)) == "{"
                && code.text(open) == "("
                && code.is_identifier(open.wrapping_sub(1))
        });
        let start = call.map_or(name, |open| open - 1);
        let is_headed =
            call.is_some() || (decl.role == Role::Lookup && decl.flags.contains(Flags::HAS_CODE));
        let end = declaration_end(code, start).min(code.tokens.len());
        let mut locals = Locals::read(code, start..end, decl, &resolver.budget);
        locals.endifs = self.endifs.clone();
        let mut scope = resolver.scope_within(decl);
        // `TEST_F(Fixture, Name) { ... }` is the body of a class that derives from its first argument.
        if is_headed && code.text(start + 3) == "," {
            let fixture = resolver.evaluate_name(code.text(start + 2), &scope).ty().object_class();
            scope = fixture.map_or(scope.clone(), |class| scope.with(Frame::Class(class)));
        }
        let statements = locals.type_statements.iter().cloned();
        let statements = statements.filter_map(|range| code.tokens.get(range));
        let tokens: Vec<Token> = statements.flatten().copied().collect();
        let types = (!tokens.is_empty()).then(|| Symbols {
            file: decl.file(),
            table: Table::new(analyse::analyse_tokens(&tokens), Some(decl.place())),
        });
        if let Some(types) = &types {
            scope = scope.with(Frame::Local(types.clone()));
            resolver.local_scopes.insert(decl.place(), scope.clone());
            scope = resolver.with_local_directives(decl, types, scope);
            resolver.local_scopes.insert(decl.place(), scope.clone());
        }
        let types = types.map(|types| Spans::new(&types, self.spans.lines.clone()));
        let body = Body { locals, types, scope, is_headed, expansion: OnceCell::new() };
        self.bodies.entry(decl.clone()).or_insert(Rc::new(body)).clone()
    }

    /// `body` with its macros expanded, if it has any.
    pub fn expansion<'b>(
        &self,
        resolver: &mut Resolver,
        body: &'b Body<'a>,
    ) -> Option<&'b Expansion<'a>> {
        let expand = || {
            let tokens = self.code.tokens.get(body.locals.range.clone())?;
            let steps = std::mem::take(&mut resolver.steps);
            let expanded = resolver.expand(tokens, &body.scope, self.arena);
            resolver.steps = steps;
            let code = Code::new(expanded?);
            // A macro that heads a function may declare other things first.
            let is_headed = body.is_headed && code.text_before(code.tokens.len()) == "}";
            let brace = code.partner(code.tokens.len().saturating_sub(1));
            let start =
                code.earlier(brace).find(|&at| is_headed && matches!(code.text(at), ";" | "}"));
            let range = start.map_or(0, |at| at + 1)..code.tokens.len();
            let mut locals = Locals::read(&code, range, &body.locals.owner, &resolver.budget);
            locals.endifs = self.endifs.clone();
            let mut by_place: FxHashMap<_, Vec<_>> = FxHashMap::default();
            code.all().for_each(|at| by_place.entry(code.tokens[at].start()).or_default().push(at));
            Some(Expansion { code, locals, by_place })
        };
        body.expansion.get_or_init(expand).as_ref()
    }
}

fn holds_members_itself(decl: &Decl) -> bool {
    holds_members(decl) && decl.kind != Kind::Namespace
}
