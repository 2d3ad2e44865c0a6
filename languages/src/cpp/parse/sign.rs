//! The signs of operators, and how tightly they bind.

use super::code::Code;

/// How tightly a binary operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Comma,
    Assignment,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    MemberPointer,
}

/// An operator's sign, which may take two tokens.
#[derive(Clone, Copy)]
pub struct Sign<'a> {
    pub text: &'a str,
    /// The token after it.
    pub end: usize,
}

impl<'a> Sign<'a> {
    /// The longest sign that starts at `at`, where an operand has just ended.
    pub fn read(code: &Code<'a>, at: usize) -> Self {
        let next = code.tokens.get(at + 1).filter(|next| !next.spaced).map_or("", |next| next.text);
        let text = match (code.text(at), next) {
            (">", ">") => ">>",
            (">", ">=") => ">>=",
            ("*", "=") => "*=",
            ("&", "=") => "&=",
            (".", "*") => ".*",
            ("->", "*") => "->*",
            (text, _) => return Self { text, end: at + 1 },
        };
        Self { text, end: at + 2 }
    }

    /// `None` if it does not stand between two operands.
    pub fn precedence(self) -> Option<Precedence> {
        Some(match self.text {
            "," => Precedence::Comma,
            "?" => Precedence::Assignment,
            _ if self.assigns() => Precedence::Assignment,
            "||" => Precedence::Or,
            "&&" => Precedence::And,
            "|" => Precedence::BitOr,
            "^" => Precedence::BitXor,
            "&" => Precedence::BitAnd,
            "==" | "!=" => Precedence::Equality,
            "<" | ">" | "<=" | ">=" | "<=>" => Precedence::Relation,
            "<<" | ">>" => Precedence::Shift,
            "+" | "-" => Precedence::Sum,
            "*" | "/" | "%" => Precedence::Product,
            ".*" | "->*" => Precedence::MemberPointer,
            _ => return None,
        })
    }

    /// Whether it is `=`, `+=` or the like.
    pub fn assigns(self) -> bool {
        self.text.ends_with('=') && !matches!(self.text, "==" | "!=" | "<=" | ">=")
    }
}
