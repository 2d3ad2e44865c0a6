//! The value of an `#if`, by [cpp.cond] in the C++20 standard.
//!
//! A name that no macro has is zero, as it is to a compiler. So is a call of one, such as
//! `__has_feature(x)`, since no particular compiler is meant.

use super::definition::group_length;
use super::expansion::{Expander, Limit};
use super::number::Number;
use crate::cpp::analyse::directives::{HAS_INCLUDE, header_name};
use crate::cpp::parse::{Token, TokenKind, alternative_token};
use crate::limits;

const CPLUSPLUS: i64 = 202_002;
const HAS_ATTRIBUTE: &str = "__has_cpp_attribute";

/// Tells whether the tree has the file that an include of this name would mean.
pub type HasFile<'a> = &'a dyn Fn(&str) -> bool;

/// Whether the `condition` of an `#if`, an `#elif`, an `#ifdef` or the like is true. `None` if a
/// compiler would reject it.
pub fn holds<'a>(
    expander: &mut Expander<'a>,
    directive: &str,
    condition: &[Token<'a>],
    has_file: HasFile,
) -> Result<Option<bool>, Limit> {
    if directive.ends_with("def") {
        let is_wanted = !directive.ends_with("ndef");
        return Ok(condition.first().map(|name| is_defined(expander, name.text) == is_wanted));
    }
    let expanded =
        expander.expand_but_operands(condition, |word| word == "defined" || is_query(word))?;
    let mut parser = Parser { expander, has_file, rest: &expanded };
    let value = parser.expression(0, 0).filter(|_| parser.rest.is_empty());
    Ok(value.and_then(Number::truth))
}

/// Whether `word` is one of the operators that ask about the compiler's surroundings.
fn is_query(word: &str) -> bool {
    HAS_INCLUDE.contains(&word) || word == HAS_ATTRIBUTE
}

fn is_defined(expander: &Expander, name: &str) -> bool {
    name == "__cplusplus" || is_query(name) || expander.is_defined(name)
}

/// How tightly a binary operator binds. Those of one level group from the left, but for `?`.
fn precedence(operator: &str) -> Option<usize> {
    const LOOSEST_FIRST: [&[&str]; 12] = [
        &[","],
        &["?"],
        &["||"],
        &["&&"],
        &["|"],
        &["^"],
        &["&"],
        &["==", "!="],
        &["<", ">", "<=", ">="],
        &["<<", ">>"],
        &["+", "-"],
        &["*", "/", "%"],
    ];
    LOOSEST_FIRST.iter().position(|level| level.contains(&operator))
}

/// What `__has_cpp_attribute` gives for each attribute of the standard.
fn attribute_version(name: &str) -> i64 {
    match name.trim_matches('_') {
        "carries_dependency" | "noreturn" => 200_809,
        "deprecated" => 201_309,
        "fallthrough" | "maybe_unused" => 201_603,
        "likely" | "unlikely" | "no_unique_address" => 201_803,
        "nodiscard" => 201_907,
        _ => 0,
    }
}

/// Evaluates as it reads. Each method gives `None` at a syntax error.
struct Parser<'p, 'a> {
    expander: &'p Expander<'a>,
    has_file: HasFile<'p>,
    rest: &'p [Token<'a>],
}

impl<'p, 'a> Parser<'p, 'a> {
    /// The operator that comes next, if any does, and how many tokens it takes.
    fn operator(&self) -> (&'a str, usize) {
        match self.rest {
            [first, second, ..] if first.text == ">" && second.text == ">" => (">>", 2),
            [first, ..] => (alternative_token(first.text).unwrap_or(first.text), 1),
            [] => ("", 0),
        }
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        (self.rest.split_off_first()?.text == text).then_some(())
    }

    /// Reads operands, and the operators between them that bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: usize, depth: usize) -> Option<Number> {
        let mut left = self.operand(depth)?;
        while let (operator, length) = self.operator()
            && let Some(level) = precedence(operator).filter(|&level| level >= loosest)
        {
            self.rest = &self.rest[length..];
            left = if operator == "?" {
                let then = self.expression(0, depth + 1)?;
                self.expect(":")?;
                left.choose(then, self.expression(level, depth + 1)?)
            } else {
                left.binary(operator, self.expression(level + 1, depth)?)
            };
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<Number> {
        let token = self.rest.split_off_first().filter(|_| depth <= limits::EXPANSION_DEPTH)?;
        match alternative_token(token.text).unwrap_or(token.text) {
            sign @ ("!" | "~" | "-" | "+") => Some(self.operand(depth + 1)?.unary(sign)),
            "(" => {
                let value = self.expression(0, depth + 1)?;
                self.expect(")").map(|()| value)
            }
            literal if token.kind == TokenKind::Literal => Number::parse(literal),
            word if token.is_word() => self.word(word),
            _ => None,
        }
    }

    fn word(&mut self, word: &str) -> Option<Number> {
        Some(match (word, self.arguments()) {
            ("true", None) => true.into(),
            ("__cplusplus", None) => CPLUSPLUS.into(),
            ("defined", Some([name])) => is_defined(self.expander, name.text).into(),
            ("defined", None) => {
                is_defined(self.expander, self.rest.split_off_first()?.text).into()
            }
            (HAS_ATTRIBUTE, Some([name])) => attribute_version(name.text).into(),
            (_, Some(name)) if HAS_INCLUDE.contains(&word) => {
                header_name(name).is_some_and(|name| (self.has_file)(&name)).into()
            }
            _ => false.into(),
        })
    }

    /// Takes the parentheses that come next, if any do, and gives what they hold.
    fn arguments(&mut self) -> Option<&'p [Token<'a>]> {
        let group = self.rest.split_off(..group_length(self.rest)?)?;
        Some(&group[1..group.len() - 1])
    }
}
