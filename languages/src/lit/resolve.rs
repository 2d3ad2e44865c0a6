//! What a flag or a pass in a `RUN:` line means.

use concord_model::{Basis, Budget, Categories, Place, Result};
use itertools::Itertools;

use super::commands::{RUN, Word, program, words};
use super::flags::flag;
use crate::resolve::{
    Codebase, Decl, Error, Lines, Meaning, SourceFile, common_folders, words_named,
};
use crate::vocabulary::Vocabulary;

/// How many lines of one command are read back to find its program, and how much of each.
const COMMAND_LINES: u32 = 30;
const COMMAND_BYTES: usize = 4096;

/// Those of `places` that are on a flag or a pass, in order, each with its meaning.
pub fn meanings(
    codebase: &dyn Codebase,
    file: SourceFile,
    places: &[Place],
    budget: &Budget,
) -> Result<Vec<(Place, Meaning)>, Error> {
    let (mut lines, mut meanings) = (Lines::new(codebase, file.id), Vec::new());
    if !file.categories.contains(Categories::TEST) {
        return Ok(Vec::new());
    }
    for in_line in places.chunk_by(|a, b| a.line == b.line) {
        let (number, line) = (in_line[0].line, lines.get(in_line[0].line)?.to_owned());
        let words = words(&line);
        for place in in_line {
            budget.check()?;
            let at = place.offset_in_line();
            let word = words.get(words.partition_point(|word| word.range.end <= at));
            // A flag's dashes count as part of it.
            let covers = |word: &&Word| line[..word.range.start].trim_end_matches('-').len() <= at;
            let Some(word) = word.filter(covers) else { continue };
            let command = command_before(&mut lines, number, &line[..word.range.start])?;
            meanings.push((*place, meaning(codebase, file, program(&command), &line, word)?));
        }
    }
    Ok(meanings)
}

/// The command that ends with `start`, which is the start of line `number`.
fn command_before(lines: &mut Lines, number: u32, start: &str) -> Result<String> {
    let own = |line: &str| {
        let command = line.split_once(RUN).map_or("", |(_, command)| command);
        command[..command.floor_char_boundary(COMMAND_BYTES)].to_owned()
    };
    let mut parts = vec![own(start)];
    for earlier in (number.saturating_sub(COMMAND_LINES).max(1)..number).rev() {
        let line = lines.get(earlier)?;
        if !line.trim_end().ends_with('\\') {
            break;
        }
        parts.push(own(line));
    }
    Ok(parts.iter().rev().join(" "))
}

fn meaning(
    codebase: &dyn Codebase,
    file: SourceFile,
    program: &str,
    line: &str,
    Word { range, is_pass }: &Word,
) -> Result<Meaning> {
    let (name, rest) = (&line[range.clone()], &line[range.start..]);
    if *is_pass {
        // `print<loops>` is a name of its own, and `gvn<pre>` has a parameter.
        let bracketed = rest.find('>').filter(|_| line[range.end..].starts_with('<'));
        let whole = pass(codebase, file, bracketed.map_or(name, |end| &rest[..=end]))?;
        return if whole.decls.is_empty() { pass(codebase, file, name) } else { Ok(whole) };
    }
    let flag = flag(codebase, file, program, name, rest)?;
    if flag.is_borrowed {
        // MLIR, and LLVM's old pass manager, make each pass a flag.
        let pass = pass(codebase, file, name)?;
        if !pass.decls.is_empty() {
            return Ok(pass);
        }
    }
    Ok(flag.meaning)
}

fn pass(codebase: &dyn Codebase, file: SourceFile, name: &str) -> Result<Meaning> {
    let passes = words_named(codebase, file, Vocabulary::Pass, name)?.into_iter();
    let project = |decl: &Decl| codebase.file(decl.file()).folders().next();
    let (own, others): (Vec<_>, Vec<_>) =
        passes.partition(|decl| project(decl) == file.folders().next());
    let mut passes = if own.is_empty() { others } else { own };
    // The places where C++ registers a name are one symbol, and each record is another.
    passes =
        passes.into_iter().unique_by(|decl| decl.step.is_some().then(|| decl.clone())).collect();
    let passes =
        passes.into_iter().max_set_by_key(|decl| common_folders(file, codebase.file(decl.file())));
    let basis = if passes.len() > 1 { Basis::Name } else { Basis::Resolved };
    Ok(Meaning::new(passes, basis))
}
