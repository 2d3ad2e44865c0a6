//! Finds what each statement names, without evaluating anything.

use concord_model::{Analysis, Flags, Include, Kind, LineIndex, Name, Place, Role, Symbol};

use super::lexer::{Token, TokenKind, tokenize};
use crate::limits;

pub fn analyse(text: &str) -> Analysis {
    let mut tokens = tokenize(text);
    tokens.retain(|token| token.kind != TokenKind::Directive);
    let mut reader = Reader {
        tokens: &tokens,
        lines: LineIndex::new(text),
        at: 0,
        analysis: Analysis::default(),
    };
    while reader.at < tokens.len() {
        reader.statements(None, 0);
    }
    reader.analysis
}

struct Reader<'a> {
    tokens: &'a [Token<'a>],
    lines: LineIndex,
    at: usize,
    analysis: Analysis,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).map_or("", |token| token.text)
    }

    fn place(&self, index: usize) -> Place {
        self.lines.place(self.tokens[index.min(self.tokens.len() - 1)].offset)
    }

    /// Reads up to and past the `}` that closes the current block.
    fn statements(&mut self, parent: Option<u32>, depth: usize) {
        // Braces of `let`, `foreach`, `if` and values open no scope.
        let mut open_braces = 0;
        while let Some(token) = self.tokens.get(self.at) {
            self.at += 1;
            match token.text {
                "{" => open_braces += 1,
                "}" if open_braces == 0 => return,
                "}" => open_braces -= 1,
                "include" => self.include(),
                "class" => self.object(Kind::Class, parent, depth),
                "multiclass" => self.object(Kind::Multiclass, parent, depth),
                "def" => self.object(Kind::Record, parent, depth),
                "defm" => self.object(Kind::Defm, parent, depth),
                "defvar" => self.plain(Kind::Variable, parent),
                "deftype" => self.plain(Kind::Typedef, parent),
                "defset" => {
                    self.at = self.type_end(self.at);
                    self.plain(Kind::Defset, parent);
                }
                _ => self.field(parent),
            }
        }
    }

    fn include(&mut self) {
        if let Some(target) = self.peek().strip_prefix('"') {
            let line = self.place(self.at).line;
            self.analysis.needs.includes.push(Include::new(target.trim_end_matches('"'), line));
        }
    }

    fn plain(&mut self, kind: Kind, parent: Option<u32>) {
        if self.tokens.get(self.at).is_some_and(|token| token.kind == TokenKind::Word) {
            let symbol = Symbol::definition(self.peek(), kind, self.place(self.at));
            self.analysis.push(Symbol { parent, ..symbol });
            self.at += 1;
        }
    }

    /// A field starts a statement in a body, with a type and then its name.
    fn field(&mut self, parent: Option<u32>) {
        let start = self.at - 1;
        let starts_statement =
            start > 0 && matches!(self.tokens[start - 1].text, "{" | ";" | "field");
        let in_record = parent
            .is_some_and(|parent| self.analysis.symbols[parent as usize].kind != Kind::Multiclass);
        let token = self.tokens[start];
        if starts_statement
            && in_record
            && token.kind == TokenKind::Word
            && !matches!(token.text, "let" | "field" | "assert" | "dump")
        {
            self.at = self.type_end(start);
            self.plain(Kind::Field, parent);
        }
    }

    fn type_end(&self, start: usize) -> usize {
        let rest = self.tokens.get(start + 1..).unwrap_or_default();
        let mut depth = 0;
        let arguments = rest.iter().take_while(|token| {
            let inside = depth > 0 || token.text == "<";
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            inside && token.text != ";"
        });
        start + 1 + arguments.count()
    }

    /// A class, multiclass, `def` or `defm`, after its keyword.
    fn object(&mut self, kind: Kind, parent: Option<u32>, depth: usize) {
        let start = self.at;
        while !matches!(self.peek(), "" | ":" | ";" | "{" | "<" | "}") && !self.at_object_keyword()
        {
            self.at += 1;
        }
        let name = written_name(&self.tokens[start..self.at]);
        let column_shift =
            u32::from(self.tokens.get(start).is_some_and(|token| token.kind == TokenKind::String));
        let Place { line, column } = self.place(start);
        let mut symbol = Symbol::definition(name, kind, Place::new(line, column + column_shift));
        symbol.parent = parent;
        symbol.first_line = self.place(start - 1).line;
        symbol.bases = self.head();
        let has_body = self.peek() == "{";
        if symbol.name.is_empty() {
            symbol.role = Role::Lookup;
            symbol.flags = Flags::TRANSPARENT;
        }
        let index = self.analysis.push(symbol);
        if has_body && depth >= limits::SCOPE_DEPTH {
            self.analysis.met_depth_limit(limits::SCOPE_DEPTH, line);
        } else if has_body {
            self.at += 1;
            self.statements(Some(index), depth + 1);
        }
        self.analysis.symbols[index as usize].last_line = self.place(self.at - 1).line;
    }

    fn at_object_keyword(&self) -> bool {
        matches!(self.peek(), "def" | "defm" | "class" | "multiclass")
    }

    /// Passes over template parameters and parents, up to the body, and returns the parents.
    fn head(&mut self) -> Vec<Name> {
        let mut bases = Vec::new();
        let mut depth = 0;
        while !self.at_object_keyword() {
            match self.peek() {
                "" | ";" => break,
                "{" | "}" if depth <= 0 => break,
                "<" | "(" | "[" | "{" => depth += 1,
                ">" | ")" | "]" | "}" => depth -= 1,
                name if depth == 0 && matches!(self.tokens[self.at - 1].text, ":" | ",") => {
                    bases.push(name.into());
                }
                _ => {}
            }
            self.at += 1;
        }
        bases
    }
}

/// A name as it is written: `ADD`, or `ADD#size` if it is pasted.
fn written_name(tokens: &[Token]) -> Name {
    match tokens {
        [only] => only.text.trim_matches('"').into(),
        _ => tokens.iter().map(|token| token.text).collect(),
    }
}
