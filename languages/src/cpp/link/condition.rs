//! The value of an `#if`. A name that no macro has is zero, as it is to a compiler.

use super::expansion::{Expander, Limit};
use crate::cpp::parse::{Token, TokenKind};
use crate::limits;

/// Loosest first.
const OPERATORS: [&[&str]; 8] =
    [&["||"], &["&&"], &["|"], &["&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"], &["*"]];

/// Whether the `condition` of an `#if`, an `#elif`, an `#ifdef` or the like is true.
pub fn holds<'a>(
    expander: &mut Expander<'a>,
    directive: &str,
    condition: &[Token<'a>],
) -> Result<bool, Limit> {
    let mut is_defined = |name: Option<&Token<'a>>| {
        name.is_some_and(|name| {
            name.text == "__cplusplus" || matches!(expander.definition(name.text), Ok(Some(_)))
        })
    };
    if directive.ends_with("def") {
        return Ok(is_defined(condition.first()) != directive.ends_with("ndef"));
    }
    let mut plain = Vec::new();
    let mut tokens = condition.iter();
    while let Some(&token) = tokens.next() {
        let text = match token.text {
            "defined" => {
                let is_wrapped = tokens.as_slice().first().is_some_and(|next| next.text == "(");
                let name = tokens.nth(usize::from(is_wrapped));
                _ = is_wrapped && tokens.next().is_some();
                if is_defined(name) { "1" } else { "0" }
            }
            "__cplusplus" => "202002",
            text => text,
        };
        let kind = if text == token.text { token.kind } else { TokenKind::Literal };
        plain.push(Token { text, kind, ..token });
    }
    let mut expanded = Vec::new();
    expander.expand(&plain, &mut expanded, 0)?;
    Ok(Condition { rest: &expanded }.binary(0, 0) != 0)
}

struct Condition<'t, 'a> {
    rest: &'t [Token<'a>],
}

impl<'a> Condition<'_, 'a> {
    fn take(&mut self, texts: &[&str]) -> Option<&'a str> {
        self.rest.first().filter(|token| texts.contains(&token.text))?;
        self.rest.split_off_first().map(|token| token.text)
    }

    fn binary(&mut self, level: usize, depth: usize) -> i64 {
        let Some(operators) = OPERATORS.get(level) else { return self.unary(depth) };
        let mut left = self.binary(level + 1, depth);
        while let Some(operator) = self.take(operators) {
            let right = self.binary(level + 1, depth);
            left = match operator {
                "||" => i64::from(left != 0 || right != 0),
                "&&" => i64::from(left != 0 && right != 0),
                "|" => left | right,
                "&" => left & right,
                "==" => i64::from(left == right),
                "!=" => i64::from(left != right),
                "<" => i64::from(left < right),
                ">" => i64::from(left > right),
                "<=" => i64::from(left <= right),
                ">=" => i64::from(left >= right),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                _ => left.wrapping_mul(right),
            };
        }
        left
    }

    fn unary(&mut self, depth: usize) -> i64 {
        let token = self.rest.split_off_first().filter(|_| depth < limits::EXPANSION_DEPTH);
        match token.map_or("", |token| token.text) {
            "!" => i64::from(self.unary(depth + 1) == 0),
            "-" => self.unary(depth + 1).wrapping_neg(),
            "(" => {
                let value = self.binary(0, depth + 1);
                self.take(&[")"]);
                value
            }
            text => {
                // An unknown call, such as `__has_feature(x)`.
                let end = super::definition::group_length(self.rest).unwrap_or(0);
                self.rest = &self.rest[end..];
                let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
                let hex = digits.strip_prefix("0x").map(|hex| i64::from_str_radix(hex, 16));
                hex.unwrap_or_else(|| digits.parse()).unwrap_or(i64::from(text == "true"))
            }
        }
    }
}
