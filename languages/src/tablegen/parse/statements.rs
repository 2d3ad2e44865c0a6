//! Parses statements. One that is broken is kept as such, and the next is read.

use concord_model::{LineIndex, Place};

use super::tree::{
    Class, Def, Expr, Form, Ident, Item, ItemRole, Multiclass, Reference, Statement, id,
};
use crate::limits;
use crate::tablegen::lexer::{Token, TokenKind, tokenize};

pub type Parsed<T> = Result<T, String>;

pub fn parse(text: &str) -> Vec<Statement> {
    let tokens = without_inner_directives(tokenize(text));
    let mut parser = Parser { tokens: &tokens, lines: LineIndex::new(text), at: 0, depth: 0 };
    let mut statements = Vec::new();
    while parser.at < tokens.len() {
        statements.extend(parser.statement());
    }
    statements
}

fn directive<'a>(token: &Token<'a>) -> (&'a str, &'a str) {
    let mut words = token.text[1..].split_whitespace();
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// A conditional within a statement cannot wait for evaluation, so it is decided here, by the
/// macros that its own file defines.
fn without_inner_directives(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut defined = Vec::new();
    // For each open conditional: `None` if it stands between statements, else whether it is on.
    let mut open: Vec<Option<bool>> = Vec::new();
    let (mut is_between, mut is_off) = (true, false);
    tokens.retain(|token| {
        if token.kind != TokenKind::Directive {
            is_between = if is_off {
                is_between
            } else {
                matches!(token.text, ";" | "{" | "}") || token.text.ends_with(".td\"")
            };
            return !is_off;
        }
        let is_kept = match directive(token) {
            ("define", name) => (defined.push(name), is_between).1,
            ("else", _) => {
                open.last_mut().and_then(Option::as_mut).map(|is_on| *is_on = !*is_on).is_none()
            }
            ("endif", _) => open.pop().flatten().is_none(),
            (test, name) => open
                .push_mut((!is_between).then(|| defined.contains(&name) == (test == "ifdef")))
                .is_none(),
        };
        is_off = open.contains(&Some(false));
        is_kept && !is_off
    });
    tokens
}

pub struct Parser<'a> {
    pub tokens: &'a [Token<'a>],
    lines: LineIndex,
    pub at: usize,
    pub depth: usize,
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> &'a str {
        self.tokens.get(self.at + distance).map_or("", |token| token.text)
    }

    pub fn kind(&self) -> Option<TokenKind> {
        self.tokens.get(self.at).map(|token| token.kind)
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        let found =
            self.peek().lines().next().map_or("the end".into(), |text| format!("`{text:.40}`"));
        Err(format!("expected {wanted}, and found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn ident(&mut self) -> Parsed<Ident> {
        if self.kind() != Some(TokenKind::Word) {
            return self.expected("a name");
        }
        self.at += 1;
        let text = self.tokens[self.at - 1].text;
        Ok(Ident { id: id(text), text: text.into() })
    }

    /// Counts one more level, until the caller puts `depth` back.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::TABLEGEN_NESTING {
            Err(format!("it nests more than {} deep", limits::TABLEGEN_NESTING))
        } else {
            Ok(())
        }
    }

    /// Items with commas between, up to and past `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && self.peek() != close {
                return self.expected(&format!("`,` or `{close}`"));
            }
        }
        Ok(items)
    }

    fn place(&self) -> Place {
        self.tokens
            .get(self.at)
            .or(self.tokens.last())
            .map_or(Place::new(1, 1), |token| self.lines.place(token.offset))
    }

    fn starts_statement(&self) -> bool {
        matches!(
            self.peek(),
            "def" | "defm" | "defset" | "class" | "multiclass" | "foreach" | "include"
        )
    }

    fn statement(&mut self) -> Option<Statement> {
        let (start, depth, line) = (self.at, self.depth, self.place().line);
        let form = self.descend().and_then(|()| self.form());
        self.depth = depth;
        form.map(|form| Some(Statement { line, form: form? })).unwrap_or_else(|cause| {
            let line = self.place().line;
            self.pass_broken(start);
            Some(Statement { line, form: Form::Broken(cause) })
        })
    }

    /// Goes to the end of the statement that starts at `start`, or to the next that is plainly new.
    fn pass_broken(&mut self, start: usize) {
        let has_statements = !matches!(
            self.tokens.get(start).map(|token| token.text),
            Some("def" | "defm" | "class" | "defvar")
        );
        let mut braces = 0;
        self.at = start + 1;
        while self.at < self.tokens.len()
            && !(self.starts_statement() && (braces == 0 || !has_statements))
        {
            match self.peek() {
                "{" => braces += 1,
                "}" if braces == 0 => return,
                "}" => braces -= 1,
                ";" if braces == 0 => return self.at += 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        if !self.take("{") {
            return Ok(self.statement().into_iter().collect());
        }
        let mut statements = Vec::new();
        while !self.take("}") {
            if self.at >= self.tokens.len() {
                let form = Form::Broken("a block is never closed".into());
                statements.push(Statement { line: self.place().line, form });
                break;
            }
            statements.extend(self.statement());
        }
        Ok(statements)
    }

    /// `None` for a statement that names nothing.
    fn form(&mut self) -> Parsed<Option<Form>> {
        let Some(token) = self.tokens.get(self.at) else { return self.expected("a statement") };
        self.at += 1;
        Ok(Some(match token.text {
            _ if token.kind == TokenKind::Directive => {
                Form::Directive(directive(token).0.into(), directive(token).1.into())
            }
            "include" => match self.value()? {
                Expr::Str(target) => Form::Include(target),
                _ => return self.expected("a file's name"),
            },
            "class" => {
                let (name, parameters, parents) =
                    (self.ident()?, self.parameters()?, self.parents()?);
                Form::Class(Box::new(Class { name, parameters, parents, body: self.body()? }))
            }
            "multiclass" => {
                let (name, parameters, parents) =
                    (self.ident()?, self.parameters()?, self.parents()?);
                let body = if self.take(";") { Vec::new() } else { self.block()? };
                Form::Multiclass(Box::new(Multiclass { name, parameters, parents, body }))
            }
            "def" => Form::Def(self.def()?),
            "defm" => Form::Defm(self.def()?),
            "defvar" => {
                let item = self.item(ItemRole::Defvar)?;
                self.expect(";")?;
                Form::Defvar(item.name, item.value)
            }
            "defset" => {
                let name = self.ty().and_then(|_| self.ident())?;
                self.expect("=")?;
                Form::Defset(name, self.block()?)
            }
            "foreach" => {
                let name = self.ident()?;
                self.expect("=")?;
                let values = if self.take("{") {
                    self.ranges("}")?
                } else {
                    Expr::Ranges(vec![self.range()?])
                };
                self.expect("in")?;
                Form::Foreach(name, values, self.block()?)
            }
            "if" => {
                let condition = self.value()?;
                self.expect("then")?;
                Form::If(
                    condition,
                    self.block()?,
                    if self.take("else") { self.block()? } else { Vec::new() },
                )
            }
            "let" => {
                Form::Let(self.list("in", |parser| parser.item(ItemRole::Let))?, self.block()?)
            }
            "assert" | "dump" | "deftype" => return Ok((self.pass_statement(), None).1),
            ";" => return Ok(None),
            _ => {
                self.at -= 1;
                return self.expected("a statement");
            }
        }))
    }

    fn pass_statement(&mut self) {
        let rest = &self.tokens[self.at..];
        self.at +=
            rest.iter().position(|token| token.text == ";").map_or(rest.len(), |end| end + 1);
    }

    fn def(&mut self) -> Parsed<Box<Def>> {
        let Place { line, column } = self.place();
        let place = Place::new(line, column + u32::from(self.kind() == Some(TokenKind::String)));
        let name = if matches!(self.peek(), ":" | ";" | "{") { None } else { Some(self.name()?) };
        Ok(Box::new(Def { name, place, parents: self.parents()?, body: self.body()? }))
    }

    fn parameters(&mut self) -> Parsed<Vec<Item>> {
        if self.take("<") { self.list(">", Self::declaration) } else { Ok(Vec::new()) }
    }

    fn parents(&mut self) -> Parsed<Vec<Reference>> {
        let mut parents = Vec::new();
        while self.take(if parents.is_empty() { ":" } else { "," }) {
            parents.push(self.reference()?);
        }
        Ok(parents)
    }

    fn body(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        if self.take(";") {
            return Ok(items);
        }
        self.expect("{")?;
        while !self.take("}") {
            if self.kind() == Some(TokenKind::Directive) {
                self.at += 1;
            } else if self.take("assert") || self.take("dump") {
                self.pass_statement();
            } else {
                let role = [("let", ItemRole::Let), ("defvar", ItemRole::Defvar)]
                    .into_iter()
                    .find(|(word, _)| self.take(word));
                items.push(if let Some((_, role)) = role {
                    self.item(role)
                } else {
                    self.declaration()
                }?);
                self.expect(";")?;
            }
        }
        Ok(items)
    }

    fn declaration(&mut self) -> Parsed<Item> {
        self.take("field");
        let (_, width) = self.ty()?;
        self.item(ItemRole::Declare(width))
    }

    fn item(&mut self, mut role: ItemRole) -> Parsed<Item> {
        let name = self.ident()?;
        if let Some((_, close)) = [("{", "}"), ("<", ">")]
            .into_iter()
            .find(|(open, _)| role == ItemRole::Let && self.take(open))
        {
            role = (self.ranges(close)?, ItemRole::LetBits).1;
        }
        Ok(Item { name, role, value: if self.take("=") { self.value()? } else { Expr::Unset } })
    }

    /// A type's first word, and its width if it is `bits<n>`.
    pub fn ty(&mut self) -> Parsed<(Ident, Option<u8>)> {
        let name = self.ident()?;
        let width = if name.text == "bits" { self.ahead(1).parse().ok() } else { None };
        let mut angles = 0;
        while angles > 0 || (self.peek() == "<" && matches!(&name.text[..], "bits" | "list")) {
            match self.peek() {
                "" | ";" => return self.expected("`>`"),
                text => angles += i32::from(text == "<") - i32::from(text == ">"),
            }
            self.at += 1;
        }
        Ok((name, width))
    }
}
