//! Parses values and types.

use concord_model::{Name, Place};

use super::parser::Parser;
use super::tree::{
    Argument, Base, ClassRef, DagArg, Expr, Literal, Operation, RangePiece, Suffix, Type, TypeRef,
};
use crate::tablegen::lexer::{TokenKind, is_number};

/// What a `{` after a value opens.
#[derive(Clone, Copy, PartialEq)]
enum Brace {
    Bits,
    Body,
}

impl Parser<'_> {
    /// Any value.
    pub fn value(&mut self) -> Expr {
        self.pasted(Brace::Bits)
    }

    /// The value that names a record.
    pub fn name_value(&mut self) -> Expr {
        self.pasted(Brace::Body)
    }

    fn pasted(&mut self, brace: Brace) -> Expr {
        let first = self.suffixed(brace);
        if self.peek() != "#" {
            return first;
        }
        let mut parts = vec![first];
        while self.take("#") && !matches!(self.peek(), ":" | ";" | "{") {
            parts.push(self.suffixed(Brace::Body));
        }
        Expr::Paste(parts)
    }

    fn suffixed(&mut self, brace: Brace) -> Expr {
        let outer_depth = self.depth;
        let value = if self.descend() { self.simple_value() } else { Expr::Unset };
        let mut suffixes = Vec::new();
        while self.at_suffix(brace) && self.descend() {
            suffixes.push(match self.advance() {
                "." => Suffix::Field(self.ident()),
                "[" => Suffix::Elements(self.slice_elements()),
                _ => Suffix::Bits(self.ranges("}")),
            });
        }
        self.depth = outer_depth;
        if suffixes.is_empty() { value } else { Expr::Suffixed(Box::new(value), suffixes) }
    }

    fn at_suffix(&self, brace: Brace) -> bool {
        match self.peek() {
            "." | "[" => true,
            "{" => brace == Brace::Bits && !self.at_boundary(),
            _ => false,
        }
    }

    /// `[i]` gives an element, where `[i,]` gives a list.
    fn slice_elements(&mut self) -> Expr {
        let mut pieces = self.list("]", Self::range_piece);
        match pieces[..] {
            [RangePiece { last: None, .. }] if self.text(self.at - 2) != "," => {
                pieces.remove(0).first
            }
            _ => Expr::Ranges(pieces),
        }
    }

    /// `1-3, 5`, up to and past `close`.
    pub fn ranges(&mut self, close: &str) -> Expr {
        Expr::Ranges(self.list(close, Self::range_piece))
    }

    /// `1`, `1-3` or `1...3`.
    pub fn range_piece(&mut self) -> RangePiece {
        let first = self.value();
        let last = if self.take("...") || self.take("-") { Some(self.value()) } else { None };
        RangePiece { first, last }
    }

    /// `Class` or `Class<arguments>`.
    pub fn class_ref(&mut self) -> ClassRef {
        let name = self.ident();
        let arguments = if self.take("<") { self.list(">", Self::argument) } else { Vec::new() };
        ClassRef { name, arguments }
    }

    fn argument(&mut self) -> Argument {
        let mut name = None;
        if self.text(self.at + 1) == "=" {
            name = Some(Box::new(self.ident()));
            self.take("=");
        }
        Argument { name, value: self.value() }
    }

    fn simple_value(&mut self) -> Expr {
        let (kind, second) = (self.kind(), self.text(self.at + 1));
        match (kind, self.peek()) {
            (_, "true" | "false") => Expr::Int((self.advance() == "true").into()),
            (Some(TokenKind::Word), _) if second == "<" => {
                Expr::Instance(Box::new(self.class_ref()))
            }
            (Some(TokenKind::Word), _) => Expr::Ident(self.ident()),
            (Some(TokenKind::Number), _) => self.number(false),
            (Some(TokenKind::String), _) => self.string(),
            (Some(TokenKind::Operator), _) => self.operation(),
            (_, "-" | "+") if is_number(second) => {
                let is_negative = self.advance() == "-";
                self.number(is_negative)
            }
            _ if self.take("?") => Expr::Unset,
            _ if !self.at_boundary() && self.take("{") => Expr::Bits(self.list("}", Self::value)),
            _ if self.take("[") => {
                Expr::List(self.list("]", Self::value), self.type_in_angles().map(Box::new))
            }
            _ if self.take("(") => self.dag(),
            _ => {
                self.expected("a value");
                Expr::Unset
            }
        }
    }

    /// It may have 64 bits, with or without a sign.
    fn number(&mut self, is_negative: bool) -> Expr {
        let text = self.peek();
        let (digits, radix) = match text.split_at_checked(2) {
            Some(("0b", digits)) => (digits, 2),
            Some(("0x", digits)) => (digits, 16),
            _ => (text, 10),
        };
        let number = u64::from_str_radix(digits, radix).ok().and_then(|magnitude| {
            if is_negative {
                0_i64.checked_sub_unsigned(magnitude)
            } else {
                Some(magnitude.cast_signed())
            }
        });
        if number.is_none() {
            self.fail(|| format!("the number `{text:.40}` needs more than 64 bits"));
        }
        self.advance();
        match number {
            Some(number) if radix == 2 => Expr::Binary(number, digits.len()),
            Some(number) => Expr::Int(number),
            None => Expr::Unset,
        }
    }

    /// Strings that follow each other are one.
    fn string(&mut self) -> Expr {
        let is_code = self.peek().starts_with('[');
        let place = self.place_after(if is_code { "[{" } else { "\"" });
        let mut text = unquoted(self.advance());
        while self.peek().starts_with('"') {
            text.push_str(&unquoted(self.advance()));
        }
        let literal = Literal { text, place };
        if is_code { Expr::Code(literal) } else { Expr::Str(literal) }
    }

    /// The place after the `opener` that the next token starts with.
    fn place_after(&self, opener: &str) -> Place {
        let Place { line, column } = self.place(self.at);
        Place::new(line, column + opener.len() as u32)
    }

    fn dag(&mut self) -> Expr {
        let operator = self.named_value();
        let mut parts = self.list(")", |parser| match parser.kind() {
            Some(TokenKind::Variable) => DagArg { value: Expr::Unset, name: parser.dag_name() },
            _ => parser.named_value(),
        });
        parts.insert(0, operator);
        Expr::Dag(parts)
    }

    /// `value` or `value:$name`.
    fn named_value(&mut self) -> DagArg {
        let value = self.value();
        DagArg { value, name: if self.take(":") { self.dag_name() } else { None } }
    }

    fn dag_name(&mut self) -> Option<Literal> {
        let place = self.place_after("$");
        let text = (!self.at_boundary()).then(|| self.advance().trim_start_matches('$'))?;
        Some(Literal { text: text.into(), place })
    }

    fn operation(&mut self) -> Expr {
        let name = self.advance()[1..].into();
        let ty = self.type_in_angles();
        let (mut operands, mut last_start) = (Vec::new(), self.at);
        if self.expect("(") {
            self.list(")", |parser| {
                last_start = parser.at;
                operands.push(parser.value());
                // `!cond` and `!switch` have a colon within each pair.
                if parser.take(":") {
                    operands.push(parser.value());
                }
            });
        }
        let last_operand = self.place(last_start)..=self.place(self.at - 1);
        Expr::Operation(Box::new(Operation { name, ty, operands, last_operand }))
    }

    fn type_in_angles(&mut self) -> Option<TypeRef> {
        if !self.take("<") {
            return None;
        }
        let ty = self.ty();
        self.expect(">");
        Some(ty)
    }

    /// A type.
    pub fn ty(&mut self) -> TypeRef {
        let mut lists = 0;
        while self.take("list") {
            self.expect("<");
            lists += 1;
        }
        let name = self.ident();
        let base = match name.text.as_str() {
            "bit" => Base::Bit,
            "bits" => Base::Bits(self.width()),
            "int" => Base::Int,
            "string" | "code" => Base::String,
            "dag" => Base::Dag,
            _ => Base::Named(name.id),
        };
        for _ in 0..lists {
            self.expect(">");
        }
        TypeRef { ty: Type { lists, base }, name }
    }

    /// The `<n>` of `bits<n>`.
    fn width(&mut self) -> usize {
        self.expect("<");
        let width = match self.kind() {
            Some(TokenKind::Number) => self.number(false),
            _ => Expr::Unset,
        };
        let (Expr::Int(width) | Expr::Binary(width, _)) = width else {
            self.expected("a number");
            self.finish(">");
            return 0;
        };
        self.finish(">");
        width as usize
    }
}

/// What a string or a code block holds. Its closing delimiter may be missing.
fn unquoted(text: &str) -> Name {
    if let Some(code) = text.strip_prefix("[{") {
        return code.strip_suffix("}]").unwrap_or(code).into();
    }
    let mut rest = text[1..].strip_suffix('"').unwrap_or(&text[1..]);
    let mut string = Name::default();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        string.push_str(plain);
        let mut chars = escaped.chars();
        match chars.next() {
            Some('n') => string.push('\n'),
            Some('t') => string.push('\t'),
            other => string.extend(other),
        }
        rest = chars.as_str();
    }
    string + rest
}
