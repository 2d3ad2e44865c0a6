//! Makes the unsaved text of a file ready to stand in for what is indexed.

use concord_model::words::word_end;
use concord_model::{Analysis, Budget, Role, Symbol};
use concord_store::{Draft, File};

use crate::changes::line_map::LineMap;
use crate::changes::lines::{check_comparable, check_length};
use crate::error::Result;
use crate::file::FileExt;

/// `None` if `text` is what `file` has already.
///
/// Linking takes seconds, so it is not run. What it gave the lines that are unchanged is kept.
pub fn draft(file: File, text: &str, budget: &Budget) -> Result<Option<Draft>> {
    check_comparable(file)?;
    check_length(text.len() as u64)?;
    let old = file.text(budget)?;
    if old == text {
        return Ok(None);
    }
    let mut linked = None;
    if file.symbols_id() != file.blob_id() {
        linked = Some(carried(file.analysis()?, [&old, text], budget)?);
    }
    Ok(Some(concord_indexer::editing::draft(text, file.language(), linked)?))
}

/// The symbols whose lines are still there, as are those of all around them, at their new places.
fn carried(old: Analysis, texts: [&str; 2], budget: &Budget) -> Result<Analysis> {
    let (lines, [old_lines, new_lines]) =
        (LineMap::new(texts, budget)?, texts.map(|it| Vec::from_iter(it.lines())));
    // A line that is changed only after the name still counts.
    let moved = |symbol: &Symbol| {
        let line = lines.new_line(symbol.line);
        let [old, new] = [(&old_lines, symbol.line), (&new_lines, line)].map(|(all, line)| {
            let text = all.get((line as usize).checked_sub(1)?)?;
            text.get(..word_end(text, text.floor_char_boundary(symbol.place().offset_in_line())))
        });
        (old == new).then_some(line)
    };
    let (mut new, mut numbers) = (Analysis::default(), Vec::<Option<u32>>::new());
    for symbol in old.symbols {
        let parent = symbol.parent.map(|parent| numbers.get(parent as usize).copied().flatten());
        let is_kept = symbol.role != Role::Lookup && parent != Some(None);
        numbers.push(moved(&symbol).filter(|_| is_kept).map(|line| {
            let (first_line, last_line) =
                (lines.new_line(symbol.first_line), lines.new_line(symbol.last_line));
            new.push(Symbol { line, first_line, last_line, parent: parent.flatten(), ..symbol })
        }));
    }
    Ok(new)
}
