//! Assembly: labels and macros, and the mnemonics that TableGen's instructions have.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::LazyLock;

use concord_model::{Analysis, Basis, Budget, Flags, Kind, Place, Result};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::lines::{Body, ByLines};
use crate::profile::Profile;
use crate::resolve::{
    Codebase, Error, Meaning, NamedText, SourceFile, TargetClues, by_name, overlaid, words_named,
};
use crate::support::LanguageSupport;
use crate::syntax::{BLOCK, Delimiter, Syntax, line, quote};
use crate::vocabulary::Vocabulary;

/// Its comments, strings and keywords.
pub static SYNTAX: Syntax = Syntax::new(
    // `#` also marks an immediate, so it opens a comment only before a space.
    &[line("//"), BLOCK, Delimiter { needs_space: true, ..line("# ") }, quote("\"")],
    "",
);

const DEFINITION: &str = r"^[ \t]*(?:(?<label>[A-Za-z_][\w.$]*):|\.macro[ \t]+(?<macro>\w+))";

static LINES: ByLines = ByLines::new(
    Profile {
        vocabularies: &[Vocabulary::Mnemonic],
        ..Profile::new(&["asm"], &[".s", ".asm"], &SYNTAX)
    },
    DEFINITION,
    Body::Keyword,
);

/// Assembly, for any target.
pub struct Assembly;

impl LanguageSupport for Assembly {
    fn profile(&self) -> &Profile {
        LINES.profile()
    }

    fn analyse(&self, text: &str) -> Analysis {
        LINES.analyse(text)
    }

    fn names(&self, text: &str) -> Vec<Range<usize>> {
        overlaid(LINES.names(text), mnemonics(text))
    }

    fn resolve(
        &self,
        codebase: &dyn Codebase,
        file: SourceFile,
        places: &[Place],
        budget: &Budget,
    ) -> Result<Vec<Meaning>, Error> {
        let mut meanings = by_name(codebase, file, places, budget)?;
        let clues = TargetClues::new(codebase, file)?;
        let mut text = NamedText::new(codebase, file.id, mnemonics);
        let mut instructions = FxHashMap::default();
        for (&place, meaning) in places.iter().zip(&mut meanings) {
            budget.check()?;
            let Some((text, range)) = text.name_at(place)? else { continue };
            let instruction = match instructions.entry(text[range].to_ascii_lowercase()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let found = instruction(codebase, file, &clues, new.key())?;
                    new.insert(found)
                }
            };
            // A statement starts with a macro or an instruction, and never with a label.
            meaning.decls.retain(|decl| decl.kind == Kind::Macro);
            let is_own_macro = meaning.decls.first().is_some_and(|decl| decl.file() == file.id);
            if let Some(instruction) = instruction.as_ref().filter(|_| !is_own_macro) {
                *meaning = Meaning::new(instruction.decls.clone(), instruction.basis());
            }
        }
        Ok(meanings)
    }
}

/// The first word of each statement that is no directive, with its dots.
fn mnemonics(text: &str) -> Vec<Range<usize>> {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?m-u)^[ \t]*(?:[\w.$]+:[ \t]*)*([A-Za-z][\w.]*)([ \t]*[:=])?";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut regions = SYNTAX.regions(text).peekable();
    let mut is_code = |word: &Range<usize>| {
        while regions.next_if(|region| region.range.end <= word.start).is_some() {}
        regions.peek().is_none_or(|region| region.range.start > word.start)
    };
    let statements = STATEMENT.captures_iter(text).filter(|found| found.get(2).is_none());
    let words = statements.filter_map(|found| Some(found.get(1)?.range()));
    words.filter(|word| is_code(word)).collect()
}

/// The instructions of the file's target that are written `mnemonic`. Operands are not compared, so
/// where there are several, all are guesses.
fn instruction(
    codebase: &dyn Codebase,
    file: SourceFile,
    clues: &TargetClues,
    mnemonic: &str,
) -> Result<Option<Meaning>> {
    // A suffix may be an operand, as the condition is in `b.eq`, or a form, as in `v_mov_b32_e32`.
    let stems = mnemonic.rmatch_indices(['.', '_']).map(|(at, _)| (&mnemonic[..at], Basis::Name));
    for (word, most) in [(mnemonic, Basis::Resolved)].into_iter().chain(stems.take(MOST_SUFFIXES)) {
        let mut records = words_named(codebase, file, Vocabulary::Mnemonic, word)?;
        // An `InstAlias` is often only another way to write the operands of its namesake, and of
        // instructions, the plainest form tends to have the shortest name.
        records.sort_by_key(|it| (it.flags.contains(Flags::GENERATED), it.record_name().len()));
        if let Some(meaning) = clues.select(codebase, &records) {
            let basis = meaning.basis().min(most);
            return Ok(Some(Meaning::new(meaning.decls, basis)));
        }
    }
    Ok(None)
}

/// How many of a mnemonic's suffixes may be left off.
const MOST_SUFFIXES: usize = 4;
