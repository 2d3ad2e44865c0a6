//! `#define` and `#include`.

use super::Token;
use crate::analysis::{Analysis, Flags, Include, Kind, Symbol};

/// A preprocessor line, or the code between two of them.
pub enum Part<'t, 'a> {
    Directive { name: &'a str, arguments: &'t [Token<'a>] },
    Code(&'t [Token<'a>]),
}

pub fn parts<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Part<'t, 'a>> {
    let together = |a: &Token, b: &Token| a.in_directive == b.in_directive && !b.starts_directive();
    tokens.chunk_by(together).map(|part| match part {
        [first, ..] if !first.in_directive => Part::Code(part),
        [_, name, arguments @ ..] => Part::Directive { name: name.text, arguments },
        _ => Part::Directive { name: "", arguments: &[] },
    })
}

pub fn include_target<'a>(arguments: &[Token<'a>]) -> Option<&'a str> {
    arguments.first()?.text.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])
}

pub(super) fn record(tokens: &[Token], analysis: &mut Analysis) {
    for part in parts(tokens) {
        match part {
            Part::Directive { name: "define", arguments: all @ [name, rest @ ..] }
                if name.is_word() =>
            {
                let mut symbol = Symbol::definition(name.text, Kind::Macro, name.place());
                symbol.last_line = all[all.len() - 1].line;
                symbol
                    .flags
                    .set(Flags::CALLABLE, rest.first().is_some_and(|t| t.text == "(" && !t.spaced));
                analysis.push(symbol);
            }
            Part::Directive { name: "include" | "include_next" | "import", arguments } => {
                if let Some(target) = include_target(arguments) {
                    analysis
                        .includes
                        .push(Include { target: target.into(), line: arguments[0].line });
                }
            }
            _ => {}
        }
    }
}
