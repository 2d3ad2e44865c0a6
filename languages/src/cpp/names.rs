//! Which words are names, and which names go unused, as far as the text alone tells.

use std::ops::Range;

use concord_model::words::is_word;
use concord_model::{Analysis, Flags, Kind, Name, Place};
use rustc_hash::FxHashSet;

use super::lexical::SYNTAX;
use super::parse::for_each_token;
use crate::resolve::{Decl, Sought, names_in_code};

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

/// Whether `name` is that of an operator or a conversion function.
pub fn is_operator(name: &str) -> bool {
    name.starts_with("operator") && !is_word(name)
}

/// An operator is used at its sign, and a constructor where an object is made.
pub fn unspelled_uses(decl: &Decl) -> Option<Sought<'_>> {
    if is_operator(&decl.name) && !decl.name.contains(' ') {
        Some(Sought::Operator(&decl.name))
    } else {
        (decl.kind == Kind::Method && decl.owner_name() == decl.name)
            .then(|| Sought::Constructions(&decl.name))
    }
}

/// Operators, constructors, overrides and the like are called where no one spells their names.
pub fn is_used_by_name(decl: &Decl) -> bool {
    let is_constructor = decl.owner_name() == decl.name;
    let is_implicit = matches!(&decl.name[..], "main" | "begin" | "end")
        // Coroutines and structured bindings call these.
        || matches!(&decl.name[..], "await_ready" | "await_suspend" | "await_resume" | "await_transform" | "get_return_object" | "initial_suspend" | "final_suspend" | "return_value" | "return_void" | "yield_value" | "unhandled_exception")
        || (decl.name == "get" && !decl.parameters.is_empty())
        || decl.flags.intersects(Flags::VIRTUAL | Flags::SPECIALIZATION | Flags::GENERATED);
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

/// The arguments that are a part of `name`, where the rest starts or ends with what stands beside a `##`.
pub fn pasted_parts(text: &str, name: &str) -> Vec<Place> {
    let (mut is_pasted, mut parts, mut earlier) = (false, Vec::new(), "");
    for_each_token(text, |token| {
        is_pasted |= token.text == "##" && name.starts_with(earlier);
        is_pasted |= earlier == "##" && name.ends_with(token.text);
        let is_part = token.is_word() && token.text.len() < name.len() && name.contains(token.text);
        if is_part && matches!(earlier, "(" | ",") && !token.in_directive {
            parts.push(token.start());
        }
        earlier = token.text;
    });
    if is_pasted { parts } else { Vec::new() }
}
