//! The opcodes of machine IR, each of which is a TableGen record.

use std::ops::Range;

use concord_model::words::word_end;
use concord_model::{Basis, Flags, Result};

use crate::resolve::{
    Codebase, Meaning, SourceFile, TargetClues, is_shared_by_targets, sort_for_test, steps_named,
};

/// The opcode of each machine instruction in `text`, and of each that a check expects.
pub fn opcodes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let own = start;
        start += line.len();
        opcode(line).map(|found| own + found.start..own + found.end)
    })
}

/// An opcode follows the results and the flags, and is the first word with a capital. IR's own
/// instructions have none, and a word before a colon is a key of the YAML around.
fn opcode(line: &str) -> Option<Range<usize>> {
    let mut rest = line.trim_start();
    let is_indented = rest.len() < line.len();
    if let Some(comment) = rest.strip_prefix([';', '#']) {
        let (prefix, expected) = comment.split_once(':')?;
        let is_check = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c);
        rest = Some(expected).filter(|_| prefix.trim().chars().all(is_check))?.trim_start();
    }
    match rest.split_once(" = ") {
        // A pattern such as `[[A:%[0-9]+]]` stands for a register.
        Some((results, after)) if results.contains(['%', '$', '[']) => rest = after,
        _ if is_indented => {}
        _ => return None,
    }
    loop {
        let (word, after) = rest.split_at(word_end(rest, 0));
        if !word.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        } else if word.contains(|c: char| c.is_ascii_uppercase()) {
            let start = line.len() - rest.len();
            let ends = after.is_empty() || after.starts_with(char::is_whitespace);
            return ends.then(|| start..start + word.len());
        }
        rest = after.strip_prefix([' ', '-'])?;
    }
}

/// The instruction called `name`: the target's own, or else one that all targets have.
pub fn instruction(
    codebase: &dyn Codebase,
    file: SourceFile,
    clues: &TargetClues,
    name: &str,
) -> Result<Meaning> {
    let mut records = steps_named(codebase, file, name)?;
    records.retain(|record| {
        record.step.as_ref().is_some_and(|step| step.depth == 0)
            && !record.flags.intersects(Flags::ALIAS | Flags::GENERATED)
            && !record.owner_name().is_empty()
    });
    sort_for_test(codebase, file, &mut records);
    if let Some(shared) = records.iter().find(|record| is_shared_by_targets(record)) {
        return Ok(Meaning::resolved(vec![shared.clone()]));
    } else if records.len() == 1 {
        return Ok(Meaning::resolved(records));
    }
    Ok(clues.select(codebase, &records).unwrap_or_else(|| Meaning::new(records, Basis::Name)))
}
