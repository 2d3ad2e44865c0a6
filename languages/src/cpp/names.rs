//! Which words are names, and which names go unused, as far as the text alone tells.

use std::ops::Range;

use concord_model::words::is_word;
use concord_model::{Analysis, Flags, Kind, Name};
use rustc_hash::FxHashSet;

use super::lexical::SYNTAX;
use super::parse::for_each_token;
use crate::resolve::{Decl, names_in_code};

/// The words of `text` that a click can resolve.
pub fn names(text: &str) -> Vec<Range<usize>> {
    names_in_code(text, &SYNTAX, |before, word| {
        let is_reserved = names_directive(before) || word == "defined" || SYNTAX.is_keyword(word);
        word == "operator" || !is_reserved
    })
}

/// Whether the word after `before` is a directive's name, as `define` is.
fn names_directive(before: &str) -> bool {
    let Some(lead) = before.trim_end_matches([' ', '\t']).strip_suffix('#') else { return false };
    let lead = lead.trim_end_matches([' ', '\t']);
    lead.is_empty() || lead.ends_with('\n')
}

/// Operators, constructors, overrides and the like are called where no one spells their names.
pub fn is_used_by_name(decl: &Decl) -> bool {
    let is_constructor = decl.owner_name() == decl.name;
    let is_implicit = matches!(&decl.name[..], "main" | "begin" | "end")
        || decl.flags.intersects(Flags::VIRTUAL | Flags::SPECIALIZATION);
    is_word(&decl.name) && !is_constructor && !is_implicit && decl.kind != Kind::Namespace
}

/// The names that a file declares, and that no other token of it spells.
pub fn unused(text: &str, analysis: &Analysis) -> FxHashSet<Name> {
    let mut unused: FxHashSet<Name> =
        analysis.outline().map(|symbol| symbol.name.clone()).collect();
    let declared: FxHashSet<_> =
        analysis.outline().map(|symbol| (symbol.place(), symbol.name.as_str())).collect();
    for_each_token(text, |token| {
        if !declared.contains(&(token.start(), token.text)) {
            unused.remove(token.text);
        }
    });
    unused
}
