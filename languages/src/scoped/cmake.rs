//! CMake: functions, macros and variables.

use std::sync::LazyLock;

use concord_model::{Analysis, Basis, Budget, Kind, LineIndex, Place, Result};
use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashSet;

use super::lines::{Body, ByLines};
use crate::profile::Profile;
use crate::resolve::{
    Clues, Codebase, Decl, Error, Lines, Meaning, SourceFile, by_name, guess, word_at,
};
use crate::support::LanguageSupport;
use crate::syntax::{Syntax, block, line, long_quote};

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    &[block("#[[", "]]"), line("#"), long_quote("\"")],
    "else elseif endforeach endfunction endif endmacro endwhile foreach function if macro return \
     set while",
);

const DEFINITION: &str = r"(?i)^[ \t]*(?:function[ \t]*\(\s*(?<function>[\w-]+)|macro[ \t]*\(\s*(?<macro>[\w-]+)|(?<end>endfunction)|(?:set|option)[ \t]*\(\s*(?<variable>\w+)[\s)])";

static LINES: ByLines = ByLines::new(
    Profile::new(&["cmake"], &[".cmake", "cmakelists.txt"], &SYNTAX),
    DEFINITION,
    Body::Keyword,
);

/// The parameters of a function, the variable of a loop, and a variable that is set, with the rest of
/// its line.
static BINDING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?mi-u)^[ \t]*(?:function[ \t]*\(\s*[\w-]+([\w\s]*)|foreach[ \t]*\(\s*(\w+)|set[ \t]*\(\s*(\w+)(?:\)|\s(?u:(.*))))";
    Regex::new(pattern).expect("the pattern is valid")
});

/// CMake.
pub struct CMake;

impl LanguageSupport for CMake {
    fn profile(&self) -> &Profile {
        LINES.profile()
    }

    /// A variable is defined where its file first sets it, outside any function.
    fn analyse(&self, text: &str) -> Analysis {
        let (mut analysis, mut seen, mut function_end) =
            (LINES.analyse(text), FxHashSet::default(), 0);
        analysis.symbols.retain(|symbol| {
            function_end =
                function_end.max(if symbol.kind == Kind::Function { symbol.last_line } else { 0 });
            symbol.kind != Kind::Variable
                || (symbol.line > function_end && seen.insert(symbol.name.clone()))
        });
        analysis
    }

    fn resolve(
        &self,
        codebase: &dyn Codebase,
        file: SourceFile,
        places: &[Place],
        budget: &Budget,
    ) -> Result<Vec<Meaning>, Error> {
        let (mut meanings, mut lines) =
            (by_name(codebase, file, places, budget)?, Lines::new(codebase, file.id));
        let functions =
            codebase.symbols(file.id)?.matching(|it| it.kind == Kind::Function).collect_vec();
        let mut known: Option<(&Decl, Vec<Decl>)> = None;
        for (&place, meaning) in
            places.iter().zip(&mut meanings).filter(|(_, it)| !it.basis().is_certain())
        {
            budget.check()?;
            let text = lines.get(place.line)?;
            let (word, is_command) = (word_at(text, place), |it: &Decl| it.kind != Kind::Variable);
            let name = &text[word.clone()];
            if text[..word.start].trim().is_empty()
                && text[word.end..].trim_start().starts_with('(')
            {
                // The case of a command's name makes no difference.
                for spelling in [name.to_lowercase(), name.to_uppercase()] {
                    if !meaning.decls.iter().any(is_command) {
                        *meaning = Meaning::new(
                            guess(codebase, file, &spelling, &Clues::default())?,
                            Basis::Name,
                        );
                    }
                }
                meaning.decls.retain(is_command);
                meaning.usage = concord_model::Usage::Call;
                continue;
            }
            meaning.decls.retain(|it| !is_command(it));
            let earlier = &functions[..functions.partition_point(|it| it.line <= place.line)];
            let Some(function) = earlier.last().filter(|it| it.spans(place.line)) else { continue };
            if known.as_ref().is_none_or(|(other, _)| *other != function) {
                known = Some((function, locals(codebase, function)?));
            }
            let is_it = |local: &&Decl| local.name == name && local.line <= place.line;
            if let Some(local) = known.iter().flat_map(|(_, locals)| locals).find(is_it) {
                *meaning = Meaning::resolved(vec![local.clone()]);
            }
        }
        Ok(meanings)
    }
}

/// The variables that `function` has for itself, in order.
fn locals(codebase: &dyn Codebase, function: &Decl) -> Result<Vec<Decl>> {
    let (file, span) = (function.file(), (function.line, function.last_line));
    let (first_line, text) = codebase.text(file, span.0..=span.1)?;
    let (lines, mut locals) = (LineIndex::from_line(first_line, &text), Vec::new());
    for found in BINDING.captures_iter(&text) {
        let is_shared = found.get(4).is_some_and(|it| {
            it.as_str().contains("PARENT_SCOPE") || it.as_str().contains("CACHE")
        });
        let Some(names) = (1..=3).find_map(|group| found.get(group)).filter(|_| !is_shared) else {
            continue;
        };
        for word in concord_model::words::words(names.as_str()) {
            let (name, place) =
                (&names.as_str()[word.clone()], lines.place(names.start() + word.start));
            locals.extend(
                function
                    .spans(place.line)
                    .then(|| Decl::local(file, name, Kind::Variable, place, span)),
            );
        }
    }
    Ok(locals)
}
