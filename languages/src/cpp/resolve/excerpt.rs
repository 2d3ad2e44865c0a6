//! The tokens around a name, and the declaration that it stands in.

use std::rc::Rc;

use concord_model::{FileId, Kind, Place, Role, Symbol};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::locals::{Locals, declaration_end};
use super::model::{Frame, Scope};
use super::resolver::Resolver;
use super::scopes::with_parameters;
use crate::cpp::analyse::{self, READINGS};
use crate::cpp::parse::{Code, Token};
use crate::resolve::{Decl, Symbols, Table};

/// The readings of some lines of a file, each made when a place first needs it.
pub struct Excerpts<'a> {
    tokens: Vec<Token<'a>>,
    spans: Rc<Spans>,
    /// The last has all the tokens as they stand, for what is in a directive or under `#if 0`.
    readings: [Option<Excerpt<'a>>; READINGS + 1],
}

/// One reading: see [`analyse::reading`].
pub struct Excerpt<'a> {
    pub code: Code<'a>,
    spans: Rc<Spans>,
    bodies: FxHashMap<Decl, Rc<Body<'a>>>,
}

/// The symbols of a table that span each of the lines in question.
struct Spans {
    file: FileId,
    lines: Rc<[u32]>,
    /// In the order of their names.
    by_line: FxHashMap<u32, Vec<Decl>>,
}

/// What a function or an initialiser declares.
pub struct Body<'a> {
    pub locals: Locals<'a>,
    types: Option<Spans>,
    scope: Scope,
}

/// Where a token stands.
pub struct Setting<'a> {
    pub scope: Scope,
    pub body: Option<Rc<Body<'a>>>,
    /// What is declared at the token itself, under its own name or one that a macro makes of it.
    pub declared: Vec<Decl>,
}

fn holds_members(symbol: &Symbol) -> bool {
    symbol.kind.is_class() || matches!(symbol.kind, Kind::Namespace | Kind::Enum)
}

/// The lines that are needed to resolve a name on `line`.
pub fn lines_around(symbols: &Symbols, line: u32) -> (u32, u32) {
    /// A statement outside any declaration is taken to be no longer than this.
    const MARGIN: u32 = 20;
    let spanning =
        symbols.table.symbols.iter().filter(|symbol| symbol.spans(line) && !holds_members(symbol));
    spanning.fold(
        (line.saturating_sub(MARGIN), line.saturating_add(MARGIN)),
        |(first, last), symbol| (first.min(symbol.first_line), last.max(symbol.last_line)),
    )
}

/// The token that covers `place`.
fn token_at(tokens: &[Token], place: Place) -> Option<usize> {
    let at = tokens.partition_point(|token| token.start() <= place).checked_sub(1)?;
    let Token { line, column, text, .. } = tokens[at];
    (line == place.line && place.column < column + text.len() as u32).then_some(at)
}

impl Spans {
    fn new(symbols: &Symbols, lines: Rc<[u32]>) -> Self {
        let mut by_line: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, symbol) in (0..).zip(&symbols.table.symbols) {
            let later = &lines[lines.partition_point(|&line| line < symbol.first_line)..];
            for &line in later.iter().take_while(|&&line| line <= symbol.last_line) {
                by_line.entry(line).or_default().push(symbols.get(index));
            }
        }
        by_line.values_mut().for_each(|decls| decls.sort_by_key(|decl| decl.place()));
        Self { file: symbols.file, lines, by_line }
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
    /// `symbols` are those of the whole file, and `places` are in order.
    pub fn new(tokens: Vec<Token<'a>>, symbols: Symbols, places: &[Place]) -> Self {
        let lines = places.iter().map(|place| place.line).dedup().collect();
        Self { tokens, spans: Rc::new(Spans::new(&symbols, lines)), readings: Default::default() }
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
                Excerpt { code, spans: self.spans.clone(), bodies: FxHashMap::default() }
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
        let (place, spans) = (self.code.tokens[at].start(), self.spans.clone());
        let [before, here, mut after] = spans.around(place);
        let mut declared = here.to_vec();
        let enclosing = self.enclosing(before, at);
        let with_body = enclosing.as_ref().filter(|decl| !holds_members(decl));
        let body = with_body.map(|decl| self.body(resolver, decl));
        let mut scope = match (&body, &enclosing) {
            (Some(body), _) => body.scope.clone(),
            (_, Some(decl)) => resolver.scope_within(decl),
            _ => Scope::global(self.spans.file),
        };
        if let Some(types) = body.as_ref().and_then(|body| body.types.as_ref()) {
            let [before, here, later] = types.around(place);
            after = later;
            declared.retain(|decl| decl.kind == Kind::Macro);
            declared.extend_from_slice(here);
            if let Some(decl) = self.enclosing(before, at) {
                scope = resolver.scope_within(&decl);
            }
        }
        // A template's parameters also serve what stands before its name.
        if let Some(ahead) = after.iter().find(may_be_scope) {
            scope = with_parameters(scope, ahead);
        }
        declared.retain(|decl| decl.role != Role::Lookup);
        Setting { scope, body, declared }
    }

    fn body(&mut self, resolver: &mut Resolver, decl: &Decl) -> Rc<Body<'a>> {
        if let Some(body) = self.bodies.get(decl) {
            return body.clone();
        }
        let code = &self.code;
        let start = code.tokens.partition_point(|token| token.start() < decl.place());
        let has_parameters = decl.kind.is_function() || decl.kind == Kind::Typedef;
        let end = declaration_end(code, start).min(code.tokens.len());
        let locals = Locals::read(code, start..end, has_parameters, &resolver.budget);
        let mut scope = resolver.scope_within(decl);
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
        self.bodies.entry(decl.clone()).or_insert(Rc::new(Body { locals, types, scope })).clone()
    }
}
