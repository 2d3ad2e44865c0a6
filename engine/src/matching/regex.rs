//! Compiles patterns, with errors that fit on one line.

use regex_automata::meta::Regex;
use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look,
    Repetition,
};

use crate::error::{Error, Result};
use crate::limits;

/// Parses a regex so that, run over many lines, it matches just what it does on each alone.
pub fn line_pattern(source: &str, exact_case: bool) -> Result<Hir> {
    let mut parser =
        regex_syntax::ParserBuilder::new().case_insensitive(!exact_case).multi_line(true).build();
    let cause = match parser.parse(source).map(|hir| within_line(&hir)) {
        Ok(Some(hir)) => return Ok(hir),
        Ok(None) => "a match cannot hold a line end".into(),
        Err(regex_syntax::Error::Parse(error)) => {
            format!("{} at column {}", error.kind(), error.span().start.column)
        }
        Err(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
        Err(error) => error.to_string(),
    };
    let source = source.replace('\n', "\\n");
    Err(Error::BadQuery(format!(
        "bad regex /{source}/: {cause}; correct it, or put the text in quotes to find it as it is"
    )))
}

fn within_line(hir: &Hir) -> Option<Hir> {
    let each = |parts: &[Hir]| parts.iter().map(within_line).collect::<Option<Vec<_>>>();
    Some(match hir.kind() {
        HirKind::Literal(literal) if literal.0.contains(&b'\n') => return None,
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.difference(&ClassUnicode::new([ClassUnicodeRange::new('\n', '\n')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(class)) => {
            let mut class = class.clone();
            class.difference(&ClassBytes::new([ClassBytesRange::new(b'\n', b'\n')]));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndLF),
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            sub: Box::new(within_line(&repetition.sub)?),
            ..*repetition
        }),
        HirKind::Capture(capture) => within_line(&capture.sub)?,
        HirKind::Concat(parts) => Hir::concat(each(parts)?),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)?),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Look(_) => hir.clone(),
    })
}

/// Fails if the regex would pass the limit on its size.
pub fn compile(hir: &Hir) -> Result<Regex> {
    let config =
        Regex::config().nfa_size_limit(Some(limits::REGEX_BYTES)).onepass(false).dfa(false);
    // A lazy DFA that outgrows its cache falls back to an engine a hundred times slower.
    let config = config.hybrid_cache_capacity(4 * limits::REGEX_BYTES);
    Regex::builder().configure(config).build_from_hir(hir).map_err(|_| {
        let limit = limits::REGEX_BYTES >> 20;
        Error::BadQuery(format!(
            "the pattern compiles to more than {limit} MiB; use smaller repetition counts"
        ))
    })
}

/// A regex that finds `text` itself.
pub(super) fn literal(text: &str, exact_case: bool) -> Result<Regex> {
    if text.contains('\n') {
        return Err(Error::BadQuery(
            "a match cannot hold a line end; search for one line of the text".into(),
        ));
    }
    compile(&line_pattern(&regex_syntax::escape(text), exact_case)?)
}

/// Matches all of a word or name by a pattern with `*` and `?`.
pub fn whole_word(wildcard: &str, exact_case: bool) -> Result<Regex> {
    let source = regex_syntax::escape(wildcard).replace(r"\*", ".*").replace(r"\?", ".");
    compile(&line_pattern(&format!("^{source}$"), exact_case)?)
}
