//! Parses classes and records: their names, template arguments, parents and bodies.

use concord_model::Name;

use super::parser::Parser;
use super::tree::{ClassRef, Definition, Expr, Ident, Item, ItemKind};
use crate::tablegen::lexer::TokenKind;

impl Parser<'_> {
    /// A class, after its keyword.
    pub fn class(&mut self) -> Box<Definition> {
        let mut class = self.class_header();
        self.body(&mut class);
        class
    }

    /// A class or a multiclass, from its name up to its body.
    pub fn class_header(&mut self) -> Box<Definition> {
        let name = self.ident();
        let arguments = if self.take("<") { self.list(">", Self::declaration) } else { Vec::new() };
        self.header(name, None, arguments)
    }

    /// A `def` or a `defm`, after its keyword.
    pub fn def(&mut self) -> Box<Definition> {
        let name = self.written_name();
        let is_anonymous = matches!(self.peek(), ":" | ";" | "{");
        let name_value = if is_anonymous { None } else { Some(self.name_value()) };
        let mut def = self.header(name, name_value, Vec::new());
        self.body(&mut def);
        def
    }

    /// The text of the name that comes next, up to any `<`. It passes no tokens.
    fn written_name(&mut self) -> Ident {
        let start = self.at;
        let mut place = self.place(start);
        place.column += u32::from(self.kind() == Some(TokenKind::String));
        let mut text = Name::default();
        while !self.at_boundary() && !matches!(self.peek(), ":" | "<" | "{" | "}") {
            text.push_str(self.advance());
        }
        let is_one_token = self.at == start + 1;
        self.at = start;
        Ident::new(if is_one_token { text.trim_matches('"') } else { &text }, place)
    }

    /// Reads the parents, and joins them to what came before.
    fn header(
        &mut self,
        name: Ident,
        value: Option<Expr>,
        arguments: Vec<Item>,
    ) -> Box<Definition> {
        Box::new(Definition {
            name,
            name_value: value,
            template_arguments: arguments,
            parents: self.parents(),
            body: Vec::new(),
            checks: Vec::new(),
            statements: Vec::new(),
            last_line: self.place(self.at - 1).line,
        })
    }

    fn parents(&mut self) -> Vec<ClassRef> {
        let mut parents = Vec::new();
        while !matches!(self.peek(), "{" | ";") {
            if !self.take(if parents.is_empty() { ":" } else { "," }) {
                self.expected("`{`");
                self.skip_to(&[":", ",", "{"]);
                if !self.take(":") && !self.take(",") {
                    break;
                }
            }
            parents.push(self.class_ref());
        }
        parents
    }

    fn body(&mut self, record: &mut Definition) {
        if self.take(";") || !self.take("{") {
            return;
        }
        while !self.take("}") {
            if self.kind() == Some(TokenKind::Directive) {
                self.advance();
                continue;
            } else if self.take("assert") || self.take("dump") {
                record.checks.extend(self.list(";", Self::value));
                continue;
            } else if self.take("let") {
                record.body.push(self.let_item());
            } else if self.take("defvar") {
                record.body.push(self.item(ItemKind::Defvar));
            } else if self.take("include") || self.peek() == ";" || !self.at_boundary() {
                record.body.push(self.declaration());
            } else {
                // A statement comes next, so the body was never closed.
                self.expected("a name");
                break;
            }
            self.finish(";");
        }
        record.last_line = self.place(self.at - 1).line;
    }

    /// A field or a template argument.
    fn declaration(&mut self) -> Item {
        self.take("field");
        let ty = self.ty();
        self.item(ItemKind::Declaration(Box::new(ty)))
    }

    /// What one `let` sets: `Size = 4`, `append Uses = [R0]` or `Inst{3-0} = 1`.
    pub fn let_item(&mut self) -> Item {
        let mut name = self.ident();
        // `append` and `prepend` are not reserved, so a field may have either name.
        let is_mode = self.kind() == Some(TokenKind::Word);
        let kind = if is_mode && name.text == "append" {
            name = self.ident();
            ItemKind::LetAppend
        } else if is_mode && name.text == "prepend" {
            name = self.ident();
            ItemKind::LetPrepend
        } else if self.take("{") {
            ItemKind::LetBits(Box::new(self.ranges("}")))
        } else if self.take("<") {
            ItemKind::LetBits(Box::new(self.ranges(">")))
        } else {
            ItemKind::Let
        };
        self.initialised(name, kind)
    }

    /// A name, and its value if it has one.
    pub fn item(&mut self, kind: ItemKind) -> Item {
        let name = self.ident();
        self.initialised(name, kind)
    }

    fn initialised(&mut self, name: Ident, kind: ItemKind) -> Item {
        let value = if self.take("=") { self.value() } else { Expr::Unset };
        Item { name, kind, value, end: self.place(self.at) }
    }
}
