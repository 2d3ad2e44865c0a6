//! Languages whose definitions each start a line: assembly, CMake and MLIR.

use std::sync::LazyLock;

use concord_model::{Analysis, Flags, Kind, LineIndex, Symbol};
use regex::Regex;

use crate::language::Language;

/// A pattern captures a name, in a group named after its kind, or the `end` of a function.
static ASSEMBLY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[ \t]*(?:(?<label>[A-Za-z_][\w.$]*):|\.macro[ \t]+(?<macro>\w+))"));
static CMAKE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^[ \t]*(?:function[ \t]*\(\s*(?<function>[\w-]+)|macro[ \t]*\(\s*(?<macro>[\w-]+)|(?<end>endfunction))",
    )
});
static MLIR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[ \t]*(?:\w+\.)?func[ \t]+(?:\w+[ \t]+)*@(?<function>[\w.$]+)"));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?m-u){source}")).expect("the pattern is valid")
}

pub(super) fn analyse(text: &str, language: Language) -> Analysis {
    let pattern = match language {
        Language::Assembly => &ASSEMBLY,
        Language::CMake => &CMAKE,
        _ => &MLIR,
    };
    let (mut analysis, lines) = (Analysis::default(), LineIndex::new(text));
    let mut regions = language.syntax().regions(text).peekable();
    for found in pattern.captures_iter(text) {
        let Some((group, name)) =
            pattern.capture_names().flatten().find_map(|group| Some((group, found.name(group)?)))
        else {
            continue;
        };
        while regions.next_if(|region| region.range.end <= name.start()).is_some() {}
        let place = lines.place(name.start());
        match group.parse::<Kind>() {
            _ if regions.peek().is_some_and(|region| region.range.start <= name.start()) => {}
            Ok(kind) => {
                let mut symbol = Symbol::definition(name.as_str(), kind, place);
                if language == Language::Mlir {
                    symbol.last_line = closing_line(&text[found.get_match().start()..])
                        .map_or(place.line, |lines| place.line + lines);
                }
                symbol.flags.set(Flags::HAS_CODE, kind == Kind::Function);
                analysis.push(symbol);
            }
            Err(_) => analysis
                .symbols
                .iter_mut()
                .rfind(|symbol| symbol.kind == Kind::Function)
                .into_iter()
                .for_each(|function| function.last_line = place.line),
        }
    }
    analysis
}

/// How many lines below its head an MLIR function's `}` stands, at the head's own indentation.
fn closing_line(text: &str) -> Option<u32> {
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let mut later = (0..)
        .zip(text.split('\n'))
        .skip(1)
        .take_while(|(_, line)| !line.contains("func ") || !MLIR.is_match(line));
    later
        .find(|(_, line)| indent(line) <= indent(text) && line.trim_ascii() == "}")
        .map(|(lines, _)| lines)
}
