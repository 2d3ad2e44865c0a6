//! Parses values.

use concord_model::Name;

use super::statements::{Parsed, Parser};
use super::tree::{Expr, Operation, Reference};
use crate::tablegen::lexer::TokenKind;

impl Parser<'_> {
    pub fn value(&mut self) -> Parsed<Expr> {
        self.pasted(false)
    }

    /// A record's name, after which `{` opens its body.
    pub fn name(&mut self) -> Parsed<Expr> {
        self.pasted(true)
    }

    fn pasted(&mut self, is_name: bool) -> Parsed<Expr> {
        let first = self.suffixed(is_name)?;
        if self.peek() != "#" {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.take("#") && !matches!(self.peek(), ":" | ";" | "{") {
            parts.push(self.suffixed(true)?);
        }
        Ok(Expr::Paste(parts))
    }

    fn suffixed(&mut self, is_name: bool) -> Parsed<Expr> {
        let depth = self.depth;
        self.descend()?;
        let mut value = self.simple()?;
        loop {
            value = if self.take(".") {
                Expr::Field(Box::new(value), self.ident()?)
            } else if self.take("[") {
                Expr::Slice(Box::new(value), Box::new(self.indexes()?))
            } else if !is_name && self.take("{") {
                Expr::BitSlice(Box::new(value), Box::new(self.ranges("}")?))
            } else {
                self.depth = depth;
                return Ok(value);
            };
            self.descend()?;
        }
    }

    /// `[i]` gives an element, where `[i,]` gives a list.
    fn indexes(&mut self) -> Parsed<Expr> {
        let mut ranges = self.list("]", Self::range)?;
        let is_single = matches!(ranges[..], [(_, None)]) && self.tokens[self.at - 2].text != ",";
        Ok(if is_single { ranges.remove(0).0 } else { Expr::Ranges(ranges) })
    }

    pub fn ranges(&mut self, close: &str) -> Parsed<Expr> {
        self.list(close, Self::range).map(Expr::Ranges)
    }

    pub fn range(&mut self) -> Parsed<(Expr, Option<Expr>)> {
        Ok((
            self.value()?,
            if self.take("...") || self.take("-") { Some(self.value()?) } else { None },
        ))
    }

    pub fn reference(&mut self) -> Parsed<Reference> {
        let name = self.ident()?;
        let argument = |parser: &mut Self| {
            let parameter = if parser.ahead(1) == "=" {
                Some((parser.ident()?.id, parser.take("=")).0)
            } else {
                None
            };
            Ok((parameter, parser.value()?))
        };
        Ok(Reference {
            name,
            arguments: if self.take("<") { self.list(">", argument)? } else { Vec::new() },
        })
    }

    fn simple(&mut self) -> Parsed<Expr> {
        let (text, kind) = (self.peek(), self.kind());
        if kind == Some(TokenKind::Word) && !matches!(text, "true" | "false") {
            return Ok(if self.ahead(1) == "<" {
                Expr::Instance(Box::new(self.reference()?))
            } else {
                Expr::Ident(self.ident()?)
            });
        }
        self.at += 1;
        Ok(match (kind, text) {
            (Some(TokenKind::Word), _) => Expr::Int((text == "true").into()),
            (Some(TokenKind::Number), _) => number(text),
            (Some(TokenKind::String), _) => {
                let mut string = unquoted(text);
                while self.peek().starts_with('"') {
                    string.push_str(&unquoted(self.peek()));
                    self.at += 1;
                }
                Expr::Str(string)
            }
            (Some(TokenKind::Operator), _) => self.operation(&text[1..])?,
            (_, "-" | "+") if self.kind() == Some(TokenKind::Number) => match self.simple()? {
                Expr::Int(value) if text == "-" => Expr::Int(value.wrapping_neg()),
                value => value,
            },
            (_, "?") => Expr::Unset,
            (_, "{") => Expr::Bits(self.list("}", Self::value)?),
            (_, "[") => {
                let items = self.list("]", Self::value)?;
                if self.take("<") {
                    self.ty().and_then(|_| self.expect(">"))?;
                }
                Expr::List(items)
            }
            (_, "(") => {
                let mut parts = vec![self.dag_argument(true)?];
                parts.extend(self.list(")", |parser| parser.dag_argument(false))?);
                Expr::Dag(parts)
            }
            _ => {
                self.at -= 1;
                return self.expected("a value");
            }
        })
    }

    fn dag_argument(&mut self, is_operator: bool) -> Parsed<(Expr, Option<Name>)> {
        let is_bare = self.kind() == Some(TokenKind::Variable) && !is_operator;
        let value = if is_bare { Expr::Unset } else { self.value()? };
        let name = (is_bare || self.take(":")).then(|| self.peek().trim_start_matches('$').into());
        self.at += usize::from(name.is_some());
        Ok((value, name))
    }

    fn operation(&mut self, name: &str) -> Parsed<Expr> {
        let ty = if self.take("<") { Some((self.ty()?.0, self.expect(">")?).0) } else { None };
        self.expect("(")?;
        // `!cond` has a colon within each pair.
        let pair = |parser: &mut Self| {
            Ok([Some(parser.value()?), if parser.take(":") { Some(parser.value()?) } else { None }])
        };
        let operands = self.list(")", pair)?.into_iter().flatten().flatten().collect();
        Ok(Expr::Operation(Box::new(Operation { name: name.into(), ty, operands })))
    }
}

fn number(text: &str) -> Expr {
    let parse =
        |digits, radix| u64::from_str_radix(digits, radix).unwrap_or_default().cast_signed();
    match (text.strip_prefix("0b"), text.strip_prefix("0x")) {
        (Some(digits), _) => Expr::Binary(parse(digits, 2), digits.len().min(64) as u8),
        (_, Some(digits)) => Expr::Int(parse(digits, 16)),
        _ => Expr::Int(parse(text, 10)),
    }
}

fn unquoted(text: &str) -> Name {
    if let Some(code) = text.strip_prefix("[{") {
        return code.strip_suffix("}]").unwrap_or(code).into();
    }
    let mut chars = text[1..].strip_suffix('"').unwrap_or(&text[1..]).chars();
    let unescaped = std::iter::from_fn(|| match chars.next()? {
        '\\' => chars.next().map(|c| match c {
            'n' => '\n',
            't' => '\t',
            c => c,
        }),
        c => Some(c),
    });
    unescaped.collect()
}
