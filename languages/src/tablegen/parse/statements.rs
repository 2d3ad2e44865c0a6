//! Parses statements and blocks of them.

use concord_model::LineIndex;

use super::parser::Parser;
use super::preprocessor::directive;
use super::tree::{Definition, Expr, Form, ItemKind, Statement, SyntaxError};
use crate::limits::TABLEGEN_NESTING;
use crate::tablegen::lexer::{Token, TokenKind};

/// The statements of a file, read as they are asked for. `lines` is of the text of `tokens`.
pub fn parse<'a>(tokens: &'a [Token<'a>], lines: &'a LineIndex) -> impl Iterator<Item = Statement> {
    let mut parser = Parser::new(tokens, lines);
    std::iter::from_fn(move || parser.kind().is_some().then(|| parser.statement()))
}

impl Parser<'_> {
    fn statement(&mut self) -> Statement {
        let start = self.place(self.at);
        let outer_error = self.error.take();
        // One that is too deep is still read, for its name. `block` ends the recursion.
        self.descend();
        let form = self.form();
        self.depth -= 1;
        let error = std::mem::replace(&mut self.error, outer_error);
        Statement { start, end: self.place(self.at - 1), form, error }
    }

    fn form(&mut self) -> Form {
        if self.kind() == Some(TokenKind::Directive) {
            return Form::Directive(directive(self.advance()));
        }
        match self.advance() {
            "include" => self.include(),
            "class" => Form::Class(self.class()),
            "multiclass" => Form::Multiclass(self.multiclass()),
            "def" => Form::Def(self.def()),
            "defm" => Form::Defm(self.def()),
            "defvar" => {
                let variable = self.item(ItemKind::Defvar);
                self.finish(";");
                Form::Defvar(variable)
            }
            "deftype" => {
                let name = self.ident();
                self.expect("=");
                let ty = self.ty();
                self.finish(";");
                Form::Deftype(name, ty)
            }
            "defset" => {
                let (ty, name) = (self.ty(), self.ident());
                self.finish("=");
                Form::Defset(name, ty, self.block())
            }
            "foreach" => self.foreach(),
            "if" => {
                let condition = self.value();
                self.finish("then");
                let then = self.block();
                let otherwise = if self.take("else") { self.block() } else { Vec::new() };
                Form::If(condition, then, otherwise)
            }
            "let" => {
                let items = self.list("in", Self::let_item);
                // A lone statement is worth evaluating even without its broken `let`.
                let stands_alone = self.error.is_some() && self.peek() != "{";
                Form::Let(items, if stands_alone { Vec::new() } else { self.block() })
            }
            "assert" | "dump" => Form::Check(self.list(";", Self::value)),
            ";" => Form::Empty,
            _ => self.stray(),
        }
    }

    /// After a token that starts no statement.
    fn stray(&mut self) -> Form {
        self.at -= 1;
        self.expected("a statement");
        let may_close_block = self.peek() == "}" && self.depth > 1;
        if !may_close_block {
            self.advance();
            self.skip_to(&["{"]);
        }
        Form::Empty
    }

    fn include(&mut self) -> Form {
        if !self.peek().starts_with('"') {
            self.expected("a file's name");
            return Form::Empty;
        }
        Form::Include(self.advance().trim_matches('"').into())
    }

    fn multiclass(&mut self) -> Box<Definition> {
        let mut multiclass = self.class_header();
        if self.peek() == "{" {
            multiclass.statements = self.block();
            multiclass.last_line = self.place(self.at - 1).line;
        } else {
            self.take(";");
        }
        multiclass
    }

    fn foreach(&mut self) -> Form {
        let iterator = self.ident();
        self.expect("=");
        let values =
            if self.take("{") { self.ranges("}") } else { Expr::Ranges(vec![self.range_piece()]) };
        self.finish("in");
        Form::Foreach(iterator, values, self.block())
    }

    /// Statements in braces, or a single one. If they would nest too deeply, they are left to the
    /// block around, which takes their braces for stray ones.
    fn block(&mut self) -> Vec<Statement> {
        if self.depth > TABLEGEN_NESTING {
            return Vec::new();
        } else if !self.take("{") {
            return vec![self.statement()];
        }
        let mut statements = Vec::new();
        let mut open_braces = 1;
        while open_braces > 0 && self.kind().is_some() {
            if self.take("}") {
                open_braces -= 1;
            } else {
                open_braces += usize::from(self.peek() == "{");
                statements.push(self.statement());
            }
        }
        if open_braces > 0 {
            // The mistake is a statement of its own, so that those before it still count.
            let end = self.place(self.at);
            let error = SyntaxError { line: end.line, cause: "a block is never closed".into() };
            statements.push(Statement {
                start: end,
                end,
                form: Form::Empty,
                error: Some(error.into()),
            });
        }
        statements
    }
}
