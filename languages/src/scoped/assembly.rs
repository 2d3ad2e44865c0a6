//! Assembly: labels, functions and macros, and the mnemonics that TableGen's instructions have.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::LazyLock;

use concord_model::{Analysis, Basis, Budget, Flags, Kind, Place, Result};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{Body, ByLines};
use crate::cpp;
use crate::profile::Profile;
use crate::resolve::{
    Clues, Codebase, Error, Lines, Meaning, NamedText, SourceFile, TargetClues, by_name, guess,
    overlaid, word_at, words_named,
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

/// By a common habit, a macro in capitals with one of these words in its name opens a function.
const DEFINITION: &str = r"^[ \t]*(?:(?<label>[A-Za-z_][\w.$]*):|\.macro[ \t]+(?<macro>\w+)|(?:[A-Z]+_)*(?:ENTRY|START|BEGIN|LEAF|FUNCTION)(?:_[A-Z]+)*\([ \t]*(?<function>[A-Za-z_]\w*))";

static LINES: ByLines = ByLines::new(
    Profile {
        vocabularies: &[Vocabulary::Mnemonic],
        refers_to: &[cpp::FAMILY],
        defines_for: Some(cpp::FAMILY),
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
        static EXPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m-u)^[ \t]*\.(?:globa?l|weak)[ \t]+(\w+)").expect("the pattern is valid")
        });
        let exported: FxHashSet<_> =
            EXPORT.captures_iter(text).map(|it| it.extract::<1>().1[0]).collect();
        let mut analysis = LINES.analyse(text);
        // The macro that ends a function is often named like the one that opens it.
        let mut opened = FxHashSet::default();
        analysis.symbols.retain(|it| it.kind != Kind::Function || opened.insert(it.name.clone()));
        for label in analysis.symbols.iter_mut().filter(|it| it.kind == Kind::Label) {
            label.kind =
                if exported.contains(&label.name[..]) { Kind::Function } else { Kind::Label };
        }
        analysis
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
        let (mut lines, mut instructions) = (Lines::new(codebase, file.id), FxHashMap::default());
        for (&place, meaning) in places.iter().zip(&mut meanings) {
            budget.check()?;
            let Some((text, range)) = text.name_at(place)? else {
                *meaning = operand(
                    codebase,
                    file,
                    lines.get(place.line)?,
                    place,
                    std::mem::take(meaning),
                )?;
                continue;
            };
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

/// A name in an operand is its file's own label. If no assembly has it, it may be C's.
fn operand(
    codebase: &dyn Codebase,
    file: SourceFile,
    line: &str,
    place: Place,
    guessed: Meaning,
) -> Result<Meaning> {
    let name = &line[word_at(line, place)];
    let own = Vec::from_iter(codebase.symbols(file.id)?.named(name).take(2));
    if own.len() == 1 {
        return Ok(Meaning::resolved(own));
    } else if !guessed.decls.is_empty() || name.is_empty() {
        return Ok(guessed);
    }
    let mut in_c =
        guess(codebase, file, name, &Clues { embedded: Some(cpp::FAMILY), ..Clues::default() })?;
    in_c.retain(|it| {
        it.parent.is_none() && matches!(it.kind, Kind::Function | Kind::Variable | Kind::Macro)
    });
    Ok(Meaning::new(in_c, Basis::Name))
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
