//! The tokens around a name, and the declaration that it stands in.

use std::rc::Rc;

use concord_model::{Flags, Kind, Place, Role, Symbol};
use rustc_hash::FxHashMap;

use super::locals::{Locals, declaration_end};
use super::model::{Frame, Scope};
use super::resolver::Resolver;
use super::scopes::with_parameters;
use crate::cpp::analyse;
use crate::cpp::parse::{Code, Token};
use crate::resolve::{Decl, Symbols, Table};

/// One reading of some lines of a file: see [`analyse::reading`].
pub struct Excerpt<'a> {
    pub code: Code<'a>,
    symbols: Symbols,
    bodies: FxHashMap<Decl, Rc<Body<'a>>>,
}

/// What a function or an initialiser declares.
pub struct Body<'a> {
    pub locals: Locals<'a>,
    types: Option<Symbols>,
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

impl<'a> Excerpt<'a> {
    /// `symbols` are those of the whole file.
    pub fn new(tokens: Vec<Token<'a>>, symbols: &Symbols) -> Self {
        Self { code: Code::new(tokens), symbols: symbols.clone(), bodies: FxHashMap::default() }
    }

    /// The token that covers a line and column.
    pub fn token_at(&self, place: Place) -> Option<usize> {
        let at = self.code.tokens.partition_point(|token| token.start() <= place).checked_sub(1)?;
        let Token { line, column, text, .. } = self.code.tokens[at];
        (line == place.line && place.column < column + text.len() as u32).then_some(at)
    }

    /// The innermost declaration whose name comes before the token and whose end comes after.
    fn enclosing(&self, spanning: &[Decl], at: usize) -> Option<Decl> {
        let place = self.code.tokens[at].start();
        let is_around = |decl: &&Decl| {
            let name = self.token_at(decl.place());
            let end = || name.map_or(usize::MAX, |name| declaration_end(&self.code, name));
            decl.place() < place && (decl.last_line > place.line || at < end())
        };
        // Of several at one place, the last is taken.
        spanning.iter().filter(is_around).max_by_key(|decl| decl.place()).cloned()
    }

    /// Where the token at `at` stands.
    pub fn setting(&mut self, resolver: &mut Resolver, at: usize) -> Setting<'a> {
        let place = self.code.tokens[at].start();
        let is_around = |symbol: &Symbol| {
            let is_unnamed_enum = symbol.kind == Kind::Enum && symbol.name.is_empty();
            symbol.spans(place.line) && symbol.kind != Kind::Macro && !is_unnamed_enum
        };
        let mut spanning: Vec<Decl> = self.symbols.matching(is_around).collect();
        let enclosing = self.enclosing(&spanning, at);
        let with_body = enclosing.as_ref().filter(|decl| !holds_members(decl));
        let body = with_body.map(|decl| self.body(resolver, decl));
        let mut scope = match (&body, &enclosing) {
            (Some(body), _) => body.scope.clone(),
            (_, Some(decl)) => resolver.scope_within(decl),
            _ => Scope::global(self.symbols.file),
        };
        if let Some(types) = body.as_ref().and_then(|body| body.types.as_ref()) {
            spanning = types.matching(is_around).collect();
            if let Some(decl) = self.enclosing(&spanning, at) {
                scope = resolver.scope_within(&decl);
            }
        }
        // A template's parameters also serve what stands before its name.
        if let Some(ahead) =
            spanning.iter().filter(|decl| decl.place() > place).min_by_key(|decl| decl.place())
        {
            scope = with_parameters(scope, ahead);
        }
        let macros = self.symbols.named(self.code.text(at)).filter(|decl| decl.kind == Kind::Macro);
        spanning.extend(macros);
        spanning.retain(|decl| decl.place() == place && decl.role != Role::Lookup);
        Setting { scope, body, declared: spanning }
    }

    fn body(&mut self, resolver: &mut Resolver, decl: &Decl) -> Rc<Body<'a>> {
        if let Some(body) = self.bodies.get(decl) {
            return body.clone();
        }
        let code = &self.code;
        let start = code.tokens.partition_point(|token| token.start() < decl.place());
        let has_parameters = decl.kind.is_function() || decl.kind == Kind::Typedef;
        let end = declaration_end(code, start).min(code.tokens.len());
        let locals = Locals::read(code, start..end, has_parameters);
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
            for directive in types.matching(|symbol| symbol.flags.contains(Flags::DIRECTIVE)) {
                let opened = Frame::Namespace(resolver.opened_by(&directive, &scope));
                // It goes just outside the innermost namespace, which stays the scope's own.
                let mut frames = scope.frames.to_vec();
                let innermost =
                    frames.iter().rposition(|frame| matches!(frame, Frame::Namespace(_)));
                frames.insert(innermost.unwrap_or(0), opened);
                scope.frames = frames.into();
            }
            resolver.local_scopes.insert(decl.place(), scope.clone());
        }
        self.bodies.entry(decl.clone()).or_insert(Rc::new(Body { locals, types, scope })).clone()
    }
}
