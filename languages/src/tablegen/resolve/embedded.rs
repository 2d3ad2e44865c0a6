//! What a C++ name means in a string, a code block or a comment of TableGen.

use concord_model::words::word_start;
use concord_model::{Basis, Result};

use crate::cpp;
use crate::resolve::{Clues, Codebase, Fit, Meaning, SourceFile, guess, records_named};

/// How many records are offered after the guesses from C++.
const RECORD_GUESSES: usize = 3;

/// The meaning of `name`, which follows the text `before` on its line.
pub fn cpp_meaning(
    codebase: &dyn Codebase,
    file: SourceFile,
    before: &str,
    name: &str,
) -> Result<Meaning> {
    let qualifier = before.strip_suffix("::").map(|rest| &rest[word_start(rest, rest.len())..]);
    let is_member = before.ends_with('.') || before.ends_with("->");
    let clues = Clues { qualifier, is_member, embedded: Some(cpp::FAMILY), ..Clues::default() };
    let mut decls = guess(codebase, file, name, &clues)?;
    if let (Some(qualifier), Some(best)) = (qualifier, decls.first())
        && best.written_path().last() == Some(&qualifier)
    {
        return Ok(Meaning::resolved(vec![best.clone()]));
    }
    let records = records_named(codebase, file, &[qualifier.unwrap_or_default()], name)?;
    if let Some((fit, record)) = records.first()
        && qualifier.is_some()
        && *fit != Fit::None
    {
        return Ok(Meaning::resolved(vec![record.clone()]));
    }
    decls.extend(records.into_iter().map(|(_, record)| record).take(RECORD_GUESSES));
    Ok(Meaning::new(decls, Basis::Name))
}
