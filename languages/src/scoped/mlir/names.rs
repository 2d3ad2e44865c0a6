//! Reads MLIR's names: `%value`, `^block`, `@symbol`, `#attribute`, `!type` and `dialect.operation`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::{RegionKind, Syntax, line, quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax =
    Syntax::new(&[line("//"), quote("\"")], "func module return true false");

/// What a name may start with, unless it is an operation's.
pub const SIGILS: [char; 5] = ['%', '^', '@', '#', '!'];

/// The names of `text`, with their sigils.
pub fn names(text: &str) -> Vec<Range<usize>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)[%^]\w[\w$.]*|[@#!][A-Za-z_](?:[\w$.]*\w)?|\b[A-Za-z_]\w*(?:\.\w+)+";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut regions = SYNTAX.regions(text).peekable();
    let mut is_name = |name: &Range<usize>| {
        while regions.next_if(|region| region.range.end <= name.start).is_some() {}
        let Some(region) = regions.peek().filter(|region| region.range.start < name.start) else {
            return true;
        };
        let written = &text[name.clone()];
        match region.kind {
            // The generic form, as in `"arith.addi"(%a, %b)`.
            RegionKind::String => {
                region.range.start + 1 == name.start && text[name.end..].starts_with("\"(")
            }
            // A check names operations and symbols, but its values are patterns.
            RegionKind::Comment => {
                (written.starts_with('@') || (written.contains('.') && !written.starts_with('%')))
                    && is_check(&text[region.range.start + 2..name.start])
            }
        }
    };
    NAME.find_iter(text).map(|name| name.range()).filter(|name| is_name(name)).collect()
}

/// Whether a comment starts as `CHECK-NEXT:` does.
fn is_check(comment: &str) -> bool {
    let comment = comment.trim_start();
    let is_prefix = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c);
    let rest = comment.trim_start_matches(is_prefix);
    rest.len() < comment.len() && rest.starts_with(':') && !comment.starts_with("RUN:")
}
