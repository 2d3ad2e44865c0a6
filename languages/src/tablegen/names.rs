//! Which words are names: those of TableGen itself, and those of the C++ in its strings.

use std::ops::Range;

use super::lexical::SYNTAX;
use crate::cpp;
use crate::resolve::{names_in, names_in_code};
use crate::syntax::RegionKind;

/// The words of `text` that a click can resolve, in order.
pub fn names(text: &str) -> Vec<Range<usize>> {
    let mut names = names_in_code(text, &SYNTAX, is_name);
    for region in SYNTAX.regions(text).filter(|region| region.kind == RegionKind::String) {
        let string = &text[region.range.clone()];
        let holds_cpp = string.starts_with('[') || string.contains("::");
        if holds_cpp {
            names.extend(names_in(text, region.range, |before, word| {
                is_name(before, word) && !cpp::SYNTAX.is_keyword(word)
            }));
        }
    }
    names.sort_by_key(|name| name.start);
    names
}

fn is_name(before: &str, word: &str) -> bool {
    !before.ends_with(['!', '$']) && !SYNTAX.is_keyword(word) && word != "NAME"
}
