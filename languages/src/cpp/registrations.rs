//! The flags and passes that LLVM's C++ registers by name, and that its tests then use.

use std::sync::LazyLock;

use concord_model::{Flags, Kind, LineIndex, Name, Symbol};
use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::lexical::SYNTAX;
use crate::vocabulary::Vocabulary;

/// Strings with no spaces, and the names of constants, side by side on one line.
const TEXT: &str = r#"(?:"[!#-~]+"|[0-9A-Za-z_]+)(?: +(?:"[!#-~]+"|[0-9A-Za-z_]+))*"#;

/// How many constants may stand between a registration and a string.
const MOST_HOPS: usize = 2;
/// No one types a longer name, and constants that repeat each other could make a vast one.
const LONGEST_NAME: usize = 200;

/// One way to register a name.
struct Form {
    vocabulary: Vocabulary,
    /// A file without this text is not searched.
    sign: &'static str,
    /// It captures the name as it is written: strings and constants, side by side.
    pattern: Regex,
}

static FORMS: LazyLock<[Form; 5]> = LazyLock::new(|| {
    let form = |vocabulary, sign, pattern: &str| {
        let pattern = pattern.replace("STRING", r#""[!#-~]+""#).replace("TEXT", TEXT);
        Form { vocabulary, sign, pattern: Regex::new(&pattern).expect("the pattern is valid") }
    };
    [
        form(
            Vocabulary::Flag,
            "cl::",
            r#"cl::(?:opt|list|bits|alias)(?:\s*<[^;"]*>\s*|\s+)[0-9A-Za-z_:]+\s*[({]\s*(?:StringRef\()?(TEXT)\s*[,)}]"#,
        ),
        // The rows of a `PassRegistry.def`.
        form(
            Vocabulary::Pass,
            "_PASS",
            r"(?m-u)^(?:MODULE|CGSCC|FUNCTION|LOOP|MACHINE)\w*_(?:PASS|ANALYSIS)\w*\(\s*(STRING)",
        ),
        form(
            Vocabulary::Pass,
            "INITIALIZE_PASS",
            r"(?-u)INITIALIZE_PASS(?:_BEGIN)?\(\s*\w+\s*,\s*(TEXT)\s*,",
        ),
        form(Vocabulary::Pass, "RegisterPass<", r"(?-u)RegisterPass<[\w:]+>\s*\w+\(\s*(STRING)"),
        // An MLIR pass that has no record.
        form(
            Vocabulary::Pass,
            "getArgument()",
            r"(?-u)getArgument\(\)[a-z\s]*\{\s*return\s+(STRING)\s*;",
        ),
    ]
});

/// A symbol for each name that `text` registers.
pub fn registrations(text: &str) -> Vec<Symbol> {
    let mut found = Vec::new();
    for form in FORMS
        .iter()
        .filter(|form| memchr::memmem::find(text.as_bytes(), form.sign.as_bytes()).is_some())
    {
        let names = form
            .pattern
            .captures_iter(text)
            .filter_map(|found| Some((found.get(0)?.start(), found.get(1)?, form.vocabulary)));
        found.extend(names);
    }
    if found.is_empty() {
        return Vec::new();
    }
    let (lines, constants) = (LineIndex::new(text), LazyLock::new(|| constants(text)));
    let mut regions = SYNTAX.regions(text).peekable();
    let symbol = |(start, written, vocabulary): (usize, regex::Match, Vocabulary)| {
        while regions.next_if(|region| region.range.end <= start).is_some() {}
        if regions.peek().is_some_and(|region| region.range.start <= start) {
            return None;
        }
        let name = spelled(written.as_str(), &|name| constants.get(name).copied(), MOST_HOPS)?;
        let offset = written.start() + usize::from(written.as_str().starts_with('"'));
        Some(Symbol {
            flags: Flags::PASTED | Flags::GENERATED,
            qualifier: Name::from("::") + vocabulary.scope(),
            ..Symbol::definition(name, Kind::Label, lines.place(offset))
        })
    };
    found.into_iter().sorted_by_key(|&(start, ..)| start).filter_map(symbol).collect()
}

/// The string that `written` stands for. `constant` tells how a constant is written.
fn spelled<'a>(
    written: &'a str,
    constant: &dyn Fn(&str) -> Option<&'a str>,
    hops: usize,
) -> Option<Name> {
    let mut name = Name::default();
    for part in written.split(' ').filter(|part| !part.is_empty()) {
        match part.strip_prefix('"') {
            Some(string) => name += string.trim_end_matches('"'),
            None => name += &spelled(constant(part)?, constant, hops.checked_sub(1)?)?,
        }
        if name.len() > LONGEST_NAME {
            return None;
        }
    }
    Some(name)
}

/// The macros and variables that may stand for a string, as `DEBUG_TYPE` does.
fn constants(text: &str) -> FxHashMap<&str, &str> {
    static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
        let head = r"define[ \t]+(\w+)[ \t]+(?:\\\s+)?|char[\s*]+(?:const\s+)?(\w+)[\[\]\s]*=\s*";
        Regex::new(&format!("(?-u)(?:{head})({TEXT})")).expect("the pattern is valid")
    });
    let constants = CONSTANT.captures_iter(text).map(|found| found.extract().1);
    constants.map(|[name, written]| (name, written)).collect()
}
