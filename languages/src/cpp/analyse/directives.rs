//! `#define` and `#include`.

use std::hash::{Hash, Hasher};

use concord_model::{Analysis, Flags, Include, IncludePlace, Kind, Name, Symbol};
use rustc_hash::FxHasher;

use crate::cpp::parse::{Token, spell};

/// A preprocessor line, or the code between two of them.
pub enum Part<'t, 'a> {
    Directive { name: &'a str, arguments: &'t [Token<'a>] },
    Code(&'t [Token<'a>]),
}

impl<'t, 'a> Part<'t, 'a> {
    /// The part that one of the [`runs`] is.
    pub fn of(run: &'t [Token<'a>]) -> Self {
        match run {
            [first, ..] if !first.in_directive => Self::Code(run),
            [_, name, arguments @ ..] => Self::Directive { name: name.text, arguments },
            _ => Self::Directive { name: "", arguments: &[] },
        }
    }
}

/// The tokens of each part.
pub fn runs<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|a, b| a.in_directive == b.in_directive && !b.starts_directive())
}

/// A file's directives and the code between them, in order.
pub fn parts<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Part<'t, 'a>> {
    runs(tokens).map(Part::of)
}

/// The file that an `#include` names, without its quotes or angle brackets.
pub fn include_target<'a>(arguments: &[Token<'a>]) -> Option<&'a str> {
    arguments.first()?.text.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])
}

/// Whether the directive `name` reads another file.
pub(crate) fn is_include(name: &str) -> bool {
    matches!(name, "include" | "include_next" | "import")
}

/// The operators of `#if` that ask whether a file exists.
pub(crate) const HAS_INCLUDE: [&str; 2] = ["__has_include", "__has_include_next"];

/// The file that `"a.h"` or `<a.h>` names outside an `#include`, where the second is many tokens.
pub(crate) fn header_name(tokens: &[Token]) -> Option<Name> {
    let mut text = tokens.iter().map(|token| token.text);
    match text.next()? {
        "<" => Some(text.take_while(|&text| !matches!(text, ">" | ";")).collect()),
        _ => include_target(tokens).map(Name::from),
    }
}

/// The include of the header whose name starts `tokens`.
pub(super) fn header_include(tokens: &[Token]) -> Option<Include> {
    let include = Include::new(&header_name(tokens)?, tokens[0].line);
    Some(Include { is_system: tokens[0].text.starts_with('<'), ..include })
}

/// The files that a condition asks about. They count as included, so that linking looks for them.
fn asked_for(condition: &[Token]) -> impl Iterator<Item = Include> {
    let questions = condition.split(|token| HAS_INCLUDE.contains(&token.text)).skip(1);
    questions.filter_map(|question| header_include(question.get(1..)?))
}

/// Adds the macros and the includes to an analysis that has the other symbols.
pub(super) fn record(tokens: &[Token], analysis: &mut Analysis) {
    let guard = guard(tokens);
    let mut needs = std::mem::take(&mut analysis.needs);
    let mut digest = FxHasher::default();
    let mut macros = Vec::new();
    for part in parts(tokens) {
        let Part::Directive { name: directive, arguments } = part else { continue };
        match (directive, arguments) {
            (name, _) if is_include(name) => {
                needs.includes.extend(header_include(arguments));
                continue;
            }
            ("if" | "elif", _) => needs.includes.extend(asked_for(arguments)),
            ("pragma", [word]) if word.text == "once" => needs.is_guarded = true,
            ("undef", [name]) => needs.undefined.push(name.text.into()),
            ("define", [name, rest @ ..]) if name.is_word() => {
                let mut symbol = Symbol::definition(name.text, Kind::Macro, name.start());
                symbol.last_line = arguments[arguments.len() - 1].line;
                symbol.flags.set(Flags::CALLABLE, opens_parameters(rest));
                let is_name = |token: &Token| token.is_identifier() || token.text == "::";
                symbol.ty = if rest.iter().all(is_name) { spell(rest) } else { symbol.ty };
                macros.push(symbol);
                if Some(name.text) != guard {
                    needs.macros.push(name.text.into());
                }
            }
            _ => {}
        }
        directive.hash(&mut digest);
        arguments.iter().for_each(|token| (token.text, token.spaced).hash(&mut digest));
    }
    needs.includes.sort_by_key(|include| include.line);
    needs.is_guarded |= guard.is_some();
    needs.macros.sort();
    needs.macros.dedup();
    needs.macro_digest =
        if needs.macros.is_empty() && needs.undefined.is_empty() { 0 } else { digest.finish() | 1 };
    needs.opens_namespaces = analysis.symbols.iter().any(|s| s.flags.contains(Flags::DIRECTIVE));
    place_includes(&mut needs.includes, &mut analysis.symbols);
    analysis.symbols.extend(macros);
    analysis.needs = needs;
}

/// Whether what follows a macro's name starts with a list of parameters.
pub fn opens_parameters(rest: &[Token]) -> bool {
    rest.first().is_some_and(|token| token.text == "(" && !token.spaced)
}

/// The name in an opening `#ifndef NAME`, `#define NAME`. If the conditional ends there, it only
/// gives the macro a default.
fn guard<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let mut parts = parts(tokens);
    match (parts.next()?, parts.next()?, parts.next()?) {
        (_, _, Part::Directive { name: "endif", .. }) => None,
        (
            Part::Directive { name: "ifndef" | "if", arguments: condition },
            Part::Directive { name: "define", arguments: [name] | [name, _] },
            _,
        ) => condition.iter().any(|token| token.text == name.text).then_some(name.text),
        _ => None,
    }
}

fn place_includes(includes: &mut [Include], symbols: &mut [Symbol]) {
    for symbol in symbols {
        let start = includes.partition_point(|include| include.line < symbol.first_line);
        let end = includes.partition_point(|include| include.line <= symbol.last_line);
        let is_scope = symbol.kind.is_class()
            || matches!(symbol.kind, Kind::Namespace | Kind::Enum | Kind::Enumerator);
        symbol.flags.set(Flags::HAS_INCLUDES, is_scope && start < end);
        for include in includes.get_mut(start..end).unwrap_or_default() {
            include.place = if is_scope { IncludePlace::Scope } else { IncludePlace::Code };
        }
    }
}
