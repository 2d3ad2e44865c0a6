//! Turns wildcards and globs into regexes that go by characters, in any script.

use concord_model::unspaced::{MARK, UNSPACED, is_unspaced};
use globset::GlobBuilder;
use itertools::Itertools;
use regex_automata::meta::Regex;

use super::regex::{compile, line_pattern};
use crate::error::{Error, Result};

/// Finds a wildcard that has an unspaced character, within a run of word characters.
pub fn within_run(wildcard: &str, exact_case: bool) -> Result<Regex> {
    let is_open = |c: char| is_unspaced(c) || matches!(c, '*' | '?');
    let start =
        if wildcard.starts_with(is_open) { "" } else { &format!("(?:^|{UNSPACED}{MARK}*)") };
    let end = if wildcard.ends_with(is_open) { "" } else { &format!("(?:$|{UNSPACED})") };
    let source = regex_syntax::escape(wildcard).replace(r"\*", ".*").replace(r"\?", ".");
    compile(&line_pattern(&format!("(?-i:{start}){source}(?-i:{end})"), exact_case)?)
}

/// Matches all of a path or a name by a glob.
pub fn glob(pattern: &str, exact_case: bool) -> Result<Regex> {
    let bad = |cause: String| {
        Error::BadQuery(format!("bad glob {pattern}: {cause}; escape it with a backslash"))
    };
    let glob = GlobBuilder::new(pattern).build().map_err(|error| bad(error.kind().to_string()))?;
    // The glob's own regex goes by bytes, and so knows no case or character outside ASCII.
    let source = glob.regex().trim_start_matches("(?-u)").split(r"\\").map(unescaped).join(r"\\");
    let mut parser = regex_syntax::ParserBuilder::new();
    let mut parser = parser.case_insensitive(!exact_case).dot_matches_new_line(true).build();
    compile(&parser.parse(&source).map_err(|_| bad("it is not valid".into()))?)
}

/// `source` with each `\xNN` as the byte that it stands for.
fn unescaped(source: &str) -> String {
    let mut pieces = source.split(r"\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}
