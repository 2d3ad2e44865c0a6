//! Turns wildcards into regexes that go by characters, in any script.

use concord_model::unspaced::{MARK, UNSPACED, is_unspaced};
use regex_automata::meta::Regex;

use super::regex::{compile, line_pattern};
use crate::error::Result;

/// Finds a wildcard that has an unspaced character, within a run of word characters.
pub fn within_run(wildcard: &str, exact_case: bool) -> Result<Regex> {
    let is_open = |c: char| is_unspaced(c) || matches!(c, '*' | '?');
    let start =
        if wildcard.starts_with(is_open) { "" } else { &format!("(?:^|{UNSPACED}{MARK}*)") };
    let end = if wildcard.ends_with(is_open) { "" } else { &format!("(?:$|{UNSPACED})") };
    let source = regex_syntax::escape(wildcard).replace(r"\*", ".*").replace(r"\?", ".");
    compile(&line_pattern(&format!("(?-i:{start}){source}(?-i:{end})"), exact_case)?)
}
